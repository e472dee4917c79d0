/* One line of `perf stat -x SEPARATOR` or `perf stat -j`. */
#ifndef UTIL_INPUT_FORMAT_BENCH_STAT_LINE_H
#define UTIL_INPUT_FORMAT_BENCH_STAT_LINE_H

#include "util/input/format/bench/bench.h"

/* Parts that the line lacks are empty. */
struct stat_line {
	struct span time; /* the end of the interval, with -I */
	struct span cpu;  /* "3", or a group such as "S0-D0-C1" */
	struct span thread;
	struct span value; /* a number, or a reason in angle brackets */
	struct span unit, event, cgroup;
	struct span runtime, percent_running;
	bool repeated; /* with -r */
};

enum stat_line_kind {
	STAT_COUNTER,
	STAT_OTHER, /* a derived metric, or what the measured program printed */
	STAT_BAD,
	STAT_DECIMAL_COMMAS,
};

/* The separator of the first line in `head` that is a counter; 0 if there is none. */
char stat_find_separator(struct span head);

enum stat_line_kind stat_parse_csv(struct span line, char separator, struct stat_line *out);

/* Its texts are kept by `bench`. */
enum stat_line_kind stat_parse_json(struct span line, struct bench *bench, struct stat_line *out);

#endif
