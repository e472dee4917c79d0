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
	MATCH_WEAK, /* it would parse, but so might a README */
	MATCH_LIKELY,
	MATCH_CERTAIN,
};

struct input;

struct reader {
	const char *name; /* for --input-format */
	const char *default_key;
	field_set fields;
	/* Those whose absence from the key changes nothing else, so that projection can drop them.
	 */
	field_set droppable;

	/* Files that differ only in these, or in .gz, hold the same data. Comma-separated. */
	const char *extensions;

	bool is_trace;	      /* queries can test any member of its records */
	bool samples_in_time; /* it honours the request's `cpus` and `times` */

	/* Judges the start of a file, which may end within a line. */
	enum match (*probe)(struct span head);

	/* Damage goes to the sink. Returns -1, with err set, only if reading cannot go on. */
	int (*read)(struct source *source, struct sink *sink, struct error *err);

	/* If set, checks or regroups the profiles once all inputs, of any format, have been read.
	 */
	int (*finish)(struct input *inputs, size_t nr_inputs, const struct request *request,
		      struct error *err);

	/* Set in place of `read` for a format that is only recognised: what to do instead. */
	const char *refusal;
};

extern const struct reader reader_dftracer;
extern const struct reader reader_rapidsmpf_json;
extern const struct reader reader_rapidsmpf_binary;
extern const struct reader reader_rapidsmpf_report;
extern const struct reader reader_exegesis;
extern const struct reader reader_pprof;
extern const struct reader reader_legacy_pprof;
extern const struct reader reader_chrome;
extern const struct reader reader_google_benchmark;
extern const struct reader reader_hyperfine;
extern const struct reader reader_go_bench;
extern const struct reader reader_perf_stat_csv;
extern const struct reader reader_perf_stat_json;
extern const struct reader reader_perf_stat_human;
extern const struct reader reader_folded;
extern const struct reader reader_perf_data;
extern const struct reader reader_perf_script;
extern const struct reader reader_summary;

/* Returns NULL, with the choices in err, for an unknown name. */
const struct reader *reader_find(const char *name, struct error *err);

/* The reader that matches best, and how well; NULL if none does. */
const struct reader *reader_detect(struct span head, enum match *match);

/* Sets err to "PROBLEM a format that dft-diff reads", with their names. Returns -1. */
int reader_refuse(const char *problem, struct error *err);

/* Adds the names of all formats. */
void reader_list(struct strbuf *out);

/* Those that some format offers. */
field_set reader_all_fields(void);

#endif
