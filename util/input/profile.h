/*
 * A profile is all that was read from one path. That is usually one run, but it can be several
 * runs, or two sides.
 */
#ifndef UTIL_INPUT_PROFILE_H
#define UTIL_INPUT_PROFILE_H

#include "util/base/strlist.h"
#include "util/hist/store.h"
#include "util/input/survey.h"

struct profile_part {
	char *side; /* NULL unless the input itself holds several sides */
	size_t run; /* 0 unless it holds repetitions */
	struct hist hist;
	struct run stored; /* the hist's figures, once profile_store() has taken them */
};

/* What was lost to killed processes and bad lines. */
struct damage {
	uint64_t nr_files;
	uint64_t nr_lines; /* skipped */
	char *first;	   /* the place and the cause */
};

/*
 * Some formats can make rows only once all files are read. Until their reader's `finish` does, they
 * keep their records in a draft of their own type. A zeroed draft is empty.
 */
struct draft_type {
	size_t size;
	bool (*is_empty)(const void *draft);
	void (*merge)(void *into, const void *from); /* `from` is of a later file */
	void (*release)(void *draft);
};

/* A zeroed profile is empty. */
struct profile {
	ARRAY(struct profile_part *) parts;
	struct dict part_ids;
	struct damage damage;
	strlist warnings;
	strlist stack_warnings;	    /* the warnings that matter only if callers are shown */
	strlist arg_names;	    /* each X of args.X, if the request lists them */
	ARRAY(bool) has_queried;    /* by query_field() index: did any record of a trace have it? */
	struct trace_survey survey; /* of one file, until the loader takes it */
	const struct draft_type *draft_type;
	void *draft;
};

/* The hist for a run of a side, which is added if it is new. It never moves. */
struct hist *profile_hist(struct profile *profile, const char *side, size_t run);

void profile_remove(struct profile *profile, const struct hist *hist);

/* The draft, which is added if there is none. A profile has drafts of only one type. */
void *profile_draft(struct profile *profile, const struct draft_type *type);
void profile_drop_draft(struct profile *profile);

/* Moves the figures of each part to the store, unless they are there already. */
void profile_store(struct profile *profile, struct store *store);

/* Does a part or the draft hold anything? A profile that is stored counts as having records. */
bool profile_has_records(const struct profile *profile);

/* Adds a warning, unless the profile has the same one. */
void profile_warn(struct profile *profile, const char *text);
void profile_warn_of_stacks(struct profile *profile, const char *text);

/* Notes that a record has args.NAME, unless no key could name that or there are too many. */
void profile_note_arg(struct profile *profile, struct span name);

/* Merges like parts and the drafts, and leaves `from` empty. */
void profile_absorb(struct profile *into, struct profile *from);

void profile_release(struct profile *profile);

#endif
