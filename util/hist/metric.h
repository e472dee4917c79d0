/* A metric is something that an input measures. A report has one table for each. */
#ifndef UTIL_HIST_METRIC_H
#define UTIL_HIST_METRIC_H

#include "util/base/arena.h"

enum metric_kind {
	METRIC_ADDITIVE,    /* entries add up to the whole; a missing entry is 0 */
	METRIC_OVERLAPPING, /* a missing entry is 0, but entries nest, so their sum overstates */
	METRIC_LEVEL,	    /* one measurement a run; a missing entry is unknown */
};

enum direction {
	LOWER_IS_BETTER,
	HIGHER_IS_BETTER,
	NO_DIRECTION,
};

/* What an entry's count counts. */
enum record_kind {
	RECORD_STACK, /* lines of a digest, which say nothing of how much was sampled */
	RECORD_SAMPLE,
	RECORD_CALL,
	RECORD_RUN,
	RECORD_WAIT, /* unlike samples, waits differ in weight, so their number tests nothing */
};

enum prominence {
	METRIC_LEADING = -1, /* only its table is shown, unless others are asked for */
	METRIC_PRIMARY,
	METRIC_SECONDARY, /* its total is in the headline; its table is shown on request */
	METRIC_AUXILIARY, /* it only feeds columns of other tables */
	METRIC_OF_RUN, /* one figure for a whole run, which follows the tables that break it down */
};

struct metric {
	const char *name;
	const char *meaning; /* the name to pair by, if one thing has several names; or NULL */
	const char *unit;    /* "ns", "bytes", "count", or as the input names it */
	enum metric_kind kind;
	enum direction direction;
	enum record_kind records;
	enum prominence prominence;
};

/* The names by which columns find the time, bytes and failures of one entry. */
#define METRIC_DURATION "duration"
#define METRIC_BYTES "bytes"
#define METRIC_SELF "self" /* duration less that of nested calls; it has a trace's stacks */
#define METRIC_GPU "gpu"   /* the time of the kernels and copies that an operator launched */
#define METRIC_RECURSIVE "recursive" /* the duration of calls within another of the same key */
#define METRIC_ERRORS "errors"

/* What dft-record measures of each whole run, and the time for which threads waited. */
#define METRIC_WALL_TIME "wall-time"
#define METRIC_USER_TIME "user-time"
#define METRIC_SYSTEM_TIME "system-time"
#define METRIC_PEAK_MEMORY "peak-memory"
#define METRIC_OFF_CPU "off-cpu"
#define METRIC_SWITCHES "context-switches" /* the meaning of the event that shows the waits */

/* The meanings of the events behind instructions per cycle, before any ":MODIFIERS". */
#define METRIC_CYCLES "cycles"
#define METRIC_INSTRUCTIONS "instructions"

const char *metric_meaning(const struct metric *metric);

/* Do they measure the same thing, so that their figures can be added or compared? */
bool metric_same(const struct metric *a, const struct metric *b);

/* A copy whose strings live in `arena`. */
struct metric metric_copy(const struct metric *metric, struct arena *arena);

/* "sample", "call" and so on. */
const char *record_noun(enum record_kind kind);

/* POSIX or STDIO, whose calls move METRIC_BYTES and count as a run's I/O. */
bool is_io_category(struct span cat);

#endif
