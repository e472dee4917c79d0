#include "util/input/format/bench/stat-events.h"

#include "util/input/format/bench/bench.h"
#include "util/input/format/perf/event-name.h"
#include "util/input/formats.h"

/* The spellings of one event. */
struct event {
	const struct hist *run; /* the last that had it */
	const char *spelling;	/* in that run */
	bool differ, meet;
};

struct events {
	struct dict meanings, spellings;
	ARRAY(struct event) by_meaning;
};

void stat_event_name(struct strbuf *out, struct span event)
{
	if (span_contains(event, "/"))
		strbuf_add(out, event);
	else
		event_meaning(out, event, NULL);
}

bool stat_event_is_clock(struct span event)
{
	struct strbuf meaning = { 0 };

	event_meaning(&meaning, event, NULL);
	bool is_clock = !strcmp(event_unit(strbuf_str(&meaning)), "ns");

	strbuf_release(&meaning);
	return is_clock;
}

static uint32_t find_meaning(struct events *events, struct span name)
{
	struct strbuf meaning = { 0 };

	event_meaning(&meaning, name, NULL);
	uint32_t id = dict_intern(&events->meanings, strbuf_span(&meaning));

	strbuf_release(&meaning);
	array_extend(&events->by_meaning, (size_t)id + 1);
	return id;
}

static void note_spellings(struct events *events, const struct hist *run, size_t name_place)
{
	array_for_each(key, &run->keys.keys) {
		struct span name = hist_key_field(*key, name_place);
		const char *spelling = dict_string(&events->spellings, name);
		uint32_t id = find_meaning(events, name);
		struct event *event = &events->by_meaning.at[id];

		if (event->run && event->spelling != spelling) {
			event->differ = true;
			event->meet |= event->run == run;
		}
		event->run = run;
		event->spelling = spelling;
	}
}

static struct span paired_name(void *context, struct span name)
{
	struct events *events = context;
	uint32_t id = find_meaning(events, name);
	const struct event *event = &events->by_meaning.at[id];

	return event->differ && !event->meet ? dict_key(&events->meanings, id) : name;
}

static bool is_perf_stat(const struct input *input)
{
	return input->reader == &reader_perf_stat_csv || input->reader == &reader_perf_stat_json;
}

void stat_pair_events(struct input *inputs, size_t nr_inputs, const struct key_layout *layout)
{
	int name_place = key_layout_find(layout, FIELD_NAME);
	struct events events = { 0 };

	if (name_place < 0)
		return;
	for (size_t i = 0; i < nr_inputs; i++)
		if (is_perf_stat(&inputs[i]))
			array_for_each(part, &inputs[i].profile.parts)
				note_spellings(&events, &(*part)->hist, (size_t)name_place);
	for (size_t i = 0; i < nr_inputs; i++)
		if (is_perf_stat(&inputs[i]))
			bench_rename(&inputs[i], layout, paired_name, &events);
	dict_release(&events.meanings);
	dict_release(&events.spellings);
	array_release(&events.by_meaning);
}
