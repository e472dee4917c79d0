/* The two kinds of line that perf script prints. The results point into the line. */
#ifndef UTIL_INPUT_FORMAT_PERF_SCRIPT_LINE_H
#define UTIL_INPUT_FORMAT_PERF_SCRIPT_LINE_H

#include "util/base/span.h"

#include <stdint.h>

/* COMM [PID/]TID [[CPU]] [TIME:] [PERIOD] EVENT: [REST] */
struct script_header {
	struct span comm, event, rest;
	uint32_t pid, tid, cpu;
	uint64_t time, period;
	bool has_pid, has_cpu, has_time, has_period;
	bool is_sample; /* and not a record that --show-mmap-events or the like printed */
};

/* ADDRESS [SYMBOL[+0xOFFSET]] [(DSO)] */
struct script_frame {
	uint64_t address;
	struct span symbol, dso; /* empty where the line has none */
};

/* These take a trimmed line. */
bool script_parse_header(struct span line, struct script_header *out);
bool script_parse_frame(struct span line, struct script_frame *out);

/* Without call chains, the only frame ends the header's line, after any other fields. */
bool script_find_frame(struct span rest, struct script_frame *out);

#endif
