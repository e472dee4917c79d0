#include "util/input/sink.h"

#include "util/base/alloc.h"
#include "util/hist/names.h"

#include <inttypes.h>

#define NO_CALLER "[root]"

void sink_init(struct sink *sink, const struct request *request, const char *path, size_t input)
{
	*sink = (struct sink){ .request = request, .path = path, .input = input };
	sink->hist = profile_hist(&sink->profile, NULL, 0);
	for (size_t i = 0; i < request->key.nr; i++)
		sink->wanted |= FIELD_BIT(request->key.fields[i].id);
	array_for_each(filter, &request->filters)
		sink->wanted |= FIELD_BIT(filter->field);
}

/* An object may be named by its path, and a function without its parameters or clone suffix. */
static bool is_named(const struct sink *sink, const struct name_filter *filter)
{
	struct span value = sink->fields[filter->field];

	if (strlist_has(&filter->names, value))
		return true;
	if (filter->field == FIELD_DSO)
		return strlist_has(&filter->names, sink->dso_path);
	return filter->field == FIELD_SYMBOL &&
	       strlist_has(&filter->names, symbol_bare_name(value));
}

static bool passes_filters(const struct sink *sink)
{
	array_for_each(filter, &sink->request->filters)
		if (!is_named(sink, filter))
			return false;
	return true;
}

static uint32_t intern_key(struct sink *sink)
{
	const struct key_layout *layout = &sink->request->key;

	strbuf_reset(&sink->key);
	for (size_t i = 0; i < layout->nr; i++) {
		strbuf_add(&sink->key, sink->fields[layout->fields[i].id]);
		strbuf_addch(&sink->key, '\0');
	}
	return dict_intern(&sink->hist->keys, strbuf_span(&sink->key));
}

uint32_t sink_key(struct sink *sink)
{
	return passes_filters(sink) ? intern_key(sink) : NO_ID;
}

void sink_add_value(struct sink *sink, size_t metric, uint32_t key, number value)
{
	accum_add(hist_entry(sink->hist, metric, key), value, sink->request->percentiles);
}

static void select_frame(struct sink *sink, const struct frame *frames, size_t nr_frames, size_t i)
{
	sink->dso_path = frames[i].dso;
	sink->fields[FIELD_DSO] = object_name(frames[i].dso);
	sink->fields[FIELD_SYMBOL] = frames[i].symbol;
	sink->fields[FIELD_SRCLINE] = frames[i].srcline;
	sink->fields[FIELD_SRCFILE] = frames[i].srcfile;
	sink->fields[FIELD_PARENT] = i + 1 < nr_frames ? frames[i + 1].symbol : span_of(NO_CALLER);
}

void sink_add_stack(struct sink *sink, size_t metric, const struct frame *frames, size_t nr_frames,
		    struct cost cost)
{
	bool whole_stack = sink->request->stacks;
	uint32_t node = NO_ID, key = NO_ID;

	if (sink->request->filters.nr) {
		select_frame(sink, frames, nr_frames, 0);
		if (!passes_filters(sink)) {
			accum_add_weight(hist_entry(sink->hist, metric, NO_ID), cost.count,
					 cost.weight);
			return;
		}
	}
	for (size_t i = whole_stack ? nr_frames : 1; i--;) {
		select_frame(sink, frames, nr_frames, i);
		key = intern_key(sink);
		hist_mark_origin(sink->hist, key, frames[i].origin);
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
		damage->first = must_asprintf("%s:%" PRIu64 ": %s", sink->path, line, cause);
}

void sink_damage(struct sink *sink, const char *cause)
{
	struct damage *damage = &sink->profile.damage;

	damage->nr_files = 1;
	if (!damage->first)
		damage->first = must_asprintf("%s: %s", sink->path, cause);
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
	sink_init(sink, sink->request, sink->path, sink->input);
}

void sink_release(struct sink *sink)
{
	profile_release(&sink->profile);
	strbuf_release(&sink->key);
}
