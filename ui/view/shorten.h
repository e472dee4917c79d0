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
	struct span divided; /* the name that `pieces` are of, if it is known to stay */
	piece_list pieces;
	struct strbuf key, text;
};

/* The cells that the name takes at this brevity. */
int shortener_measure(struct shortener *shortener, struct span name, enum brevity brevity);

/* Show it every name with the cells that it may take, then settle it, and then apply it. */
void shortener_learn(struct shortener *shortener, struct span name, int width);
void shortener_settle(struct shortener *shortener);

/* Adds the name. Different names that were learnt with the same width never look alike. */
void shortener_apply(struct shortener *shortener, struct span name, int width, struct strbuf *out);

void shortener_release(struct shortener *shortener);

#endif
