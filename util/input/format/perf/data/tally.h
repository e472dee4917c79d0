/*
 * Sums the samples that the sink cannot tell apart, and hands them over in batches. That spares
 * most samples all work on text, and lets a thread be named after its first samples.
 */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_TALLY_H
#define UTIL_INPUT_FORMAT_PERF_DATA_TALLY_H

#include "util/input/format/perf/data/callchain.h"
#include "util/input/format/perf/sampled.h"

/* Whose sample it is. What the sink does not want is left out, so that more samples are alike. */
struct owner {
	const char *comm; /* NULL if the thread had no name yet */
	uint32_t thread, cpu;
};

/* Stands for an event where the period is the time for which a thread waited. */
#define EVENT_OF_WAITS NO_ID

/* Set `resolver`, and zero the rest. */
struct tally {
	struct resolver *resolver;
	struct dict keys;		    /* an owner, an event, then frames */
	ARRAY(struct periods) costs;	    /* by id in `keys` */
	ARRAY(struct latest_charge) latest; /* by frame */
	ARRAY(size_t) metrics;		    /* by event */
	ARRAY(char) key;
	id_list frames; /* indexes of the resolver's */
	struct task_fields fields;
};

struct owner tally_owner(const struct tally *tally, uint32_t thread, uint32_t cpu);

void tally_add(struct tally *tally, struct owner owner, uint32_t event, const frame_list *frames,
	       uint64_t period);

/* The same for a stack of one frame. */
void tally_add_leaf(struct tally *tally, const struct owner *owner, uint32_t event, uint32_t frame,
		    uint64_t period);

/* Gives the sink all the sums that are still held. */
void tally_finish(struct tally *tally);

void tally_release(struct tally *tally);

#endif
