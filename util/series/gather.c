#include "util/series/gather.h"

#include "util/base/alloc.h"
#include "util/series/shift-table.h"
#include "util/series/shifts.h"

#include <math.h>

/* One metric of one run. */
struct digest {
	size_t point, era, metric;
	size_t nr;
	uint32_t *keys; /* of its era, until they are paired */
	double *values;
};

struct key_sum {
	double sum;
	size_t nr;
};

/* The sums over the runs of one point, by key. */
struct tally {
	struct key_sum *by_key;
	ARRAY(uint32_t) keys; /* that have one */
	double total;
	size_t nr_runs;
};

/* Pairing tells a renamed object from a new one by the sides that have it, so eras are its sides.
 */
static bool starts_an_era(struct gatherer *gatherer, const struct hist *run,
			  const struct key_layout *layout)
{
	int field = key_layout_find(layout, FIELD_DSO);
	bool starts = !gatherer->eras.nr;

	for (uint32_t key = 0; field >= 0 && key < dict_size(&run->keys); key++)
		starts |= dict_add(&gatherer->objects,
				   hist_key_field(dict_key(&run->keys, key), (size_t)field));
	return starts;
}

void gatherer_add_run(struct gatherer *gatherer, size_t point, const struct hist *run,
		      const struct key_layout *layout)
{
	if (starts_an_era(gatherer, run, layout))
		array_extend(&gatherer->eras, gatherer->eras.nr + 1);

	struct hist *era = &array_last(&gatherer->eras);

	hist_merge(era, run);
	array_for_each(series, &run->series) {
		struct digest digest = {
			point,
			gatherer->eras.nr - 1,
			hist_add_metric(&gatherer->metrics, &series->metric),
			.keys = must_calloc(series->by_key.nr, sizeof(*digest.keys)),
			.values = must_calloc(series->by_key.nr, sizeof(*digest.values)),
		};

		for (uint32_t key = 0; key < series->by_key.nr; key++) {
			const struct accum *entry = &series->by_key.at[key];

			if (!entry->count)
				continue;
			digest.keys[digest.nr] = dict_find(&era->keys, dict_key(&run->keys, key));
			digest.values[digest.nr++] =
				(double)(series->metric.kind == METRIC_LEVEL
						 ? accum_sum(entry) / entry->count
						 : accum_sum(entry));
		}
		array_push(&gatherer->digests, digest);
	}
}

static void pair_eras(struct gatherer *gatherer, const struct pairing_options *options,
		      struct comparison *comparison, const side_list *points)
{
	side_list sides = { 0 };
	struct store store = { 0 };
	key_map_list maps = { 0 };

	array_for_each(era, &gatherer->eras)
		side_add_run(array_add(&sides), store_take(&store, era), NULL);
	array_for_each(digest, &gatherer->digests)
		if (digest->era < sides.nr && !sides.at[digest->era].label)
			sides.at[digest->era].label = must_strdup(points->at[digest->point].label);
	pair_keys(&comparison->keys, &maps, &sides, options, &comparison->warnings);
	array_for_each(digest, &gatherer->digests)
		for (size_t i = 0; i < digest->nr; i++)
			digest->keys[i] = maps.at[digest->era].at[digest->keys[i]].paired;
	key_map_list_release(&maps);
	side_list_release(&sides);
	store_release(&store);
}

/* Sums the point whose digests start at `next`, and returns where those of the next one do. */
static size_t tally_point(struct tally *tally, const struct gatherer *gatherer, size_t next,
			  size_t metric)
{
	size_t point = gatherer->digests.at[next].point;

	array_for_each(key, &tally->keys)
		tally->by_key[*key] = (struct key_sum){ 0 };
	tally->keys.nr = tally->nr_runs = 0;
	tally->total = 0;
	for (; next < gatherer->digests.nr && gatherer->digests.at[next].point == point; next++) {
		const struct digest *digest = &gatherer->digests.at[next];

		if (digest->metric != metric)
			continue;
		tally->nr_runs++;
		for (size_t i = 0; i < digest->nr; i++) {
			struct key_sum *sum = &tally->by_key[digest->keys[i]];

			if (!sum->nr++)
				array_push(&tally->keys, digest->keys[i]);
			sum->sum += digest->values[i];
			tally->total += digest->values[i];
		}
	}
	return next;
}

static void add_track(struct history *history, const char *const *key)
{
	double *values = must_calloc(history_length(history), sizeof(*values));

	for (size_t i = 0; i < history_length(history); i++)
		values[i] = NAN;
	array_push(&history->tracks, (struct track){ key, values });
}

/* Levels do not add up, so their total is the geometric mean of those that every point has. */
static void average_levels(struct history *history)
{
	double *total = array_last(&history->tracks).values, count = 0;
	size_t nr = history_length(history);

	memset(total, 0, nr * sizeof(*total));
	array_for_each(track, &history->tracks) {
		bool is_everywhere = track->key;

		for (size_t i = 0; i < nr; i++)
			is_everywhere &= track->values[i] > 0;
		for (size_t i = 0; i < nr && is_everywhere; i++)
			total[i] += log(track->values[i]);
		count += is_everywhere;
	}
	for (size_t i = 0; i < nr; i++)
		total[i] = count ? exp(total[i] / count) : NAN;
}

/* Only a key that is large at some point gets a track, which takes a first pass to find out. */
static void add_tracks(struct history *history, const struct gatherer *gatherer, size_t metric,
		       const struct key_set *keys, const struct comparison_options *options)
{
	bool is_level = history->metric.kind == METRIC_LEVEL;
	bool *is_large = must_calloc(keys->keys.nr, sizeof(*is_large));
	ARRAY(uint32_t) tracked = { 0 };
	struct tally tally = { 0 };

	tally.by_key = must_calloc(keys->keys.nr, sizeof(*tally.by_key));
	for (size_t next = 0; next < gatherer->digests.nr;) {
		next = tally_point(&tally, gatherer, next, metric);
		array_for_each(key, &tally.keys)
			is_large[*key] |=
				is_level ||
				tally.by_key[*key].sum >= options->rules.min_share * tally.total;
	}
	for (uint32_t key = 0; key < keys->keys.nr; key++) {
		if (!is_large[key])
			continue;
		array_push(&tracked, key);
		add_track(history, keys->keys.at[key].values);
	}
	add_track(history, NULL);
	for (size_t next = 0; next < gatherer->digests.nr;) {
		size_t point = gatherer->digests.at[next].point;
		double work = (double)history->chronology->points.at[point].work;

		work = work > 0 ? work : 1;
		next = tally_point(&tally, gatherer, next, metric);
		for (size_t i = 0; i <= tracked.nr; i++) {
			struct key_sum own = i < tracked.nr ? tally.by_key[tracked.at[i]]
							    : (struct key_sum){ tally.total };
			size_t nr = is_level ? own.nr : tally.nr_runs;

			history->tracks.at[i].values[point] =
				nr ? own.sum / (double)nr / work : NAN;
		}
	}
	if (is_level)
		average_levels(history);
	free(tally.by_key);
	array_release(&tally.keys);
	array_release(&tracked);
	free(is_large);
}

static void warn_of_missing_points(const struct history *history, const struct gatherer *gatherer,
				   size_t metric, strlist *warnings)
{
	size_t nr_having = 0, last = SIZE_MAX, nr = history_length(history);

	array_for_each(digest, &gatherer->digests) {
		if (digest->metric != metric)
			continue;
		nr_having += digest->point != last;
		last = digest->point;
	}
	if (nr_having < nr && history->metric.prominence <= METRIC_PRIMARY)
		strlist_addf(warnings, "only %zu of the %zu points have %s", nr_having, nr,
			     history->metric.name);
}

void gatherer_finish(struct gatherer *gatherer, const struct comparison_options *options,
		     struct comparison *comparison, struct chronology *chronology)
{
	array_push(&comparison->sides,
		   (struct side){ must_strdup("Before"), .named = true, .nr_runs = 1 });
	array_push(&comparison->sides,
		   (struct side){ must_strdup("After"), .named = true, .nr_runs = 1 });
	comparison->rules = options->rules;
	chronology->keys.layout = comparison->keys.layout;
	chronology_name_points(chronology);
	pair_eras(gatherer, &options->pairing, comparison, &chronology->points);
	for (size_t i = 0; i < gatherer->metrics.series.nr; i++) {
		const struct metric *metric = &gatherer->metrics.series.at[i].metric;

		if (metric->prominence == METRIC_AUXILIARY)
			continue;
		struct history *history = arena_alloc(&chronology->storage, sizeof(*history));

		*history =
			(struct history){ chronology, metric_copy(metric, &chronology->storage) };
		array_push(&chronology->histories, history);
		warn_of_missing_points(history, gatherer, i, &comparison->warnings);
		add_tracks(history, gatherer, i, &comparison->keys, options);
		history_find_shifts(history, &options->rules);
		comparison_add_history(comparison, &chronology->keys, history);
	}
}

void gatherer_release(struct gatherer *gatherer)
{
	array_for_each(digest, &gatherer->digests) {
		free(digest->keys);
		free(digest->values);
	}
	array_for_each(era, &gatherer->eras)
		hist_release(era);
	array_release(&gatherer->digests);
	array_release(&gatherer->eras);
	dict_release(&gatherer->objects);
	hist_release(&gatherer->metrics);
}
