/* The names of the events in perf stat's rows. */
#ifndef UTIL_INPUT_FORMAT_BENCH_STAT_EVENTS_H
#define UTIL_INPUT_FORMAT_BENCH_STAT_EVENTS_H

#include "util/input/reader.h"

/* Adds the name of an event's row: its usual name, or PMU/TERMS/ as it was written. */
void stat_event_name(struct strbuf *out, struct span event);

bool stat_event_is_clock(struct span event);

/*
 * If runs spell one event differently, such as cycles and cpu/cycles/, this gives the event its
 * usual name in all runs. Two spellings within one run stay apart, because they count on different
 * kinds of core.
 */
void stat_pair_events(struct input *inputs, size_t nr_inputs, const struct key_layout *layout);

#endif
