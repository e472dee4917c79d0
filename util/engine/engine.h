/*
 * The engine goes from paths to comparisons: it opens runs, checks a question, and answers it. If
 * it is opened with `read_again`, it keeps what it has read, and goes back to the files only for a
 * question that needs more detail. Otherwise it can give only one answer. A zeroed engine is
 * closed.
 */
#ifndef UTIL_ENGINE_ENGINE_H
#define UTIL_ENGINE_ENGINE_H

#include "util/engine/answer.h"
#include "util/engine/readings.h"

struct engine {
	struct sources sources;
	struct readings readings;
};

/* Finds the faults of a question that show before any file is opened. */
int engine_check(const struct source_options *options, const struct question *question,
		 struct error *err);

/* The same, for runs that do not exist yet but will be in the format of this name. */
int engine_check_format(const struct source_options *options, const struct question *question,
			const char *format, struct error *err);

/* The paths must outlive the engine, which needs releasing even after an error. */
int engine_open(struct engine *engine, const struct source_options *options, struct error *err);

/* Fills a zeroed answer, which needs releasing even after an error. */
int engine_answer(struct engine *engine, const struct question *question, struct watcher watcher,
		  struct answer *answer, struct error *err);

/*
 * As engine_answer(), for a part of a series. The points before `range.at` make one side, and the
 * points from there on make the other.
 */
int engine_compare_points(const struct engine *engine, const struct question *question,
			  struct point_range range, struct watcher watcher, struct answer *answer,
			  struct error *err);

/* The fields that a question's key can have. */
field_set engine_fields(const struct engine *engine);

/*
 * Adds the args.X keys that the records have. The engine knows them only after an answer, and only
 * if it can read the runs again.
 */
void engine_arg_keys(const struct engine *engine, strlist *out);

/* Adds a clause for runs without call stacks: how to get some, or that there can be none. */
void engine_advise_on_stacks(const struct engine *engine, struct strbuf *out);

void engine_release(struct engine *engine);

#endif
