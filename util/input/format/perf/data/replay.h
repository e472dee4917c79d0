/* Plays the kernel's records, in order of time, and charges each sample to its stack. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_REPLAY_H
#define UTIL_INPUT_FORMAT_PERF_DATA_REPLAY_H

#include "util/input/format/perf/data/tally.h"

struct weight {
	uint32_t event;
	uint64_t period;
};

/* A sample on its way to the tally. A group read gives it a weight for each member. */
struct charge {
	struct owner owner;
	struct callchain chain;
	ARRAY(struct weight) weights;
};

/* A thread's latest sample of a context switch, until the thread runs again. */
struct wait {
	enum {
		WAIT_NONE,
		WAIT_SAMPLED,
		WAIT_SWITCHED_OUT
	} state;
	uint64_t since;
	struct charge charge;
};

/* It must not move once it is set up. */
struct replay {
	struct sink *sink;
	struct setup *setup;
	const struct sample_filter *filter;

	struct machine machine;
	struct resolver resolver;
	struct chain_builder builder;
	struct tally tally;

	struct charge current;
	ARRAY(struct charge) deferred; /* these await their user frames */
	ARRAY(struct wait) waits;      /* by thread */
	struct dict counters;
	ARRAY(uint64_t) last_values; /* by id in `counters` */

	struct sample_counts counts;
	uint64_t nr_malformed, nr_lost_records, nr_lost_samples;
	uint64_t nr_abandoned; /* samples that had to stop waiting for their user frames */
	bool has_blocked;      /* some thread left its CPU of its own accord */
	const char *lacking;   /* why the samples cannot answer the request, or NULL */
};

void replay_init(struct replay *replay, struct sink *sink, struct setup *setup,
		 const struct sample_filter *filter);

/* Is it a kind of record that replay_record() acts on? */
bool replay_wants(uint32_t type);

/*
 * The callbacks for a struct audience. A sample may lack its tail, unless the sink wants callers.
 */
void replay_samples(void *replay, const struct sample *samples, size_t nr);
void replay_record(void *replay, const struct record *record);

/* Gives the sink the samples, their objects and any warnings. */
int replay_finish(struct replay *replay, struct error *err);

void replay_release(struct replay *replay);

#endif
