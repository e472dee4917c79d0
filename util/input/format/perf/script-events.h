/*
 * The events in the text of perf script, and what their samples weigh. For a recording with a
 * frequency and no periods, perf prints the frequency in the place of each period.
 */
#ifndef UTIL_INPUT_FORMAT_PERF_SCRIPT_EVENTS_H
#define UTIL_INPUT_FORMAT_PERF_SCRIPT_EVENTS_H

#include "util/input/format/perf/sampled.h"
#include "util/input/format/perf/script-line.h"

struct script_event;

/* Zeroed, it is empty. */
struct script_events {
	struct dict names;
	ARRAY(struct script_event) list; /* by id in `names` */
	struct dict without_periods;	 /* the events that the header shows to have no periods */
};

/* Takes what follows "# event :" in the text's header. */
void script_events_describe(struct script_events *events, struct span description);

/*
 * Does the sample agree with its event's earlier samples on having a period? If not, adding them
 * would mix units.
 */
bool script_events_fit(const struct script_events *events, const struct script_header *sample);

/* Sets the metric of a sample, which is added if it is new, and returns the sample's weight. */
uint64_t script_events_weigh(struct script_events *events, struct sink *sink,
			     const struct script_header *sample, size_t *metric);

/* Warns of each clock whose times show that its periods are frequencies. */
void script_events_check(const struct script_events *events, struct sink *sink);

void script_events_release(struct script_events *events);

#endif
