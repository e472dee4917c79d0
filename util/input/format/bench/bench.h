/*
 * What the readers of benchmark results share: each repetition is a run, and each figure in it
 * is one measurement of a level metric. Start with `struct bench bench = { .sink = sink }`.
 */
#ifndef UTIL_INPUT_FORMAT_BENCH_BENCH_H
#define UTIL_INPUT_FORMAT_BENCH_BENCH_H

#include "util/input/reader.h"
#include "util/json/json.h"

#define BENCH_KEY "name"

struct bench {
	struct sink *sink;
	const char *side;   /* where measurements go; NULL unless the file holds several sides */
	size_t run;	    /* likewise */
	struct facts facts; /* of every run */

	struct dict identities;
	ARRAY(size_t) nr_repetitions; /* by identity */
	struct hist metrics;	      /* all that the side has, as empty series */
	struct dict texts;
	strlist left_out; /* what had no usable value */
	bool too_long, too_wide;
};

/* What is measured, and how the file's figures convert to `unit`. */
struct quantity {
	const char *name;
	const char *unit;
	number scale;
	enum direction direction;
	const char *meaning; /* as in struct metric */
};

/* The nanoseconds in a unit such as "us" or "msec"; 0 if it is not one of time. */
number bench_nanoseconds(struct span unit);

/* Copies that end in NUL and last until bench_end(). */
struct span bench_keep(struct bench *bench, struct span text);
struct span bench_text(struct bench *bench, struct json_value value);

/* Sets each wanted args.X field to what `find` gives for X. */
void bench_set_args(struct bench *bench, struct span (*find)(void *context, struct span name),
		    void *context);

/* The value of a part "/KEY=VALUE" of a benchmark's name, with `mark` for the '='; or nothing. */
struct span bench_name_part(struct span name, struct span key, char mark);

/*
 * Sets the benchmark's name, and adds `suffix` at its end. Parts of the name that are keys of their
 * own are left out, so that rows can pair across their values.
 */
void bench_set_name(struct bench *bench, struct span name, struct span suffix, char mark);

/* For a file that holds several sides, one after another. Each has only its own metrics. */
void bench_start_side(struct bench *bench, const char *side);

/* Moves `run` to the next repetition of what `identity` stands for, and returns its dense id. */
uint32_t bench_repeat(struct bench *bench, struct span identity);

/* Adds a measurement to the current run, under the sink's current fields. */
void bench_add(struct bench *bench, const struct quantity *quantity, number value);

/* The same for one of several parts, such as intervals, whose sum is the measurement. */
void bench_add_part(struct bench *bench, const struct quantity *quantity, number value);

/* Notes a result that has no usable value, for one warning that lists them. */
void bench_leave_out(struct bench *bench, struct span what, struct span why);

/* Completes the runs and releases `bench`. Returns `status`, or -1 if a limit was passed. */
int bench_end(struct bench *bench, int status, struct error *err);

/*
 * Renames each row of `input` with `rename`. Keys keep their ids, so two keys of one run must not
 * become equal.
 */
void bench_rename(struct input *input, const struct key_layout *layout,
		  struct span (*rename)(void *context, struct span name), void *context);

/*
 * Warns of each input in which different results, and not just repetitions, were merged into one
 * row. It checks only the inputs whose reader has the same `finish` as `reader`.
 */
void bench_warn_of_merging(const struct reader *reader, struct input *inputs, size_t nr_inputs,
			   const struct request *request, const char *advice);

#endif
