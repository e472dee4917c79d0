/* One line of Google Benchmark's console table. All spans point into the text that was given. */
#ifndef UTIL_INPUT_FORMAT_BENCH_GOOGLE_LINE_H
#define UTIL_INPUT_FORMAT_BENCH_GOOGLE_LINE_H

#include "util/input/format/bench/google.h"

enum google_line_kind {
	GOOGLE_OTHER, /* the context, a rule, or what the program printed */
	GOOGLE_HEADING,
	GOOGLE_TIMES,
	GOOGLE_UNTIMED, /* a statistic that is no time: a percentage, or a complexity */
	GOOGLE_FAILURE,
	GOOGLE_BAD,
};

struct google_line {
	enum google_line_kind kind;
	struct span name;
	number times[GOOGLE_NR_TIMES], nanoseconds[GOOGLE_NR_TIMES];
	number iterations;

	/* The counters and label of a row, the counters' names in a heading, or why it failed. */
	struct span rest;
};

struct google_line google_line_parse(struct span text);

struct google_count {
	struct span name;
	number value; /* NAN if it is not finite */
};

typedef ARRAY(struct google_count) google_count_list;

/*
 * Takes the counters off the rest of a row, which leaves its label. `names` is the rest of the
 * heading above it. Returns false, and gives none, if they do not fit that heading.
 */
bool google_take_counters(struct span *rest, struct span names, google_count_list *counts);

#endif
