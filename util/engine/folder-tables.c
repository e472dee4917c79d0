#include "util/engine/folder-tables.h"

#include "util/compare/build.h"

#include <math.h>

/* The kernel divides CPU time between user and system by its ticks, which may be this long. */
#define LONGEST_TICK_NS 1e7
#define NEGLIGIBLE_CPU_SHARE 0.01

#define OF_RUN .records = RECORD_RUN, .prominence = METRIC_OF_RUN

static const struct metric cost_metrics[NR_RUN_COSTS] = {
	[COST_WALL_TIME] = { .name = METRIC_WALL_TIME, .unit = "ns", OF_RUN },
	[COST_USER_TIME] = { .name = METRIC_USER_TIME, .unit = "ns", OF_RUN },
	[COST_SYSTEM_TIME] = { .name = METRIC_SYSTEM_TIME, .unit = "ns", OF_RUN },
	[COST_PEAK_MEMORY] = { .name = METRIC_PEAK_MEMORY, .unit = "bytes", OF_RUN },
};

void folder_make_sides(side_list *sides, const struct record_folder *folder)
{
	for (int i = 0; i < NR_RECORDED_SIDES; i++) {
		struct side *side = array_add(sides);

		strlist_add(&side->paths, span_of(folder->sides[i].path));
		side->nr_runs = folder->sides[i].runs.nr;
	}
}

static void add_cost(struct comparison *comparison, const struct record_folder *folder,
		     enum run_cost cost)
{
	const struct metric *metric = &cost_metrics[cost];
	ARRAY(number) values = { 0 };
	size_t nr_runs[NR_RECORDED_SIDES];

	for (int side = 0; side < NR_RECORDED_SIDES; side++) {
		size_t nr_before = values.nr;

		array_for_each(run, &folder->sides[side].runs)
			if (!isnan(run->costs[cost]))
				array_push(&values, run->costs[cost]);
		nr_runs[side] = values.nr - nr_before;
	}
	/* Twice the work takes twice the time, but need not take twice the memory. */
	if (nr_runs[0] && nr_runs[1])
		comparison_add_run_table(comparison, metric, values.at, nr_runs,
					 cost != COST_PEAK_MEMORY);
	array_release(&values);
}

static void allow_for_ticks(struct comparison *comparison)
{
	struct table *user = comparison_find_table(comparison, METRIC_USER_TIME);
	struct table *system = comparison_find_table(comparison, METRIC_SYSTEM_TIME);

	if (!user || !system)
		return;

	number cpu =
		row_value(user->total, 0, SCOPE_SELF) + row_value(system->total, 0, SCOPE_SELF);

	user->least_change = system->least_change =
		MAX(LONGEST_TICK_NS / user->sides[0].divisor, NEGLIGIBLE_CPU_SHARE * cpu);
}

static void describe_method(struct comparison *comparison, const struct record_folder *folder)
{
	if (folder->duet)
		strlist_addf(&comparison->notices, "the runs were duets on one CPU, so they show "
						   "neither wall time nor the gain from threads");
	if (folder->look)
		strlist_addf(&comparison->notices,
			     "--budget or --bisect looks at the runs more than once, so the tests "
			     "use an alpha of %g",
			     comparison->rules.alpha);
}

static void lead_with_waits(struct comparison *comparison)
{
	struct table *waits = comparison_find_table(comparison, METRIC_OFF_CPU);
	struct table *displaced = waits;

	if (!waits) {
		strlist_addf(&comparison->warnings,
			     "the recordings have no context switches, so they show no waits");
		return;
	}
	waits->metric.prominence = METRIC_PRIMARY;
	array_for_each(table, &comparison->tables)
		if (span_starts_with(span_of(metric_meaning(&(*table)->metric)), METRIC_SWITCHES))
			(*table)->metric.prominence = METRIC_SECONDARY;
	array_for_each(table, &comparison->tables) {
		struct table *next = *table;

		*table = displaced;
		if (next == waits)
			break;
		displaced = next;
	}
}

/* perf was attached to a process, so its own command line says only which. */
static void name_command(struct facts *facts, const char *command)
{
	facts_forget(facts, FACT_COMMAND);
	facts_add(facts, FACT_COMMAND, span_of(command));
}

void folder_complete_tables(struct comparison *comparison, const struct record_folder *folder)
{
	if (comparison->sides.nr != NR_RECORDED_SIDES)
		return;
	for (size_t side = 0; side < folder->commands.nr; side++)
		name_command(&comparison->sides.at[side].facts, folder->commands.at[side]);
	if (folder->off_cpu && folder->has_recordings)
		lead_with_waits(comparison);
	for (enum run_cost cost = 0; cost < NR_RUN_COSTS; cost++)
		add_cost(comparison, folder, cost);
	allow_for_ticks(comparison);
	describe_method(comparison, folder);
}
