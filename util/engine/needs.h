/* What readers must keep beyond sums. Each costs time or memory, so a question asks for it. */
#ifndef UTIL_ENGINE_NEEDS_H
#define UTIL_ENGINE_NEEDS_H

enum needs {
	NEEDS_PERCENTILES = 1 << 0,
	NEEDS_STACKS = 1 << 1,
	NEEDS_NESTING = 1 << 2,	    /* of a trace's spans, which stacks need too */
	NEEDS_KEPT_STACKS = 1 << 3, /* stacks, unless a summary has left them out */
	NEEDS_ADDRESSES = 1 << 4,   /* of each frame, with its object and symbol */
	NEEDS_CODE = 1 << 5,	    /* whether the machine code of each symbol changed */
	NEEDS_RANKS = 1 << 6,	    /* how the ranks of a trace share each row */
	NEEDS_TIMELINES = 1 << 7,
	NEEDS_RECURSION = 1 << 8, /* even if the question is terse */
};

#endif
