/* The diff of each source file between two builds, made when it is first needed. */
#ifndef UTIL_CAUSE_WHY_DIFFS_H
#define UTIL_CAUSE_WHY_DIFFS_H

#include "util/cause/why/program.h"
#include "util/code/align.h"

struct file_diff {
	const struct source_file *files[2];
	struct alignment alignment;
	bool *has_code[2]; /* by line, from 0 */
};

/* Zeroed, there are none. */
struct diffs {
	struct dict ids;
	ARRAY(struct file_diff *) list; /* NULL where a source is missing */
};

/*
 * The diff of the files that define a function, or NULL. Each side's definition must have a path.
 */
const struct file_diff *diffs_find(struct diffs *diffs, const struct definition sides[2]);

/* Does this line, from 1, hold code that the other side lacks? */
bool file_diff_changed(const struct file_diff *diff, int side, int line);

/* Where a line of the old file is in the new one, or would be. */
int file_diff_new_line(const struct file_diff *diff, int old_line);

void diffs_release(struct diffs *diffs);

#endif
