#include "util/hist/side.h"

#include "util/base/alloc.h"

#include <math.h>

static void add_activity(struct side *side, const struct activity *activity)
{
	number figures[NR_ACTIVITY_FIGURES];

	activity_measure(activity, figures);
	for (int i = 0; i < NR_ACTIVITY_FIGURES; i++)
		if (!isnan(figures[i]))
			array_push(&side->activity[i], figures[i]);
}

void side_add_run(struct side *side, struct run run, const struct hist *hist)
{
	side->nr_runs++;
	array_push(&side->runs, run);
	if (!hist)
		return;
	facts_add_run(&side->facts, &hist->facts);
	if (hist->time.known)
		accum_add(&side->wall_time, hist->time.end - hist->time.start, false);
	add_activity(side, &hist->activity);
}

struct side side_copy(const struct side *side)
{
	struct side copy = { .label = side->label ? must_strdup(side->label) : NULL,
			     .named = side->named,
			     .is_rest = side->is_rest,
			     .work = side->work,
			     .nr_runs = side->nr_runs,
			     .runs = side->runs };

	array_duplicate(&copy.runs);
	array_for_each(path, &side->paths)
		strlist_add(&copy.paths, span_of(*path));
	facts_merge(&copy.facts, &side->facts);
	accum_merge(&copy.wall_time, &side->wall_time);
	for (int i = 0; i < NR_ACTIVITY_FIGURES; i++) {
		copy.activity[i] = side->activity[i];
		array_duplicate(&copy.activity[i]);
	}
	return copy;
}

number side_wall_time(const struct side *side)
{
	return accum_mean(&side->wall_time) / (side->work > 0 ? side->work : 1);
}

const char *side_phase_noun(const struct side *side)
{
	const struct dict *nouns = facts_values(&side->facts, FACT_PHASE_NOUN);

	return dict_size(nouns) == 1 ? dict_key(nouns, 0).at : fact_types[FACT_PHASE].noun;
}

number side_activity(const struct side *side, enum activity_figure figure)
{
	number sum = 0, work = side->work > 0 && figure != IO_BANDWIDTH ? side->work : 1;

	array_for_each(value, &side->activity[figure])
		sum += *value;
	return side->activity[figure].nr ? sum / side->activity[figure].nr / work : NAN;
}

const struct store *sides_store(const side_list *sides)
{
	static const struct store empty;

	array_for_each(side, sides)
		if (side->runs.nr)
			return side->runs.at[0].store;
	return &empty;
}

void side_list_release(side_list *sides)
{
	array_for_each(side, sides) {
		array_release(&side->runs);
		free(side->label);
		strlist_release(&side->paths);
		facts_release(&side->facts);
		accum_release(&side->wall_time);
		for (int i = 0; i < NR_ACTIVITY_FIGURES; i++)
			array_release(&side->activity[i]);
	}
	array_release(sides);
}

size_t side_runs_with(const struct side *side, const struct metric *metric)
{
	size_t count = 0;

	array_for_each(run, &side->runs)
		count += run_find_series(run, metric) != NULL;
	return count;
}
