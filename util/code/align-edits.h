/* Tells which lines or instructions of two builds are the same, and which were edited. */
#ifndef UTIL_CODE_ALIGN_EDITS_H
#define UTIL_CODE_ALIGN_EDITS_H

#include "util/code/align.h"
#include "util/code/instruction.h"

/* Zeroed, it is empty. */
struct edits {
	struct alignment same;
	struct alignment related; /* the pairs in `same`, and the pairs that an edit changed */
};

/*
 * A line counts as changed if it is much like the line that took its place, or if exactly one line
 * replaced exactly one.
 */
void edits_of_sources(struct edits *out, const struct source_file *old,
		      const struct source_file *new);

/*
 * An instruction counts as changed if only its operands differ. How far a jump goes does not count.
 */
void edits_of_listings(struct edits *out, const struct listing *old, const struct listing *new);

void edits_release(struct edits *edits);

#endif
