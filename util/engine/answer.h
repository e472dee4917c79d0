/* An answer is a comparison that owns all its figures, and so outlives the engine that gave it. */
#ifndef UTIL_ENGINE_ANSWER_H
#define UTIL_ENGINE_ANSWER_H

#include "util/comparator/group.h"
#include "util/compare/comparison.h"
#include "util/series/history.h"

/* A zeroed answer is empty. It must not move once it is filled. */
struct answer {
	struct comparison comparison;
	struct comparator *comparator; /* NULL unless the question has one */
	struct key_set lines;	       /* the keys of an annotation's rows */
	struct key_set calls;	       /* the keys of the slowest calls */
	struct chronology chronology;  /* empty unless the question is about a series */
	struct pair_choice pair;       /* as the question has it */
	field_set constant_fields;     /* of the key, which a filter has narrowed to one value */

	bool has_other_code; /* a variant ran other code; known only with CAUSES_IF_WORSE */

	struct effort {
		uint64_t nr_bytes, nr_records; /* of the files, whether read now or before */
		double reading_seconds, seconds;
	} effort;
};

struct question;

/*
 * Adds the tables of the metrics that the question names. If it names none, adds the usual tables,
 * or all of them with `all_by_default`. The tables of whole runs are added only if the question
 * asks for them, or if there are no other tables.
 */
int answer_tables(const struct answer *answer, const struct question *question, bool all_by_default,
		  table_list *tables, struct error *err);

/* Adds the tables of whole runs that the list lacks. */
void answer_add_run_tables(const struct answer *answer, table_list *tables);

void answer_release(struct answer *answer);

#endif
