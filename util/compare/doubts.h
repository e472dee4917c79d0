/* Each of these adds to a comparison's warnings if it finds a reason to doubt the report. */
#ifndef UTIL_COMPARE_DOUBTS_H
#define UTIL_COMPARE_DOUBTS_H

#include "util/compare/comparison.h"

/* The variant was recorded on another kind of machine, or in another way. */
void warn_of_facts(struct comparison *comparison, const struct side *variant);

/* Some runs lack the metric. The sides must still hold their runs. */
void warn_of_gaps(struct comparison *comparison, const struct metric *metric);

/* A field of the key is empty in every row. */
void warn_of_empty_fields(struct comparison *comparison);

/* Filters left nothing of one side, or symbols are missing and the key hides where. */
void warn_of_blind_spots(struct comparison *comparison, const struct table *table);

/* One run is far slower than the others of its side, or all are repetitions within one file. */
void warn_of_runs(struct comparison *comparison, const struct table *table);

#endif
