/* Gives a sink what it would have got from the run that a summary stands for. */
#ifndef UTIL_INPUT_SUMMARY_REPLAY_H
#define UTIL_INPUT_SUMMARY_REPLAY_H

#include "util/input/summary/summary.h"

/* The place in the summary's key of the field that a query means by this name, or -1. */
int summary_queried_place(const struct summary_header *header, struct span name);

/* The summary must have kept all that the sink's request needs. Takes the damage of `kept`. */
void summary_replay(struct sink *sink, const struct summary_header *header, struct profile *kept);

#endif
