/*
 * Makes a sample's stack from its call chain, its LBR call stack or its copy of the user stack. The
 * resolver must have the sample's thread selected.
 */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_CALLCHAIN_H
#define UTIL_INPUT_FORMAT_PERF_DATA_CALLCHAIN_H

#include "util/input/format/perf/data/resolver.h"
#include "util/symbol/unwind/unwind.h"

typedef ARRAY(uint32_t) frame_list;

struct callchain {
	frame_list frames; /* the resolver's, innermost first */
	uint32_t thread;
	int mode;	 /* of the sample */
	bool past_leaf;	 /* the chain's own copy of the sample's address has gone by */
	bool broken;	 /* it held an unmapped user address, which was dropped */
	uint64_t cookie; /* if not 0, a later record with this cookie has the user frames */
};

/* Set `resolver`, and zero the rest. */
struct chain_builder {
	struct resolver *resolver;
	const struct architecture *arch; /* set once a stack has been met that could be unwound */
	address_list unwound;
	uint64_t nr_not_unwound; /* copies of stacks of other architectures */
};

/* Starts the chain afresh, with the frame that the sample fell in. */
void callchain_start(struct callchain *chain, struct resolver *resolver, uint32_t thread,
		     const struct sample *sample);

void callchain_add_callers(struct callchain *chain, struct chain_builder *builder,
			   const struct perf_event_attr *attr, const struct sample_stacks *stacks);

/* `addresses` are those of a deferred record. */
void callchain_add_deferred(struct callchain *chain, struct resolver *resolver,
			    struct span addresses);

void chain_builder_release(struct chain_builder *builder);

#endif
