/* What an event is called, and what it means whichever way it was spelled. */
#ifndef UTIL_INPUT_FORMAT_PERF_EVENT_NAME_H
#define UTIL_INPUT_FORMAT_PERF_EVENT_NAME_H

#include "util/base/strbuf.h"

#include <linux/perf_event.h>
#include <stdint.h>

/* Adds a name for an event that was recorded without one. */
void event_name_from_attr(struct strbuf *out, const struct perf_event_attr *attr);

/*
 * Adds the usual name of what is counted, then the modifiers that change the count: "cycles:u" for
 * cpu_core/cpu-cycles,period=1000/upp. `attr` may be NULL. If it is given, it overrules the name.
 */
void event_meaning(struct strbuf *out, struct span name, const struct perf_event_attr *attr);

/* Adds today's form of a meaning that an earlier release stored, without any "#2". */
void event_renew_meaning(struct strbuf *out, const char *stored);

/* The unit of the periods of an event with this meaning. */
const char *event_unit(const char *meaning);

bool event_is_clock(const char *meaning);

/* Is it the event of `perf record --off-cpu`? */
bool event_is_bpf_wait(const char *meaning);

/*
 * The period of an event that is sampled `frequency` times a second. Only a clock has a fixed
 * period. The kernel keeps adjusting the period of any other event, so this gives 0.
 */
uint64_t event_period_at(uint64_t frequency, bool is_clock);

#endif
