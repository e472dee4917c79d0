/* The runs that the command line names, which can be read more than once, by different keys. */
#ifndef TOOLS_DFT_DIFF_SESSION_H
#define TOOLS_DFT_DIFF_SESSION_H

#include "tools/dft-diff/arguments.h"
#include "tools/dft-diff/stages.h"
#include "ui/column/column.h"
#include "util/comparator/config.h"
#include "util/input/loader.h"
#include "util/io/spool.h"

/* A zeroed session is closed. */
struct session {
	const struct arguments *args;
	ARRAY(struct input) inputs; /* one for each operand */
	ARRAY(struct spool) spools;
	alias_list aliases;
	struct config config;
	struct query *query;
	struct key_layout split; /* its one field, or none */
	struct request request;	 /* with the key that the command line asks for */
	field_set offered;	 /* by all inputs */

	struct stages *stages; /* may be NULL */

	/* Reports how a load is going; see struct load_options. */
	void (*show_progress)(void *context, const struct load_progress *progress);
	void *progress_context;
};

/*
 * Finds the files and their format. For perf recordings it completes `args` as perf diff would,
 * with perf.data.old and ~/.perfconfig. The session needs releasing even after an error.
 */
int session_open(struct session *session, struct arguments *args, struct error *err);

/*
 * Reads and pairs the runs into a zeroed comparison, which needs releasing even after an error.
 * With a NULL `key` it makes what the command line asks for, a comparison tree included.
 */
int session_load(struct session *session, const struct key_layout *key, enum needs needs,
		 struct comparison *comparison, struct error *err);

/* The fields that a filter has narrowed to one value. */
field_set session_constant_fields(const struct session *session, const struct key_set *keys);

void session_release(struct session *session);

#endif
