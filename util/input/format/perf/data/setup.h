/*
 * What a recording says about itself. A file keeps this in its header and feature sections, and a
 * pipe sends the same as records.
 */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_SETUP_H
#define UTIL_INPUT_FORMAT_PERF_DATA_SETUP_H

#include "util/base/strlist.h"
#include "util/input/format/perf/data/events.h"

#include <time.h>

enum feature {
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOST = 3,
	FEATURE_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CPU_MODEL = 8,
	FEATURE_COMMAND = 11,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_SAMPLE_TIMES = 21,
	FEATURE_DIRECTORY = 24,
};

/* A zeroed setup is empty. */
struct setup {
	struct event_list events;
	uint64_t first_sample, last_sample; /* 0 if unknown */
	struct timespec written;	    /* zero if unknown */
	bool has_hardware_trace;

	const char *texts[FEATURE_COMMAND + 1];
	strlist event_names;
	struct dict paths;
	ARRAY(const char *) build_ids; /* by id in `paths` */
	const char *kernel_path;
	bool lists_threads, lists_any_thread;
	struct dict strings;
};

bool setup_reads_feature(uint64_t feature);

/*
 * These return false if the bytes are malformed. setup_add_record() takes the records that perf
 * itself wrote, not the kernel's.
 */
bool setup_add_feature(struct setup *setup, uint64_t feature, struct span content);
bool setup_add_record(struct setup *setup, const struct record *record);

/* These give an empty string for what was not recorded. */
const char *setup_text(const struct setup *setup, enum feature feature);
const char *setup_build_id(const struct setup *setup, const char *path);
const char *setup_event_name(const struct setup *setup, size_t event);

bool setup_is_system_wide(const struct setup *setup);
void setup_release(struct setup *setup);

#endif
