/* The samples that perf diff's --cpu and --time keep. A zeroed selection keeps all. */
#ifndef UTIL_INPUT_PERF_SELECTION_H
#define UTIL_INPUT_PERF_SELECTION_H

#include "util/input/sink.h"

struct interval {
	uint64_t first, last;
};

#define NO_INTERVAL ((struct interval){ UINT64_MAX, 0 })

static inline void interval_cover(struct interval *interval, uint64_t value)
{
	*interval = (struct interval){ MIN(interval->first, value), MAX(interval->last, value) };
}

struct fraction {
	double from, to;
};

struct selection {
	ARRAY(struct interval) cpus, times;

	/* Parts of the time from the first sample to the last, which selection_place() needs. */
	ARRAY(struct fraction) fractions;
};

/* Takes the part of the request that is meant for the sink's input. Release it either way. */
int selection_parse(struct selection *selection, const struct sink *sink, struct error *err);

void selection_place(struct selection *selection, struct interval samples);
bool selection_keeps(const struct selection *selection, uint32_t cpu, uint64_t time);
void selection_release(struct selection *selection);

#endif
