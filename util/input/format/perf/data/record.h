/* The records of perf.data, and the constants that older kernel headers lack. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_RECORD_H
#define UTIL_INPUT_FORMAT_PERF_DATA_RECORD_H

#include "util/io/cursor.h"

#include <linux/perf_event.h>

enum {
	RECORD_CALLCHAIN_DEFERRED = 22,

	/* These come from perf, not from the kernel, and have neither an id nor a time. */
	RECORD_FIRST_OF_PERF = 64,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_THREAD_MAP = 73,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum {
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_BUILD_ID_SIZE = 1 << 15,
	MISC_LOST_BY_FILTER = 1 << 15,
	FORMAT_LOST = 1 << 4,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
};

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define LONGEST_BUILD_ID 20

struct record {
	uint32_t type;
	uint16_t misc;
	struct span body; /* after the header */
};

static inline int record_mode(const struct record *record)
{
	return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

#endif
