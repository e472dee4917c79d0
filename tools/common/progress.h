/* A line on the terminal that shows how a slow load is going. */
#ifndef TOOLS_COMMON_PROGRESS_H
#define TOOLS_COMMON_PROGRESS_H

#include "util/input/loader.h"

/* Start it zeroed. */
struct progress_line {
	unsigned ticks;
	bool shown;
};

void progress_describe(const struct load_progress *progress, struct strbuf *out);

/* A loader's show_progress, whose context is a progress_line. A quick load shows nothing. */
void progress_show(void *context, const struct load_progress *progress);
void progress_clear(struct progress_line *line);

#endif
