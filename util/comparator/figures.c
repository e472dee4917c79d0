#include "util/comparator/figures.h"

#include <math.h>
#include <stdio.h>

#define NS_PER_SECOND 1e9

#define FIGURE_METRIC(its_unit, its_direction)                              \
	{                                                                   \
		.name = "figure", .unit = (its_unit), .kind = METRIC_LEVEL, \
		.direction = (its_direction), .records = RECORD_CALL        \
	}

static const struct metric calls_metric = FIGURE_METRIC("count", LOWER_IS_BETTER);
static const struct metric time_metric = FIGURE_METRIC("ns", LOWER_IS_BETTER);
static const struct metric size_metric = FIGURE_METRIC("bytes", NO_DIRECTION);
static const struct metric speed_metric = FIGURE_METRIC("bytes/s", HIGHER_IS_BETTER);
static const struct metric failures_metric = { .name = METRIC_ERRORS, .unit = "count" };
static const struct metric run_count_metric = FIGURE_METRIC("count", NO_DIRECTION);
static const struct metric run_time_metric = FIGURE_METRIC("ns", NO_DIRECTION);

/* The calls of some entries on one side, pooled over its runs. */
struct calls {
	struct accum time, size;
	number transfer_time; /* of the entries that moved bytes */
	number failures;
};

static void add_entry(struct calls *calls, const struct row *entry, size_t side)
{
	const struct row *size = row_in_metric(entry, METRIC_BYTES),
			 *failed = row_in_metric(entry, METRIC_ERRORS);
	const struct accum *time = row_pooled(entry, side, SCOPE_SELF);

	accum_merge(&calls->time, time);
	if (size && row_measure(size, side, SCOPE_SELF)) {
		accum_merge(&calls->size, row_pooled(size, side, SCOPE_SELF));
		calls->transfer_time += accum_sum(time);
	}
	if (failed)
		calls->failures += accum_sum(row_pooled(failed, side, SCOPE_SELF));
}

static void calls_release(struct calls *calls)
{
	accum_release(&calls->time);
	accum_release(&calls->size);
}

static number bandwidth_of(const struct calls *calls)
{
	return calls->transfer_time > 0
		       ? (double)(accum_sum(&calls->size) * NS_PER_SECOND / calls->transfer_time)
		       : NAN;
}

/* A sum over all runs of a side, as the report gives it: for one run and one unit of work. */
static number per_run(const struct figure_source *source, const char *metric, size_t side,
		      number sum)
{
	const struct table *table = comparison_find_table(source->detailed, metric);

	if (!table || !table->sides[side].nr_runs)
		return NAN;
	return sum / (table->sides[side].nr_runs * table->sides[side].divisor);
}

struct row *tree_new_row(struct comparator *tree, const char *label, enum row_role role)
{
	struct key_set *keys = &tree->keys;
	uint32_t id = dict_intern(&keys->strings, span_of(label));

	if (id == keys->keys.nr) {
		const char **values = arena_alloc(&keys->storage, sizeof(*values));

		values[0] = dict_key(&keys->strings, id).at;
		array_push(&keys->keys, (struct key){ .values = values });
	}
	struct row *row = table_new_row(tree->table, id, role);

	row_links(row)->metric = &time_metric;
	row_state(row);
	return row;
}

/* `spread` gives a mean its deviation, its Cohen's d and its plot. */
static void set_value(struct row *row, size_t side, number value, const struct accum *spread)
{
	struct accum *pooled = row_pool(row, side);

	row_state(row)[side] = value;
	if (spread)
		accum_merge(pooled, spread);
	else if (!isnan(value))
		accum_add_weight(pooled, 1, value);
}

/* Adds one side's values to a list of figures. The first side makes the rows. */
struct filler {
	struct comparator *tree;
	row_list *figures;
	size_t side, next;
	const struct accum *no_calls; /* if the side has none, so that its zeros are absences */
};

static void put(struct filler *filler, const char *name, const struct metric *metric, number value,
		const struct accum *spread)
{
	if (filler->next == filler->figures->nr) {
		array_push(filler->figures, tree_new_row(filler->tree, name, ROW_PART));
		row_links(array_last(filler->figures))->metric = metric;
	}
	set_value(filler->figures->at[filler->next++], filler->side, value,
		  spread ? spread : filler->no_calls);
}

static void put_distribution(struct filler *filler, const char *prefix, const struct metric *metric,
			     number total, const struct accum *calls,
			     const struct node_settings *settings)
{
	char name[64];

	snprintf(name, sizeof(name), "%s_total", prefix);
	put(filler, name, metric, total, NULL);
	snprintf(name, sizeof(name), "%s_mean", prefix);
	put(filler, name, metric, accum_mean(calls), calls);
	for (size_t i = 0; i < settings->nr_percentiles; i++) {
		snprintf(name, sizeof(name), "%s_p%.10g", prefix, 100 * settings->percentiles[i]);
		put(filler, name, metric, accum_quantile(calls, settings->percentiles[i]), NULL);
	}
}

enum peak {
	PEAK_COUNT,
	PEAK_DURATION,
	PEAK_SIZE,
	PEAK_BANDWIDTH,
	NR_PEAKS,
};

/* The calls of one process in one window. */
struct window_part {
	uint32_t window;
	struct calls calls;
};

struct window_maxima {
	double of[NR_PEAKS];
};

/* Gathers, over the windows, each window's maximum across processes. */
static void find_peaks(const struct figure_source *source, const row_list *entries, size_t side,
		       struct accum peaks[NR_PEAKS])
{
	const struct key_layout *layout = &source->detailed->keys.layout;
	const int places[] = { key_layout_find(layout, FIELD_WINDOW),
			       key_layout_find(layout, FIELD_HOST),
			       key_layout_find(layout, FIELD_PID) };
	struct dict windows = { 0 }, part_ids = { 0 };
	ARRAY(struct window_part) parts = { 0 };
	ARRAY(struct window_maxima) maxima = { 0 };

	array_for_each(entry, entries) {
		const char *names[] = { (*entry)->key[places[0]], (*entry)->key[places[1]],
					(*entry)->key[places[2]] };

		if (!row_measure(*entry, side, SCOPE_SELF))
			continue;
		uint32_t id = dict_intern(&part_ids, BYTES_OF(names));

		array_extend(&parts, (size_t)id + 1);
		parts.at[id].window = dict_intern(&windows, span_of(names[0]));
		add_entry(&parts.at[id].calls, *entry, side);
	}
	array_for_each(part, &parts) {
		const number own[] = { part->calls.time.count, accum_mean(&part->calls.time),
				       accum_mean(&part->calls.size), bandwidth_of(&part->calls) };

		while (maxima.nr <= part->window)
			array_push(&maxima, (struct window_maxima){ { NAN, NAN, NAN, NAN } });
		for (enum peak peak = 0; peak < NR_PEAKS; peak++)
			maxima.at[part->window].of[peak] =
				fmax(maxima.at[part->window].of[peak], (double)own[peak]);
		calls_release(&part->calls);
	}
	array_for_each(window, &maxima)
		for (enum peak peak = 0; peak < NR_PEAKS; peak++)
			if (!isnan(window->of[peak]))
				accum_add(&peaks[peak], window->of[peak], false);
	array_release(&parts);
	array_release(&maxima);
	dict_release(&windows);
	dict_release(&part_ids);
}

static void put_peaks(struct filler *filler, const struct figure_source *source,
		      enum figure_group wanted, const row_list *entries)
{
	static const struct {
		const char *name;
		const struct metric *metric;
		enum figure_group group;
	} figures[NR_PEAKS] = {
		[PEAK_COUNT] = { "count_peak", &calls_metric, FIGURES_COUNT },
		[PEAK_DURATION] = { "dur_peak", &time_metric, FIGURES_DURATION },
		[PEAK_SIZE] = { "size_peak", &size_metric, FIGURES_SIZE },
		[PEAK_BANDWIDTH] = { "bandwidth_peak", &speed_metric, FIGURES_BANDWIDTH },
	};
	struct accum peaks[NR_PEAKS] = { 0 };

	find_peaks(source, entries, filler->side, peaks);
	for (enum peak peak = 0; peak < NR_PEAKS; peak++) {
		if (wanted & figures[peak].group)
			put(filler, figures[peak].name, figures[peak].metric,
			    accum_mean(&peaks[peak]), &peaks[peak]);
		accum_release(&peaks[peak]);
	}
}

void add_group_figures(const struct figure_source *source, struct group *group,
		       const struct node_settings *settings, const row_list *entries)
{
	enum figure_group wanted = settings->figures;
	struct row *failures = tree_new_row(source->tree, METRIC_ERRORS, ROW_PART);

	row_links(failures)->metric = &failures_metric;
	if (entries->nr)
		array_push(&row_links(group->row)->twins, failures);

	for (size_t side = 0; side < source->detailed->sides.nr; side++) {
		struct filler filler = { source->tree, &group->figures, side };
		struct calls calls = { 0 };

		array_for_each(entry, entries)
			add_entry(&calls, *entry, side);
		number time = per_run(source, METRIC_DURATION, side, accum_sum(&calls.time));

		filler.no_calls = calls.time.count ? NULL : &calls.time;
		if (entries->nr)
			set_value(group->row, side, time, filler.no_calls);
		set_value(failures, side, calls.failures, NULL);
		if (wanted & FIGURES_COUNT) {
			put(&filler, "count", &calls_metric,
			    per_run(source, METRIC_DURATION, side, calls.time.count), NULL);
			put(&filler, "errors", &calls_metric,
			    per_run(source, METRIC_ERRORS, side, calls.failures), NULL);
		}
		if (wanted & FIGURES_DURATION)
			put_distribution(&filler, "dur", &time_metric, time, &calls.time, settings);
		if (wanted & FIGURES_SIZE)
			put_distribution(
				&filler, "size", &size_metric,
				per_run(source, METRIC_BYTES, side, accum_sum(&calls.size)),
				&calls.size, settings);
		if (wanted & FIGURES_TRANSFER_SIZE)
			put(&filler, "transfer_size", &size_metric, accum_mean(&calls.size), NULL);
		if (wanted & FIGURES_BANDWIDTH)
			put(&filler, "bandwidth", &speed_metric, bandwidth_of(&calls), NULL);
		if (source->plan->classes.interval > 0)
			put_peaks(&filler, source, wanted, entries);
		calls_release(&calls);
	}
	array_for_each(figure, &group->figures)
		array_push(&group->judged, *figure);
	array_push(&group->judged, group->row);
}

/* Every run has a process, so a side without one, as from --split, has no facts at all. */
static number count_of(const struct side *side, enum fact_id id)
{
	return facts_known(&side->facts, FACT_PROCESS) ? (number)facts_count(&side->facts, id)
						       : NAN;
}

void add_run_figures(const struct figure_source *source, const row_list *entries)
{
	int cat = key_layout_find(&source->detailed->keys.layout, FIELD_CAT);

	for (size_t side = 0; side < source->detailed->sides.nr; side++) {
		const struct side *own = &source->detailed->sides.at[side];
		struct filler filler = { source->tree, &source->tree->run_figures, side };
		struct calls calls = { 0 };

		array_for_each(entry, entries)
			if (is_io_category(span_of((*entry)->key[cat])))
				add_entry(&calls, *entry, side);
		put(&filler, "unique_files", &run_count_metric, count_of(own, FACT_FILE), NULL);
		put(&filler, "proc_files", &run_count_metric, count_of(own, FACT_PROCESS_FILE),
		    NULL);
		put(&filler, "processes", &run_count_metric, count_of(own, FACT_PROCESS), NULL);
		put(&filler, "threads", &run_count_metric, count_of(own, FACT_THREAD), NULL);
		put(&filler, "time_pipeline", &run_time_metric, side_wall_time(own), NULL);
		put(&filler, "time_io", &run_time_metric,
		    per_run(source, METRIC_DURATION, side, accum_sum(&calls.time)), NULL);
		put(&filler, "total_bytes", &size_metric,
		    calls.size.count ? per_run(source, METRIC_BYTES, side, accum_sum(&calls.size))
				     : 0,
		    NULL);
		calls_release(&calls);
	}
}
