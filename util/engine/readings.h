/*
 * What has been read of the sources. A reading is made for one request. By projection, it also
 * answers any request for the same records that needs no more detail. Zeroed readings are empty.
 */
#ifndef UTIL_ENGINE_READINGS_H
#define UTIL_ENGINE_READINGS_H

#include "util/engine/inquiry.h"
#include "util/input/loader.h"

struct reading {
	struct key_layout key;
	bool stacks, nesting, percentiles;
	char *classes; /* identifies its classes of records; empty if it has none */
	ARRAY(struct profile) profiles; /* one for each input; each run starts at time 0 */
	bool timelines;
	size_t nr_slowest;
	struct store *store; /* has the figures of the profiles */
};

struct readings {
	char *records; /* identifies the choice of records, which all the readings share */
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
 * Returns a reading that answers the inquiry, valid until the next call, or NULL with err set. It
 * reads the files only if it must, and refuses to read them again if they have changed.
 */
const struct reading *readings_get(struct readings *readings, struct sources *sources,
				   const struct inquiry *inquiry, struct watcher watcher,
				   struct error *err);

/* Adds the warnings that a reading made for this inquiry would have. */
void reading_add_warnings(const struct reading *reading, const struct inquiry *inquiry,
			  strlist *out);

/* Frees what was read, but not the binaries that its objects point to. */
void readings_forget(struct readings *readings);

/* Also frees the binaries. A later request reads afresh, but still counts as reading again. */
void readings_release(struct readings *readings);

#endif
