/*
 * Shortens names by their grammar. A name gives up its decoration before any of its own letters,
 * and among the names of one column it keeps the words that tell it from the others.
 */
#ifndef UI_VIEW_SHORTEN_H
#define UI_VIEW_SHORTEN_H

#include "ui/column/style.h"
#include "ui/view/grammar.h"
#include "util/base/dict.h"

/* A function whose own name has this many cells can always be read whole at 80 columns. */
#define READABLE_OWN_NAME 28

/* Names are escaped text. Zero all but the first three members. */
struct shortener {
	enum grammar grammar;
	enum brevity least; /* every name is shortened this far, even if it would fit */
	const struct style *style;

	struct dict names;		  /* each with its width in front */
	ARRAY(const char *) shown;	  /* by id in `names` */
	struct dict taken;		  /* what is shown, with the width in front */
	struct dict stems;		  /* of numbered names, with the width in front */
	ARRAY(unsigned long) nr_numbered; /* by id in `stems` */
	bool is_settling;		  /* the names stay in place meanwhile */
	struct span divided; /* the name that `pieces` describes, if that name cannot move */
	piece_list pieces;
	struct strbuf key, text;
};

/* The cells that the name takes at this brevity. */
int shortener_measure(struct shortener *shortener, struct span name, enum brevity brevity);

/*
 * To use a shortener, call shortener_learn() with every name and the width that it may take. Then
 * call shortener_settle() once, and shortener_apply() for each name.
 */
void shortener_learn(struct shortener *shortener, struct span name, int width);
void shortener_settle(struct shortener *shortener);

/* Adds the name. Different names that were learnt with the same width never look alike. */
void shortener_apply(struct shortener *shortener, struct span name, int width, struct strbuf *out);

void shortener_release(struct shortener *shortener);

#endif
