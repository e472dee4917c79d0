/* Gives a sink what it would have got from the run that a summary stands for. */
#ifndef UTIL_INPUT_FORMAT_SUMMARY_RESTORE_H
#define UTIL_INPUT_FORMAT_SUMMARY_RESTORE_H

#include "util/input/format/summary/summary.h"

/* The place in the summary's key of the field that a query means by this name, or -1. */
int summary_queried_place(const struct summary_header *header, struct span name);

/* The summary must have kept all that the sink's request needs. Takes the damage of `kept`. */
void summary_restore(struct sink *sink, const struct summary_header *header, struct profile *kept);

#endif
