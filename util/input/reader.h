/*
 * A reader recognises one format and streams its records into a sink. It knows nothing of pairing
 * or display. Several files are read at once, so it keeps no state outside a call.
 */
#ifndef UTIL_INPUT_READER_H
#define UTIL_INPUT_READER_H

#include "util/input/sink.h"
#include "util/io/source.h"

enum match {
	MATCH_NONE,
	MATCH_IF_NAMED, /* it would parse, but needs the right extension or --input-format */
	MATCH_WEAK,	/* it would parse, but so might a README */
	MATCH_LIKELY,
	MATCH_CERTAIN,
};

struct input_file {
	char *path;
	uint64_t size;
	const struct reader *reader;
	const char *unusable; /* why a file that looks like one of the run's cannot be read */

	/* In a directory's first file: notices about the other data that was left out. */
	strlist notices;

	struct trace_survey survey;
};

/* One path from the user, with the files behind it. input.h opens it, and loader.h reads it. */
struct input {
	const char *path;
	const struct reader *reader; /* for summaries, the reader of their original format */
	bool is_summary;
	bool left_out_stacks;  /* it is a summary that was made without them */
	field_set kept_fields; /* of a summary */
	ARRAY(struct input_file) files;
	struct source stream; /* stays open if the path is a pipe, which can be read only once */
	struct profile profile;

	/* Whether the files have their surveys, from an earlier reading. */
	struct {
		bool is_done, has_phases;
		char *phase; /* as that request had it */
		struct time_range time;
	} surveyed;
};

struct reader {
	const char *name; /* for --input-format */
	const char *default_key;
	field_set fields;
	/* The fields that projection may drop, since leaving them out changes nothing else. */
	field_set droppable;

	/*
	 * A comma-separated list. Files whose names differ only in these extensions, or in
	 * compression, hold the same data.
	 */
	const char *extensions;

	/* How to get call stacks, if a run has none. NULL for a format that cannot hold any. */
	const char *stack_advice;

	bool is_trace;	      /* queries can test any member of its records */
	bool samples_in_time; /* it honours the request's `cpus` and `times` */

	/* Judges the start of a file, which may end within a line. */
	enum match (*probe)(struct span head);

	/* Damage goes to the sink. Returns -1, with err set, only if reading cannot go on. */
	int (*read)(struct source *source, struct sink *sink, struct error *err);

	/* If set, checks or regroups the profiles after all inputs of all formats are read. */
	int (*finish)(struct input *inputs, size_t nr_inputs, const struct request *request,
		      struct error *err);

	/* If set, adds the other files that reading this one may open. */
	void (*list_companions)(const char *path, strlist *out);

	/* Set in place of `read` for a format that is only recognised: what to do instead. */
	const char *refusal;
};

#endif
