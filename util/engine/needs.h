/* What readers must keep beyond sums. Each costs time or memory, so a question asks for it. */
#ifndef UTIL_ENGINE_NEEDS_H
#define UTIL_ENGINE_NEEDS_H

enum needs {
	NEEDS_PERCENTILES = 1,
	NEEDS_TIMELINES = 1024,
	NEEDS_STACKS = 2,
	NEEDS_NESTING = 4,     /* of a trace's spans, which stacks need too */
	NEEDS_RANKS = 4096,    /* how the ranks of a trace share each row */
	NEEDS_KEPT_STACKS = 8, /* stacks, unless a summary has left them out */
	NEEDS_CODE = 128,      /* whether the machine code of each symbol changed */
	NEEDS_ADDRESSES =
		16, /* the object, symbol and address of each frame, where the runs have them */
};

#endif
