/* What the report needs, so that readers can skip the rest. Threads share it, read-only. */
#ifndef UTIL_INPUT_REQUEST_H
#define UTIL_INPUT_REQUEST_H

#include "util/base/strlist.h"
#include "util/hist/field.h"
#include "util/input/classes.h"

/* Keeps the records whose field has one of these values. */
struct name_filter {
	int field;
	strlist names;
};

#define ONE_RUN_ADVICE "it is one run; name another to compare it with, or use --report"

/* A new member that affects how a record is keyed or counted needs a line in shortcuts.c. */
struct request {
	struct key_layout key;
	ARRAY(struct name_filter) filters;    /* a record must pass them all */
	const struct query *query;	      /* and this, if it is set */
	field_set queried;		      /* the fields that the query and the classes test */
	const struct record_classes *classes; /* if the key has FIELD_NODES */
	bool stacks;
	bool nesting;  /* a trace's self metric; set whenever `stacks` is */
	bool gpu;      /* a trace's gpu metric, which needs `nesting` */
	bool job_io;   /* when any process was in I/O, or computed */
	bool is_terse; /* skip what comes unasked: recursion, and the times of GPUs */
	bool percentiles;
	bool timelines;
	size_t nr_slowest;  /* how many single calls each key of a trace keeps */
	bool lists_args;    /* readers note which args.X the records have */
	bool alone;	    /* the only path given, so it may supply both sides */
	bool summarizing;   /* what is read is kept, so a doubtful reading is refused */
	bool pairs_loosely; /* the inputs are compared, and not by exact names */
	const char *phase;  /* the span that is a trace's phase; NULL for the usual ones */
	const char *unit;   /* of weights whose format names none; may be NULL */

	/*
	 * perf diff's --cpu and --time, or NULL. Both apply to sampled profiles, and `times` also
	 * applies to traces.
	 */
	const char *cpus;
	const char *times;
	bool inlines; /* an inlined function is a frame, and its name is the symbol */
	size_t nr_inputs;
	struct symbol_store *symbols;

	/* For -s cluster. */
	struct clustering {
		bool naive;
		double epsilon;
		size_t min_points;
	} clustering;
};

/* The fields that the key, the filters and the queries use. */
field_set request_fields(const struct request *request);

/* Does a query ask for the text behind a hash, as with r.fpath? */
bool is_resolved_name(struct span name);

/* The field that a query means by this name, such as FIELD_FILE for r.fpath; or -1. */
int queried_field(struct span name);

static inline bool request_seeks_recursion(const struct request *request)
{
	return !request->is_terse && key_layout_find(&request->key, FIELD_NAME) >= 0;
}

#endif
