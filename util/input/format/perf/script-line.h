/* The kinds of line that perf script prints. The results point into the line. */
#ifndef UTIL_INPUT_FORMAT_PERF_SCRIPT_LINE_H
#define UTIL_INPUT_FORMAT_PERF_SCRIPT_LINE_H

#include "util/base/span.h"

#include <stdint.h>

/* COMM [PID/]TID [[CPU]] [MISC] [DATE CLOCK] [TIME:] [PERIOD] EVENT: [REST] */
struct script_header {
	struct span comm, event, rest;
	uint32_t pid, tid, cpu;
	uint64_t time, period;
	bool has_pid, has_cpu, has_time, has_period;
	bool lacks_task; /* there is no COMM or no TID, so the rest is misplaced */
	bool is_sample;	 /* and not a record that --show-mmap-events or the like printed */
};

/* ADDRESS [SYMBOL[+0xOFFSET]] [(DSO[+0xOFFSET])] */
struct script_frame {
	uint64_t address;
	struct span symbol, dso; /* empty where the line has none */
};

/* Cuts off the registers, the instruction and all else that follows them on a line. */
struct span script_without_extras(struct span line);

/* Is it a whole line of what -F can add to a sample: source code, branches, sizes of pages? */
bool script_is_extra(struct span line, bool after_frames);

/* These take a trimmed line without extras. */
bool script_parse_header(struct span line, struct script_header *out);
bool script_parse_frame(struct span line, struct script_frame *out);

/* Without call chains, the only frame is on the header's line, among any other fields. */
bool script_find_frame(struct span rest, struct script_frame *out);

#endif
