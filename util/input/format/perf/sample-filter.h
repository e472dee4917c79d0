/* The samples that perf diff's --cpu and --time keep. A zeroed filter keeps all. */
#ifndef UTIL_INPUT_FORMAT_PERF_SAMPLE_FILTER_H
#define UTIL_INPUT_FORMAT_PERF_SAMPLE_FILTER_H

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

struct sample_filter {
	ARRAY(struct interval) cpus, times;

	/*
	 * Ranges as fractions of the time from the first sample to the last. sample_filter_place()
	 * turns them into `times`.
	 */
	ARRAY(struct fraction) fractions;
};

/* Takes the part of the request that is meant for this input. Release it either way. */
int sample_filter_parse(struct sample_filter *filter, const struct request *request, size_t input,
			struct error *err);

void sample_filter_place(struct sample_filter *filter, struct interval samples);
bool sample_filter_keeps(const struct sample_filter *filter, uint32_t cpu, uint64_t time);
void sample_filter_release(struct sample_filter *filter);

#endif
