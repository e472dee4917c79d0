/* Lines up two sequences, as diff does. */
#ifndef UTIL_CODE_ALIGN_H
#define UTIL_CODE_ALIGN_H

#include "util/base/dict.h"
#include "util/code/places.h"

/* Zeroed, it is empty. */
struct alignment {
	/* For each item of the old sequence (0) and the new (1), its partner's index, or NO_ID. */
	ARRAY(uint32_t) partners[2];
};

/* Equal items have equal numbers. Time and memory stay bounded however unlike the two are. */
void align_items(struct alignment *out, const uint64_t *old, size_t nr_old, const uint64_t *new,
		 size_t nr_new);

/*
 * Lines are equal if they differ only in comments and white space. Lines that hold nothing else
 * are aligned last, between the others, so that they never pull code out of line.
 */
void align_sources(struct alignment *out, const struct source_file *old,
		   const struct source_file *new);

/* Sets a flag for each line: does it hold more than comments and white space? The caller frees. */
bool *source_find_code(const struct source_file *file);

/* The items without partners between two pairs. One side's range may be empty. */
struct gap {
	size_t start[2], end[2];
};

/* Moves `gap`, which starts zeroed, to the next one. False if there is none. */
bool alignment_next_gap(const struct alignment *alignment, struct gap *gap);

void alignment_release(struct alignment *alignment);

#endif
