/*
 * What has been read of the sources. A reading answers every request for the same records that is
 * no finer than the one it was made for, by projection. Zeroed, there are none.
 */
#ifndef UTIL_ENGINE_READINGS_H
#define UTIL_ENGINE_READINGS_H

#include "util/engine/inquiry.h"
#include "util/input/loader.h"

struct reading {
	struct key_layout key;
	bool stacks, nesting, percentiles;
	char *classes;			/* tells its classes from any others; empty without any */
	ARRAY(struct profile) profiles; /* one for each input; each run starts at time 0 */
	bool timelines;
	size_t nr_slowest;
	struct store *store; /* has the figures of the profiles */
};

struct readings {
	char *records; /* tells the choice of records that all of them share from any other */
	struct symbol_store *symbols;
	ARRAY(struct reading) list;
	bool has_read;
};

/* Shows how a reading is going, about ten times a second. A zeroed watcher shows nothing. */
struct watcher {
	void (*show)(void *context, const struct load_progress *progress);
	void *context;
};

/*
 * A reading that answers the inquiry, which holds until the next call. It reads the files only if
 * it must, and a second time only if they are unchanged. Returns NULL with err set.
 */
const struct reading *readings_get(struct readings *readings, struct sources *sources,
				   const struct inquiry *inquiry, struct watcher watcher,
				   struct error *err);

/* Adds the warnings that a reading made for this inquiry would have. */
void reading_add_warnings(const struct reading *reading, const struct inquiry *inquiry,
			  strlist *out);

/* Frees what was read, but not the binaries that its objects point to. */
void readings_forget(struct readings *readings);

/* Frees those too. A later request starts afresh, but does not count as the first. */
void readings_release(struct readings *readings);

#endif
