/* The files that one process reads, and what it keeps of them. Zeroed work is empty. */
#ifndef TOOLS_DFT_SUMMARIZE_WORK_H
#define TOOLS_DFT_SUMMARIZE_WORK_H

#include "tools/dft-summarize/options.h"
#include "util/input/format/summary/summary.h"
#include "util/input/input.h"

struct work {
	struct summary_header header;
	struct input input;  /* the files of all paths, as one run; or this rank's share */
	struct input whole;  /* rank 0 keeps them all here while they are dealt out */
	struct strbuf share; /* the message that dealt the files, which they point into */
};

/* Finds the files and chooses the keys. Refuses an output that is one of the files. */
int work_plan(struct work *work, const struct options *options, struct error *err);

/* Fills the input's profile. It may be empty or damaged, since it may be a part of the run. */
int work_read(struct work *work, const struct options *options, struct error *err);

void work_release(struct work *work);

#endif
