#include "util/input/sink.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"

#include <inttypes.h>
#include <math.h>

#define NO_CALLER "[root]"

static struct query_value look_up(void *context, struct span name)
{
	struct sink *sink = context;
	struct query_value value = { VALUE_MISSING };

	if (sink->member && (value = sink->member(sink->record, name)).type)
		return value;
	int id = queried_field(name), place = key_layout_find_name(&sink->request->key, name);

	if (id == FIELD_ARGS)
		id = place < 0 ? -1 : sink->request->key.fields[place].id;
	if (id < 0 || !sink_wants(sink, id) || !sink->fields[id].len)
		return value;
	value.text = sink->recorded[id].len ? sink->recorded[id] : sink->fields[id];
	value.type = number_parse(value.text, &value.number) ? VALUE_UNTYPED : VALUE_TEXT;
	return value;
}

void sink_init(struct sink *sink, const struct request *request, const char *path, size_t input)
{
	*sink = (struct sink){
		.request = request,
		.path = path,
		.input = input,
		.wanted = request_fields(request),
		.is_by_function = key_layout_find(&request->key, FIELD_FUNCTION) >= 0,
		.shortcuts = shortcuts_for(request),
		.querying = { look_up, sink },
	};
	sink->hist = profile_hist(&sink->profile, NULL, 0);
}

/* An object may be named by its path, and a function as its row is or without parameters. */
static bool is_named(struct sink *sink, const struct name_filter *filter)
{
	struct span value = sink->fields[filter->field];

	if (strlist_has(&filter->names, value))
		return true;
	if (filter->field == FIELD_DSO)
		return strlist_has(&filter->names, sink->dso_path);
	if (filter->field != FIELD_SYMBOL)
		return false;
	strbuf_reset(&sink->key);
	symbol_stable_name(&sink->key, value);
	return strlist_has(&filter->names, strbuf_span(&sink->key)) ||
	       strlist_has(&filter->names, symbol_bare_name(strbuf_span(&sink->key)));
}

/* Apart from matching, which skips the tests that cannot change its answer. */
static void note_queried(struct sink *sink)
{
	struct span name;

	for (size_t i = 0; (name = query_field(sink->request->query, i)).len; i++) {
		array_extend(&sink->profile.has_queried, i + 1);
		if (!sink->profile.has_queried.at[i])
			sink->profile.has_queried.at[i] = look_up(sink, name).type != VALUE_MISSING;
	}
}

bool sink_passes(struct sink *sink)
{
	if (sink->member && sink->request->query)
		note_queried(sink);
	if (sink->is_untimely)
		return false;
	array_for_each(filter, &sink->request->filters)
		if (!is_named(sink, filter))
			return false;
	return !sink->request->query || query_matches(sink->request->query, &sink->querying);
}

/* The record's category and name as an id, or NO_ID if the classes need more than those. */
static uint32_t name_for_classes(struct sink *sink)
{
	static const char *const fields[] = { "cat", "name" };

	if (!sink->shortcuts.classes_by_name)
		return NO_ID;
	strbuf_reset(&sink->key);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		struct query_value value = look_up(sink, span_of(fields[i]));

		if (value.type != VALUE_TEXT)
			return NO_ID;
		strbuf_add(&sink->key, value.text);
		strbuf_addch(&sink->key, '\0');
	}
	return dict_intern(&sink->judged_names, strbuf_span(&sink->key));
}

/* Each name is judged once. What cannot be named is judged in the space after them. */
static struct span nodes_of_record(struct sink *sink)
{
	const struct record_classes *classes = sink->request->classes;
	size_t nr_known = dict_size(&sink->judged_names), len = classes->list.nr;
	size_t id = MIN(name_for_classes(sink), nr_known);

	if (id == nr_known) {
		strbuf_truncate(&sink->nodes, id * len);
		classes_judge(classes, &sink->querying, &sink->nodes);
	}
	return (struct span){ sink->nodes.at + id * len, len };
}

/* A call belongs wholly to the window that its middle is in. */
static void classify(struct sink *sink)
{
	const struct record_classes *classes = sink->request->classes;

	sink->fields[FIELD_NODES] = nodes_of_record(sink);
	if (classes->interval <= 0)
		return;
	number middle = look_up(sink, span_of("ts")).number +
			floorl(look_up(sink, span_of("dur")).number / 2);

	strbuf_reset(&sink->window);
	number_format_exact(&sink->window, floorl(1000 * middle / classes->interval));
	sink->fields[FIELD_WINDOW] = strbuf_span(&sink->window);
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
	if (!sink_passes(sink))
		return NO_ID;
	if (sink->request->classes)
		classify(sink);
	return intern_key(sink);
}

void sink_add_value(struct sink *sink, size_t metric, uint32_t key, number value)
{
	accum_add(hist_entry(sink->hist, metric, key), value, sink->request->percentiles);
}

int check_stack_depth(size_t nr_frames, struct error *err)
{
	if (nr_frames > MOST_FRAMES)
		return error_set(err, "a stack is deeper than the limit of %d frames", MOST_FRAMES);
	return 0;
}

static struct span function_of(const struct frame *frame)
{
	return frame->function.len ? frame->function : frame->symbol;
}

static const struct frame *frame_at(const struct call_stack *stack, size_t level)
{
	return &stack->frames[stack->indexes ? stack->indexes[level] : level];
}

static struct span parent_at(const struct sink *sink, const struct call_stack *stack, size_t level)
{
	if (level + 1 == stack->depth)
		return span_of(NO_CALLER);
	const struct frame *caller = frame_at(stack, level + 1);

	return sink->is_by_function ? function_of(caller) : caller->symbol;
}

static void select_frame(struct sink *sink, const struct call_stack *stack, size_t level)
{
	const struct frame *frame = frame_at(stack, level);

	sink->dso_path = frame->dso;
	sink->fields[FIELD_DSO] = object_name(frame->dso);
	sink->fields[FIELD_SYMBOL] = frame->symbol;
	sink->fields[FIELD_SRCLINE] = frame->srcline;
	sink->fields[FIELD_SRCFILE] = frame->srcfile;
	sink->fields[FIELD_FUNCTION] = function_of(frame);
	sink->fields[FIELD_ADDRESS] = frame->address;
	sink->fields[FIELD_PARENT] = parent_at(sink, stack, level);
}

static uint32_t intern_frame(struct sink *sink, const struct call_stack *stack, size_t level)
{
	select_frame(sink, stack, level);

	uint32_t key = intern_key(sink);

	hist_mark_origin(sink->hist, key, frame_at(stack, level)->origin);
	return key;
}

static uint32_t key_of_frame(struct sink *sink, const struct call_stack *stack, size_t level)
{
	/* Each hist has its own ids for keys. */
	if (!stack->indexes || !sink->shortcuts.keys_by_frame || sink->profile.parts.nr > 1)
		return intern_frame(sink, stack, level);
	uint32_t index = stack->indexes[level];

	array_extend(&sink->frame_keys, (size_t)index + 1);
	if (!sink->frame_keys.at[index])
		sink->frame_keys.at[index] = intern_frame(sink, stack, level) + 1;
	return sink->frame_keys.at[index] - 1;
}

struct stack_place sink_place(struct sink *sink, struct call_stack stack)
{
	struct stack_place place = { NO_ID, NO_ID };

	if (sink->request->filters.nr || sink->request->query) {
		select_frame(sink, &stack, 0);
		if (!sink_passes(sink))
			return place;
	}
	if (!sink->request->stacks)
		return (struct stack_place){ key_of_frame(sink, &stack, 0), NO_ID };
	for (size_t level = stack.depth; level--;) {
		place.key = key_of_frame(sink, &stack, level);
		place.node = stacks_push(&sink->hist->stacks, place.node, place.key);
	}
	return place;
}

void sink_add_cost(struct sink *sink, size_t metric, struct stack_place place, struct cost cost)
{
	accum_add_weight(hist_entry(sink->hist, metric, place.key), cost.count, cost.weight);
	if (place.node != NO_ID)
		cost_add(hist_stack_cost(sink->hist, metric, place.node), cost);
}

void sink_add_stack(struct sink *sink, size_t metric, const struct frame *frames, size_t nr_frames,
		    struct cost cost)
{
	sink_add_cost(sink, metric,
		      sink_place(sink, (struct call_stack){ frames, NULL, nr_frames }), cost);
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
	struct trace_place *place = sink->place;
	struct shape_pool *shape_pool = sink->shape_pool;

	sink_release(sink);
	sink_init(sink, sink->request, sink->path, sink->input);
	sink->place = place;
	sink->shape_pool = shape_pool;
}

void sink_release(struct sink *sink)
{
	profile_release(&sink->profile);
	strbuf_release(&sink->key);
	strbuf_release(&sink->nodes);
	dict_release(&sink->judged_names);
	array_release(&sink->frame_keys);
	strbuf_release(&sink->window);
	query_record_release(&sink->querying);
}
