#include "util/input/format/perf/script-events.h"

#include "util/input/format/perf/event-name.h"

struct script_event {
	size_t metric;
	bool is_clock, has_periods, prints_frequency;

	uint64_t first_period, last_time;
	uint64_t nr_samples;
	uint64_t nr_like_frequency; /* they came as if the first period were a frequency */
};

/* "name = cpu-clock, , id = { 7 }, sample_type = IP|TID|TIME, freq = 1, task = 1" */
void script_events_describe(struct script_events *events, struct span description)
{
	struct span name = { 0 }, fields = { 0 }, key = { 0 }, before = { 0 };
	bool has_frequency = false;

	while (description.len) {
		struct span word = span_take_word(&description);

		word.len -= span_ends_with(word, ",");
		if (span_is(before, "=") && span_is(key, "name"))
			name = word;
		else if (span_is(before, "=") && span_is(key, "sample_type"))
			fields = word;
		else if (span_is(before, "=") && span_is(key, "freq"))
			has_frequency = span_is(word, "1");
		key = before;
		before = word;
	}
	if (name.len && has_frequency && span_contains(fields, "IP") &&
	    !span_contains(fields, "PERIOD") && !span_contains(fields, "READ"))
		dict_intern(&events->without_periods, name);
}

static void add_event(struct script_events *events, struct sink *sink,
		      const struct script_header *sample)
{
	struct script_event *event = array_add(&events->list);
	struct strbuf meaning = { 0 };

	event_meaning(&meaning, sample->event, NULL);
	event->is_clock = event_is_clock(strbuf_str(&meaning));
	event->prints_frequency = dict_find(&events->without_periods, sample->event) != NO_ID;
	event->has_periods = sample->has_period;
	event->first_period = sample->period;
	event->metric = sampled_add_metric(sink, sample->event, NULL,
					   sample->has_period &&
						   (event->is_clock || !event->prints_frequency));
	strbuf_release(&meaning);
}

bool script_events_fit(const struct script_events *events, const struct script_header *sample)
{
	uint32_t id = dict_find(&events->names, sample->event);

	return id == NO_ID || events->list.at[id].has_periods == sample->has_period;
}

/* The samples of other threads can only shorten the gap. */
static bool is_like_frequency(const struct script_event *event, const struct script_header *sample)
{
	const uint64_t shortest_timer = 10000; /* the kernel samples a clock no faster */
	uint64_t gap = sample->time - event->last_time;

	return sample->period == event->first_period && sample->period < shortest_timer && gap &&
	       gap < 2 * event_period_at(sample->period, event->is_clock);
}

uint64_t script_events_weigh(struct script_events *events, struct sink *sink,
			     const struct script_header *sample, size_t *metric)
{
	uint32_t id = dict_intern(&events->names, sample->event);

	if (id == events->list.nr)
		add_event(events, sink, sample);
	struct script_event *event = &events->list.at[id];

	*metric = event->metric;
	if (!sample->has_period)
		return 1;
	if (event->prints_frequency)
		return event->is_clock ? event_period_at(sample->period, true) : 1;
	event->nr_like_frequency += event->nr_samples++ && is_like_frequency(event, sample);
	event->last_time = sample->time;
	return sample->period;
}

void script_events_check(const struct script_events *events, struct sink *sink)
{
	const uint64_t fewest_telling = 10;

	for (uint32_t id = 0; id < events->list.nr; id++) {
		const struct script_event *event = &events->list.at[id];

		if (event->nr_like_frequency >= MAX(fewest_telling, event->nr_samples / 2))
			sink_warn(sink,
				  "the periods of %s in '%s' are too short to be true, so its "
				  "totals are too low; "
				  "if it was recorded with --no-period, print it with 'perf script "
				  "--header'",
				  dict_key(&events->names, id).at, sink->path);
	}
}

void script_events_release(struct script_events *events)
{
	dict_release(&events->names);
	array_release(&events->list);
	dict_release(&events->without_periods);
}
