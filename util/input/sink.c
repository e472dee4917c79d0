#include "util/input/sink.h"

#include "util/base/alloc.h"

#include <inttypes.h>

#define NO_CALLER "[root]"

void sink_init(struct sink *sink, const struct request *request, const char *path)
{
	*sink = (struct sink){ .request = request, .path = path };
	sink->hist = profile_hist(&sink->profile, NULL);
	for (size_t i = 0; i < request->key.nr; i++)
		sink->wanted |= FIELD_BIT(request->key.fields[i].id);
}

uint32_t sink_key(struct sink *sink)
{
	const struct key_layout *layout = &sink->request->key;

	strbuf_reset(&sink->key);
	for (size_t i = 0; i < layout->nr; i++) {
		strbuf_add(&sink->key, sink->fields[layout->fields[i].id]);
		strbuf_addch(&sink->key, '\0');
	}
	return dict_intern(&sink->hist->keys, strbuf_span(&sink->key));
}

struct accum *sink_add_value(struct sink *sink, size_t metric, uint32_t key, number value)
{
	struct accum *entry = hist_entry(sink->hist, metric, key);

	accum_add(entry, value, sink->request->percentiles);
	return entry;
}

static void select_frame(struct sink *sink, const struct frame *frames, size_t nr_frames, size_t i)
{
	sink->fields[FIELD_SYMBOL] = frames[i].symbol;
	sink->fields[FIELD_PARENT] = i + 1 < nr_frames ? frames[i + 1].symbol : span_of(NO_CALLER);
}

void sink_add_stack(struct sink *sink, size_t metric, const struct frame *frames, size_t nr_frames,
		    struct cost cost)
{
	bool whole_stack = sink->request->stacks;
	uint32_t node = NO_ID, key = NO_ID;

	for (size_t i = whole_stack ? nr_frames : 1; i--;) {
		select_frame(sink, frames, nr_frames, i);
		key = sink_key(sink);
		if (whole_stack)
			node = stacks_push(&sink->hist->stacks, node, key);
	}
	accum_add_weight(hist_entry(sink->hist, metric, key), cost.count, cost.weight);
	if (whole_stack)
		cost_add(hist_stack_cost(sink->hist, metric, node), cost);
}

void sink_skip_line(struct sink *sink, uint64_t line, const char *cause)
{
	struct damage *damage = &sink->profile.damage;

	damage->nr_files = 1;
	damage->nr_lines++;
	if (!damage->first)
		damage->first = xasprintf("%s:%" PRIu64 ": %s", sink->path, line, cause);
}

void sink_damage(struct sink *sink, const char *cause)
{
	struct damage *damage = &sink->profile.damage;

	damage->nr_files = 1;
	if (!damage->first)
		damage->first = xasprintf("%s: %s", sink->path, cause);
}

void sink_warn(struct sink *sink, const char *format, ...)
{
	struct strbuf text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(&text, format, arguments);
	va_end(arguments);
	profile_warn(&sink->profile, strbuf_str(&text));
	strbuf_release(&text);
}

void sink_reset(struct sink *sink)
{
	sink_release(sink);
	sink_init(sink, sink->request, sink->path);
}

void sink_release(struct sink *sink)
{
	profile_release(&sink->profile);
	strbuf_release(&sink->key);
}
