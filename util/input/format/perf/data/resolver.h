/* Turns addresses into frames, which it numbers. It finds out only what the sink wants. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_RESOLVER_H
#define UTIL_INPUT_FORMAT_PERF_DATA_RESOLVER_H

#include "util/code/places.h"
#include "util/input/format/perf/data/machine.h"
#include "util/input/format/perf/data/setup.h"
#include "util/input/sink.h"

struct dso_use {
	bool searched, has_frames, warned_of_dwarf;
	struct binary *binary;
};

/* Set the first three, and zero the rest. */
struct resolver {
	struct sink *sink;
	const struct setup *setup;
	const struct machine *machine;

	const struct address_space *space; /* of the selected thread */

	ARRAY(struct frame) frames;
	ARRAY(size_t) ends; /* by id in `places`: where its frames end, and the next one's start */
	place_list inlined;
	struct dict places, strings;
	ARRAY(struct dso_use) uses; /* by dso */
	struct cached_address *cache;
	struct strbuf text;
};

/* Looks up user addresses in this thread from now on. Call it again after the machine changes. */
void resolver_select(struct resolver *resolver, uint32_t thread);

/* `mode` picks the kernel's or the thread's addresses. NO_ID if no code is mapped there. */
uint32_t resolver_frame(struct resolver *resolver, int mode, uint64_t address);

/* Hints that resolver_frame() will soon be asked this. It changes no result. */
void resolver_prefetch(const struct resolver *resolver, int mode, uint64_t address);

/* The frame that a sample fell in. Even one outside all code has a frame. */
uint32_t resolver_leaf(struct resolver *resolver, int mode, uint64_t address);

/*
 * Adds the index in `frames` for an id that the resolver gave. If inlined functions are wanted, one
 * id may add several indexes.
 */
void resolver_add_frames(const struct resolver *resolver, uint32_t id, id_list *out);

bool resolver_is_in_kernel(const struct resolver *resolver, uint32_t id);

/* How to unwind from a user address; or NULL. */
const struct frame_rule *resolver_rule(struct resolver *resolver, uint64_t address);

/* Tells the sink of the objects that frames lie in, and of the recorded program. */
void resolver_describe_objects(const struct resolver *resolver);

void resolver_release(struct resolver *resolver);

#endif
