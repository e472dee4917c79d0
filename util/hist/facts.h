/* What an input says about where and how it was recorded. Facts merge as sets of values. */
#ifndef UTIL_HIST_FACTS_H
#define UTIL_HIST_FACTS_H

#include "util/base/dict.h"
#include "util/base/strbuf.h"

enum fact_id {
	FACT_PROCESS,
	FACT_PROGRAM,
	FACT_SYSTEM,
	FACT_RECORDER,
	FACT_HOST,
	FACT_COMMAND,
	FACT_CPU_MODEL,
	FACT_SAMPLING_RATE,
	FACT_SAMPLED_RANGE,
	FACT_THREAD, /* these three are gathered only for a comparison tree */
	FACT_FILE,
	FACT_PROCESS_FILE,
	FACT_GPU_MODEL, /* summaries of version 1 know only the facts before this */
	FACT_WORLD_SIZE,
	FACT_PHASE,
	FACT_PHASE_NOUN,
	NR_FACTS,
};

struct fact_type {
	const char *name;   /* in JSON */
	const char *noun;   /* for "4 hosts" */
	const char *prefix; /* before a single value in a headline; NULL to stay out of it */
	bool counted;	    /* only the number of values in a run means anything */
	bool must_agree;    /* sides that differ in it may not be comparable */
};

extern const struct fact_type fact_types[NR_FACTS];

/* Zeroed facts are empty. */
struct facts {
	struct dict *values; /* private: by id, or NULL, since many runs have no facts */
};

const struct dict *facts_values(const struct facts *facts, enum fact_id id);
void facts_forget(struct facts *facts, enum fact_id id);

/* An empty value is ignored. */
void facts_add(struct facts *facts, enum fact_id id, struct span value);

/* Adds the facts of another part of the same run. */
void facts_merge(struct facts *into, const struct facts *from);

/* Adds the facts of a whole run to those of its side; a counted fact becomes its count. */
void facts_add_run(struct facts *side, const struct facts *run);

/* The rest take a side's facts. */
bool facts_known(const struct facts *facts, enum fact_id id);
bool facts_agree(const struct facts *a, const struct facts *b, enum fact_id id);

/* Of a counted fact, the most in any run; 0 if it is unknown. */
uint64_t facts_count(const struct facts *facts, enum fact_id id);

/* Adds every value, separated by commas. */
void facts_list(const struct facts *facts, enum fact_id id, struct strbuf *out);

/* Adds a few words such as "host node7" or "4 hosts". */
void facts_describe(const struct facts *facts, enum fact_id id, struct strbuf *out);

void facts_release(struct facts *facts);

#endif
