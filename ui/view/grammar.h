/*
 * Divides a name into pieces, and says how soon each can be given up. It knows the shapes of C++,
 * Rust, Go, Java, Python and JavaScript functions, of GPU kernels, benchmarks, objects and paths.
 * A name of no known shape is one piece.
 */
#ifndef UI_VIEW_GRAMMAR_H
#define UI_VIEW_GRAMMAR_H

#include "util/base/array.h"
#include "util/base/span.h"

enum grammar {
	GRAMMAR_NONE,
	GRAMMAR_FUNCTION,
	GRAMMAR_BENCHMARK,
	GRAMMAR_OBJECT,
	GRAMMAR_PATH,
};

/* The steps by which a name gets shorter. Each includes those before it. */
enum brevity {
	BREVITY_WHOLE,
	BREVITY_TEMPLATES,  /* vector<…> */
	BREVITY_PARAMETERS, /* sort(…) */
	BREVITY_RESULT,	    /* no return type */
	BREVITY_OUTER,	    /* the first of the steps that each drop one outer scope */
	BREVITY_COMPACT = BREVITY_OUTER + 5, /* the last of them: only the nearest scope is left */
	BREVITY_UNMARKED,		     /* no <…> or (…) */
	BREVITY_OWN,			     /* only the name's own letters are left */
	BREVITY_NEVER,
};

struct piece {
	struct span text;
	enum brevity elided; /* from this step on, an ellipsis stands for its inside */
	enum brevity gone;
	size_t opening, closing; /* the bytes at its ends that are not its inside */
	bool ends_scope;	 /* it is a separator, which stays while any of its scope does */
};

typedef ARRAY(struct piece) piece_list;

/* Replaces the pieces with those of `name`, which cover it in order. */
void grammar_divide(piece_list *pieces, struct span name, enum grammar grammar);

#endif
