#include "util/input/format/summary/restore.h"

#include "util/base/alloc.h"
#include "util/input/format/perf/sampled.h"

struct restorer {
	struct sink *sink;
	const struct summary_header *header;
	const struct hist *from;
	struct span key;    /* that is being judged */
	bool *passes;	    /* by key of `from` */
	uint32_t *node_map; /* by node of `from` */
};

int summary_queried_place(const struct summary_header *header, struct span name)
{
	int id = queried_field(name);

	return id == FIELD_ARGS ? key_layout_find_name(&header->key, name)
				: key_layout_find(&header->key, id);
}

/* What a trace shows a query beyond the report's own key, with the types that the text implies. */
static struct query_value look_up_member(void *record, struct span name)
{
	const struct restorer *restorer = record;
	int place = key_layout_find_name(&restorer->header->key, name), id = field_named(name);
	struct span text = { 0 };

	if (place >= 0 && (id == FIELD_ARGS || id == FIELD_NAME || id == FIELD_CAT))
		text = hist_key_field(restorer->key, (size_t)place);
	return text.len ? query_value_of_text(text) : (struct query_value){ VALUE_MISSING };
}

static void judge_keys(struct restorer *restorer)
{
	const struct key_layout *kept = &restorer->header->key;
	struct sink *sink = restorer->sink;

	sink->member = restorer->header->origin->is_trace ? look_up_member : NULL;
	sink->record = restorer;
	for (uint32_t key = 0; key < dict_size(&restorer->from->keys); key++) {
		restorer->key = dict_key(&restorer->from->keys, key);
		for (size_t i = 0; i < kept->nr; i++)
			if (kept->fields[i].id < FIELD_ARGS)
				sink->fields[kept->fields[i].id] = hist_key_field(restorer->key, i);
		restorer->passes[key] = sink_passes(sink);
	}
	sink->member = NULL;
	sink->record = NULL;
}

/* The sink's id for the fields of a kept key that the request asks for. */
static uint32_t shorten_key(const struct restorer *restorer, uint32_t key)
{
	const struct hist *from = restorer->from;
	struct sink *sink = restorer->sink;
	const struct key_layout *wanted = &sink->request->key;

	strbuf_reset(&sink->key);
	for (size_t i = 0; i < wanted->nr; i++) {
		int place = key_layout_find_name(&restorer->header->key,
						 span_of(wanted->fields[i].name));

		strbuf_add(&sink->key, hist_key_field(dict_key(&from->keys, key), (size_t)place));
		strbuf_addch(&sink->key, '\0');
	}
	uint32_t id = dict_intern(&sink->hist->keys, strbuf_span(&sink->key));

	if (key < from->origins.nr)
		hist_mark_origin(sink->hist, id, from->origins.at[key]);
	return id;
}

/* Filters judge each span of a trace, but a sample by its innermost frame. The caller frees. */
static bool *find_frames(const struct restorer *restorer)
{
	const struct stacks *stacks = &restorer->from->stacks;
	bool *is_frame = must_calloc(stacks_size(stacks), sizeof(*is_frame));

	if (restorer->header->origin->is_trace) {
		for (uint32_t id = 0; id < stacks_size(stacks); id++)
			is_frame[id] = restorer->passes[stacks_node(stacks, id).key];
		return is_frame;
	}
	array_for_each(series, &restorer->from->series)
		for (uint32_t id = 0; id < series->by_stack.nr; id++)
			is_frame[id] |= restorer->passes[stacks_node(stacks, id).key] &&
					series_cost(series, id);
	for (uint32_t id = stacks_size(stacks); id--;)
		if (is_frame[id] && stacks_node(stacks, id).parent != NO_ID)
			is_frame[stacks_node(stacks, id).parent] = true;
	return is_frame;
}

static void restore_stacks(struct restorer *restorer)
{
	const struct stacks *stacks = &restorer->from->stacks;
	bool *is_frame = find_frames(restorer);

	for (uint32_t id = 0; id < stacks_size(stacks); id++) {
		struct stack_node node = stacks_node(stacks, id);
		uint32_t mapped = node.parent == NO_ID ? NO_ID : restorer->node_map[node.parent];

		if (is_frame[id])
			mapped = stacks_push(&restorer->sink->hist->stacks, mapped,
					     shorten_key(restorer, node.key));
		restorer->node_map[id] = mapped;
	}
	free(is_frame);
}

static void restore_series(const struct restorer *restorer, const struct series *series)
{
	struct hist *hist = restorer->sink->hist;
	size_t metric = series->metric.records == RECORD_SAMPLE
				? sampled_restore_metric(restorer->sink, &series->metric)
				: hist_add_metric(hist, &series->metric);

	for (uint32_t key = 0; key < series->by_key.nr; key++) {
		const struct accum *accum = &series->by_key.at[key];

		if (!accum->count && accum_sum(accum) == 0)
			continue;
		uint32_t id = restorer->passes[key] ? shorten_key(restorer, key) : NO_ID;

		accum_merge(hist_entry(hist, metric, id), accum);
	}
	for (uint32_t id = 0; restorer->sink->request->stacks && id < series->by_stack.nr; id++) {
		const struct cost *cost = series_cost(series, id);
		uint32_t node = restorer->node_map[id];

		if (!cost)
			continue;
		if (restorer->passes[stacks_node(&restorer->from->stacks, id).key])
			cost_add(hist_stack_cost(hist, metric, node), *cost);
		else if (restorer->header->origin->is_trace && node != NO_ID)
			hist_stack_cost(hist, metric, node)->hidden += (double)cost->weight;
	}
}

static void restore_remarks(struct sink *sink, struct profile *kept)
{
	array_for_each(warning, &kept->warnings) {
		if (!strlist_has(&kept->stack_warnings, span_of(*warning)))
			profile_warn(&sink->profile, *warning);
		else if (sink->request->stacks || sink_wants(sink, FIELD_PARENT))
			profile_warn_of_stacks(&sink->profile, *warning);
	}
	sink->profile.damage = kept->damage;
	kept->damage = (struct damage){ 0 };
}

/* A trace has some metrics only on request, and so has its summary. */
static bool is_requested(const struct metric *metric, const struct request *request)
{
	if (!strcmp(metric->name, METRIC_GPU))
		return request->gpu;
	return request->nesting || strcmp(metric->name, METRIC_SELF) != 0;
}

/* It is of all calls and kernels, and cannot be narrowed. */
static void restore_activity(struct sink *sink, const struct activity *kept)
{
	if (sink->request->query || sink->request->filters.nr)
		return;
	if (sink->request->job_io)
		activity_merge(&sink->hist->activity, kept);
	else
		gpu_times_merge(&sink->hist->activity.gpu, &kept->gpu);
}

void summary_restore(struct sink *sink, const struct summary_header *header, struct profile *kept)
{
	const struct hist *from = profile_hist(kept, NULL, 0);
	struct restorer restorer = {
		.sink = sink,
		.header = header,
		.from = from,
		.passes = must_calloc(dict_size(&from->keys), sizeof(bool)),
		.node_map = must_calloc(stacks_size(&from->stacks), sizeof(uint32_t)),
	};

	judge_keys(&restorer);
	if (sink->request->stacks)
		restore_stacks(&restorer);
	array_for_each(series, &from->series)
		if (!header->origin->is_trace || is_requested(&series->metric, sink->request))
			restore_series(&restorer, series);
	array_for_each(object, &from->objects)
		hist_add_object(sink->hist, object);
	restore_activity(sink, &from->activity);
	facts_merge(&sink->hist->facts, &from->facts);
	if (from->time.known)
		hist_cover_time(sink->hist, from->time.start, from->time.end);
	restore_remarks(sink, kept);
	free(restorer.passes);
	free(restorer.node_map);
}
