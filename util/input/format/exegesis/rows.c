#include "util/input/format/exegesis/rows.h"

#include "util/input/format/exegesis/clusters.h"
#include "util/input/formats.h"
#include "util/stats/dbscan.h"

#include <math.h>

/* Each run of a cluster holds a copy of its label. */
#define MOST_LISTED_OPCODES 100

/* The groups are these, then the clusters. */
enum {
	GROUP_NOISE,
	GROUP_NEW,
	FIRST_CLUSTER,
};

struct listing {
	struct dict opcodes;
	struct strbuf label;
};

/* A query judges the whole group's label, and the row names only what the query kept. */
struct group {
	struct listing whole, kept;
};

struct points_of_input {
	struct input *input;
	size_t index;
	const struct points *points;
};

struct grouping {
	const struct request *request;
	ARRAY(struct points_of_input) inputs;
	struct clusters clusters;
	ARRAY(struct group) groups; /* none unless clusters are wanted */
};

/* One input's rows in the making. */
struct rows {
	struct sink sink;
	struct strbuf name;
	struct dict modes;
	struct dict ids;	 /* of a row within a mode */
	ARRAY(size_t) nr_points; /* by id */
	ARRAY(struct hist *) runs;
};

static bool key_has(const struct request *request, int field)
{
	return key_layout_find(&request->key, field) >= 0;
}

/* In a comparison an opcode's stray points follow the rest, as they must on the other sides. */
static struct group *group_of(const struct grouping *grouping, const struct point *point)
{
	const struct points *baseline = grouping->inputs.at[0].points;
	const struct clusters *clusters = &grouping->clusters;
	uint32_t identity = points_find_identity(baseline, point);

	if (identity == NO_ID)
		return &grouping->groups.at[GROUP_NEW];
	size_t cluster = grouping->inputs.nr == 1 ? clusters->of_point.at[point - baseline->list.at]
						  : clusters->of_identity.at[identity];

	return &grouping->groups
			.at[cluster == DBSCAN_NOISE ? GROUP_NOISE : FIRST_CLUSTER + cluster];
}

static int compare_spans(const void *a, const void *b, void *unused)
{
	(void)unused;
	return strcmp(((const struct span *)a)->at, ((const struct span *)b)->at);
}

static void list_opcodes(struct listing *listing)
{
	typeof(listing->opcodes.keys) opcodes = listing->opcodes.keys;

	array_duplicate(&opcodes);
	array_sort(&opcodes, compare_spans, NULL);
	for (size_t i = 0; i < MIN(opcodes.nr, MOST_LISTED_OPCODES); i++)
		strbuf_addf(&listing->label, "%s%s", i ? ", " : ": ", opcodes.at[i].at);
	if (opcodes.nr > MOST_LISTED_OPCODES)
		strbuf_addf(&listing->label, " and %zu more", opcodes.nr - MOST_LISTED_OPCODES);
	array_release(&opcodes);
}

static void label_group(struct grouping *grouping, size_t index, struct listing *listing)
{
	if (index < FIRST_CLUSTER)
		strbuf_addstr(&listing->label,
			      index == GROUP_NOISE ? "noise" : "not in the baseline");
	else
		strbuf_addf(&listing->label, "%zu%s", index - FIRST_CLUSTER,
			    grouping->clusters.unstable.at[index - FIRST_CLUSTER] ? " (unstable)"
										  : "");
	if (!key_has(grouping->request, FIELD_NAME))
		list_opcodes(listing);
}

/* Each mode has its own metrics, and the name holds the config, so `name` alone matches points. */
static void set_fields(struct rows *rows, const struct point *point)
{
	struct span *fields = rows->sink.fields;

	strbuf_reset(&rows->name);
	strbuf_addstr(&rows->name, point->opcode);
	if (*point->config && !key_has(rows->sink.request, FIELD_CONFIG))
		strbuf_addf(&rows->name, " [%s]", point->config);
	fields[FIELD_NAME] = strbuf_span(&rows->name);
	fields[FIELD_MODE] = span_of(point->mode);
	fields[FIELD_CONFIG] = span_of(point->config);
}

static void select_point(struct rows *rows, const struct grouping *grouping,
			 const struct point *point)
{
	set_fields(rows, point);
	if (!grouping->groups.nr)
		return;
	const struct group *group = group_of(grouping, point);

	rows->sink.recorded[FIELD_CLUSTER] = strbuf_span(&group->whole.label);
	rows->sink.fields[FIELD_CLUSTER] =
		strbuf_span(group->kept.label.len ? &group->kept.label : &group->whole.label);
}

static void list_kept(struct grouping *grouping, const struct points_of_input *own)
{
	struct rows rows = { 0 };

	sink_init(&rows.sink, grouping->request, own->input->path, own->index);
	array_for_each(point, &own->points->list) {
		select_point(&rows, grouping, point);
		if (sink_passes(&rows.sink))
			dict_intern(&group_of(grouping, point)->kept.opcodes,
				    span_of(point->opcode));
	}
	sink_release(&rows.sink);
	strbuf_release(&rows.name);
}

static int find_groups(struct grouping *grouping, struct error *err)
{
	const struct points_of_input *baseline = &grouping->inputs.at[0];

	if (clusters_find(&grouping->clusters, baseline->points, &grouping->request->clustering,
			  err) < 0)
		return error_prefix(err, "cannot cluster '%s'", baseline->input->path);
	array_extend(&grouping->groups, FIRST_CLUSTER + grouping->clusters.unstable.nr);
	array_for_each(input, &grouping->inputs)
		array_for_each(point, &input->points->list)
			dict_intern(&group_of(grouping, point)->whole.opcodes,
				    span_of(point->opcode));
	for (size_t i = 0; i < grouping->groups.nr; i++)
		label_group(grouping, i, &grouping->groups.at[i].whole);
	array_for_each(input, &grouping->inputs)
		list_kept(grouping, input);
	for (size_t i = 0; i < grouping->groups.nr; i++)
		label_group(grouping, i, &grouping->groups.at[i].kept);
	return 0;
}

/* The first run in which a row has no point of this mode yet. `key` is the row's in run 0. */
static struct hist *next_run(struct rows *rows, const char *mode, uint32_t key)
{
	uint32_t row[] = { dict_intern(&rows->modes, span_of(mode)), key };
	uint32_t id = dict_intern(&rows->ids, BYTES_OF(row));

	array_extend(&rows->nr_points, (size_t)id + 1);
	size_t run = rows->nr_points.at[id]++;

	if (run == rows->runs.nr)
		array_push(&rows->runs, profile_hist(&rows->sink.profile, NULL, run));
	return rows->runs.at[run];
}

/* A run that lacks a mode's points has still recorded that mode. */
static void describe_run(struct hist *run, const struct points *points, const struct facts *facts)
{
	array_for_each(metric, &points->metrics)
		hist_add_metric(run, metric);
	facts_merge(&run->facts, facts);
}

static void add_point(struct rows *rows, const struct points *points, const struct point *point)
{
	struct sink *sink = &rows->sink;

	sink->hist = rows->runs.at[0];
	uint32_t key = sink_key(sink);

	if (key == NO_ID)
		return;
	sink->hist = next_run(rows, point->mode, key);
	key = sink_key(sink);
	for (size_t i = 0; i < points->metrics.nr; i++) {
		number value = point_value(point, i);

		if (!isnan(value))
			sink_add_value(sink, hist_add_metric(sink->hist, &points->metrics.at[i]),
				       key, value);
	}
}

/* The points stay, since those of the baseline group the later inputs too. */
static void make_rows(const struct grouping *grouping, const struct points_of_input *own)
{
	struct profile *profile = &own->input->profile;
	const struct hist *read = profile_hist(profile, NULL, 0); /* it has only facts */
	struct rows rows = { 0 };

	sink_init(&rows.sink, grouping->request, own->input->path, own->index);
	array_push(&rows.runs, rows.sink.hist);
	array_for_each(point, &own->points->list) {
		select_point(&rows, grouping, point);
		add_point(&rows, own->points, point);
	}
	array_for_each(part, &rows.sink.profile.parts)
		describe_run(&(*part)->hist, own->points, &read->facts);
	profile_remove(profile, read);
	profile_absorb(profile, &rows.sink.profile);
	sink_release(&rows.sink);
	strbuf_release(&rows.name);
	dict_release(&rows.modes);
	dict_release(&rows.ids);
	array_release(&rows.nr_points);
	array_release(&rows.runs);
}

static void listing_release(struct listing *listing)
{
	dict_release(&listing->opcodes);
	strbuf_release(&listing->label);
}

int exegesis_finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		    struct error *err)
{
	struct grouping grouping = { .request = request };
	int ret = 0;

	for (size_t i = 0; i < nr_inputs; i++)
		if (inputs[i].reader == &reader_exegesis)
			array_push(&grouping.inputs,
				   (struct points_of_input){ &inputs[i], i,
							     points_of(&inputs[i].profile) });
	if (grouping.inputs.nr && (request_fields(request) & FIELD_BIT(FIELD_CLUSTER)))
		ret = find_groups(&grouping, err);
	for (size_t i = 0; i < grouping.inputs.nr && ret == 0; i++)
		make_rows(&grouping, &grouping.inputs.at[i]);
	array_for_each(own, &grouping.inputs)
		profile_drop_draft(&own->input->profile);
	array_for_each(group, &grouping.groups) {
		listing_release(&group->whole);
		listing_release(&group->kept);
	}
	array_release(&grouping.groups);
	array_release(&grouping.inputs);
	clusters_release(&grouping.clusters);
	return ret;
}
