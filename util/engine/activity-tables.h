/* The metrics of traces that are made only on request: GPU work, and the job's I/O. */
#ifndef UTIL_ENGINE_ACTIVITY_TABLES_H
#define UTIL_ENGINE_ACTIVITY_TABLES_H

#include "util/engine/question.h"

/* Turns on in a request for traces what the question's metrics need. */
void activity_request(struct request *request, const struct question *question);

/* Adds a table for each figure that was requested, if the baseline and a variant have it. */
void activity_add_tables(struct comparison *comparison, const struct request *request);

/* What runs need in order to have this metric, if it is one of these; otherwise NULL. */
const char *activity_advice(const char *metric);

#endif
