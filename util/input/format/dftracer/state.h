/* The state of reading one DFTracer trace, which the files of this folder share. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_STATE_H
#define UTIL_INPUT_FORMAT_DFTRACER_STATE_H

#include "util/input/format/trace/chronicle.h"
#include "util/input/format/trace/member.h"
#include "util/input/format/trace/nesting.h"
#include "util/input/format/trace/repeats.h"

/* The text behind hashes. The latest definition holds, since 16-bit hashes collide. */
struct hash_names {
	struct dict hashes;
	ARRAY(const char *) texts; /* by id in `hashes` */
	bool has_missed;	   /* some hash was used before it was defined */
};

/*
 * Declarations that may come after the calls that they apply to. They are kept for a second
 * reading.
 */
struct declared {
	int64_t time_unit;	 /* in nanoseconds */
	struct hash_names ranks; /* by pid */
	struct dict texts;
};

struct trace {
	struct sink *sink;
	size_t duration;      /* a metric */
	size_t bytes, errors; /* NO_ID until a call has a result */
	struct hash_names files, hosts, strings;
	struct dict texts;
	struct nesting nesting;
	struct recursion recursion;
	struct chronicle chronicle;

	struct repeats repeats;

	struct declared *declared;
	struct trace_record record;
	struct span exec, cmd, cwd; /* of the process that started last */

	bool has_calls;
	const char *late;	       /* what was declared too late for the calls already read */
	uint64_t nr_started, nr_ended; /* a stream may hold several processes */

	/* The times of those starts and ends, or NAN. Their unit may be declared after them. */
	number first_mark, last_mark;

	struct strbuf process, thread, last_hhash, last_pid;
	struct strbuf scratch[NR_FIELD_IDS];
};

#endif
