#include "ui/column/builtin.h"

#include "ui/column/series/trend.h"
#include "ui/column/sides/variants.h"
#include "ui/column/timeline.h"
#include "ui/column/verdicts.h"
#include "ui/column/wording.h"
#include "util/base/alloc.h"
#include "util/comparator/effect.h"
#include "util/compare/imbalance.h"

#include <math.h>

static void name_one_sided(struct cell *cell, const struct column *column, const struct row *row)
{
	bool before = row_measure(row, column->base, column->scope);
	bool after = row_measure(row, column->side, column->scope);
	const struct table_side *sides = row->table->sides;

	if (!sides[column->base].nr_runs || !sides[column->side].nr_runs)
		return;
	if (before != after)
		cell->instead = after ? "new" : "gone";
	/* Growth from nothing ranks above any percentage. */
	if (cell->kind == CELL_UNDEFINED && row_value(row, column->side, column->scope) > 0)
		cell->value = INFINITY;
}

static void hide_zero_as_perf(struct cell *cell, const struct column *column, const struct row *row)
{
	(void)row;
	if (column->style->separated && cell->value == 0)
		cell->instead = "";
}

static void name_effect_size(struct cell *cell, const struct column *column, const struct row *row)
{
	static const char *const names[] = { "negligible", "small", "medium", "large" };

	(void)row;
	if (cell->kind == CELL_NUMBER && !column->style->separated)
		cell->text = names[effect_of_d((double)cell->value)];
}

static void add_extents(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct measure *measure = row_measure(row, column->side, column->scope);

	if (cell->kind != CELL_NUMBER || !measure)
		return;
	cell->kind = CELL_RANGE;
	cell->low = accum_min(&measure->pooled);
	cell->high = accum_max(&measure->pooled);
}

static void count_recursion_once(struct cell *cell, const struct column *column,
				 const struct row *row)
{
	if (row->metric->kind == METRIC_OVERLAPPING && row->role == ROW_ENTRY)
		cell->value -= row_recursive_time(row, column->side);
	else
		cell->kind = CELL_ABSENT;
}

static void mark_recursion(struct cell *cell, const struct column *column, const struct row *row)
{
	(void)column;
	cell->kind = CELL_TEXT;
	cell->text = row_is_recursive(row) ? "recursive" : "";
}

static void name_code_change(struct cell *cell, const struct column *column, const struct row *row)
{
	static const char *const names[] = { [CODE_SAME] = "same",
					     [CODE_CHANGED] = "changed",
					     [CODE_NEW] = "new",
					     [CODE_GONE] = "gone" };
	enum code_change change =
		key_set_change(row->table->keys, row->key_id, column->base, column->side);

	if (change == CODE_UNKNOWN)
		return;
	/* Code has moved between its parts, whatever became of the one that names it. */
	if (row_is_net(row))
		change = CODE_CHANGED;
	*cell = cell_text(names[change]);
	cell->tone = change == CODE_SAME ? TONE_DIM : TONE_PLAIN;
	cell->value =
		change == CODE_SAME ? 0 : CODE_GONE + 1 - change; /* changed ones sort first */
}

static void rate_imbalance(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct imbalance *imbalance = row_imbalance(row, column->side, column->scope);

	if (!imbalance)
		return;
	cell->kind = CELL_NUMBER;
	cell->value = imbalance->factor;
	cell->text = imbalance->words;
}

static void name_slowest_rank(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct imbalance *imbalance = row_imbalance(row, column->side, column->scope);

	if (imbalance)
		*cell = cell_text(imbalance->rank);
}

struct bar_scale {
	number low, high;
};

static void *measure_bars(const struct column *column, const struct table *table)
{
	struct bar_scale *scale = must_calloc(1, sizeof(*scale));

	array_for_each(row, &table->entries) {
		number diff = row_value(*row, column->side, column->scope) -
			      row_value(*row, column->base, column->scope);

		scale->low = fminl(scale->low, diff);
		scale->high = fmaxl(scale->high, diff);
	}
	return scale;
}

static void draw_bar(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct bar_scale *scale = column->state;

	(void)row;
	cell->kind = CELL_BAR;
	cell->low = scale->low;
	cell->high = scale->high;
}

struct ranked {
	number value;
	uint32_t id;
};

static int compare_ranked(const void *left, const void *right, void *context)
{
	const struct ranked *a = left, *b = right;

	(void)context;
	return COMPARE(b->value, a->value);
}

/* By row id, the rank on the baseline and on the variant. 0 is unranked; ties share a rank. */
struct ranks {
	size_t nr_rows;
	uint32_t of[][2];
};

static void rank_side(struct ranks *ranks, int slot, const struct table *table, size_t side,
		      enum scope scope)
{
	ARRAY(struct ranked) order = { 0 };
	uint32_t rank = 1;

	array_for_each(row, &table->entries)
		if (row_measure(*row, side, scope))
			array_push(&order,
				   (struct ranked){ row_value(*row, side, scope), (*row)->id });
	array_sort(&order, compare_ranked, NULL);
	for (uint32_t i = 0; i < order.nr; i++) {
		if (i && order.at[i].value < order.at[i - 1].value)
			rank = i + 1;
		ranks->of[order.at[i].id][slot] = rank;
	}
	array_release(&order);
}

static void *rank_rows(const struct column *column, const struct table *table)
{
	struct ranks *ranks =
		must_calloc(1, sizeof(*ranks) + table->all_rows.nr * sizeof(ranks->of[0]));

	ranks->nr_rows = table->all_rows.nr;
	rank_side(ranks, 0, table, column->base, column->scope);
	rank_side(ranks, 1, table, column->side, column->scope);
	return ranks;
}

static void displace(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct ranks *ranks = column->state;

	if (row->id >= ranks->nr_rows || !ranks->of[row->id][0] || !ranks->of[row->id][1])
		return;
	cell->kind = CELL_NUMBER;
	cell->value = (number)ranks->of[row->id][0] - ranks->of[row->id][1];
}

#define DIFFERENCE .sign = true, .directional = true
#define SHARE_CHANGE .expr = "(v * 100 / V) - (b * 100 / B)", .unit = { UNIT_PERCENT }, DIFFERENCE
#define OF_ALL_VARIANTS .arity = FOR_BASELINE, .of_all_variants = true
#define STATISTIC(stat) .name = (stat), .json = (stat), .arity = FOR_EACH_SIDE

const struct column_type builtin_columns[] = {
	{
		.name = "baseline",
		.header = "Baseline",
		.help = "the baseline's value, averaged over its runs",
		.arity = FOR_BASELINE,
		.priority = PRIORITY_HIGH,
		.expr = "b",
		.needs_entry = true,
		.names_side = true,
	},
	{
		.name = "variant",
		.header = "Variant",
		.help = "the variant's value, averaged over its runs",
		.priority = PRIORITY_MEDIUM,
		.expr = "v",
		.needs_entry = true,
		.names_side = true,
	},
	{
		.name = "diff",
		.header = "Diff",
		.help = "the difference",
		.json = "diff",
		.priority = PRIORITY_HIGHEST,
		.expr = "v - b",
		DIFFERENCE,
	},
	{
		.name = "diff-abs",
		.header = "Diff",
		.help = "diff, ordered by its size",
		.priority = PRIORITY_HIGHEST,
		.expr = "v - b",
		DIFFERENCE,
		.by_magnitude = true,
	},
	{
		.name = "change",
		.header = "Change",
		.help = "the difference in percent, or 'new' or 'gone'",
		.json = "change",
		.priority = PRIORITY_HIGHER,
		.level_priority = PRIORITY_ABOVE_ALL,
		.unit = { UNIT_PERCENT },
		.expr = "100 * (v - b) / b",
		.finish = name_one_sided,
		DIFFERENCE,
	},
	{
		.name = "bar",
		.header = "",
		.help = "diff as a bar",
		.priority = PRIORITY_LOWEST,
		.expr = "v - b",
		.prepare = measure_bars,
		.finish = draw_bar,
		.is_picture = true,
		.directional = true,
		.by_magnitude = true,
		.left_aligned = true,
		.no_formula = true,
	},
	{
		.name = "period",
		.header = "Period",
		.help = "the value with every digit, in its base unit",
		.json = "value",
		.arity = FOR_EACH_SIDE,
		.unit = { UNIT_RAW },
		.expr = "v",
	},
	{
		.name = "share",
		.header = "Share",

		.help = "the row's part of the baseline's total",
		.json = "share",
		.arity = FOR_BASELINE,
		.priority = PRIORITY_HIGH,
		.unit = { UNIT_SHARE },
		.expr = "b * 100 / B",
		.needs_entry = true,
	},
	{
		.name = "delta",
		.header = "Delta",
		.help = "the change of share",
		.json = "delta",
		.perf_result = true,
		SHARE_CHANGE,
	},
	{
		.name = "delta-abs",
		.header = "Delta Abs",
		.help = "delta, ordered by its size",
		SHARE_CHANGE,
		.by_magnitude = true,
	},
	{
		.name = "ratio",
		.header = "Ratio",
		.help = "the variant over the baseline",
		.json = "ratio",
		.perf_result = true,
		.unit = { UNIT_FACTOR },
		.expr = "v / b",
		.directional = true,
		.neutral = 1,
	},
	{
		.name = "wdiff",
		.header = "Weighted diff",
		.short_header = "Wdiff",
		.help = "the weighted difference; each weight defaults to 1",
		.json = "wdiff",
		.perf_result = true,
		.expr = "(v * W2) - (b * W1)",
		.parameters = { "W1", "W2" },
		.finish = hide_zero_as_perf,
		DIFFERENCE,
	},
	{
		.name = "cohen",
		.header = "Cohen's d",
		.help = "the effect size, over runs if there are several, else over calls",
		.json = "cohens_d",
		.priority = PRIORITY_LOW,
		.unit = { UNIT_SCORE },
		.expr = "(v.mean - b.mean) / sqrt((b.stdev * b.stdev + v.stdev * v.stdev) / 2)",
		.finish = name_effect_size,
		DIFFERENCE,
		.over_runs = true,
		.left_aligned = true,
	},
	{
		.name = "verdict",
		.header = "Verdict",
		.help = "worse, better, changed, suspect, unclear, noise or untested",
		.json = "verdict",
		.judges = true,
		.priority = PRIORITY_HIGHEST,
		.level_priority = PRIORITY_ABOVE_ALL,
		.finish = finish_verdict,
		.left_aligned = true,
	},
	{
		.name = "ci",
		.header = "95% interval",
		.help = "the confidence interval of change",
		.json = "ci",
		.judges = true,
		.unit = { UNIT_PERCENT },
		.expr = "100 * (v - b) / b",
		.finish = finish_interval,
		.has_bounds = true,
		.sign = true,
		.no_formula = true,
	},
	{
		.name = "p",
		.header = "P-value",
		.help = "the p-value behind the verdict, before correction",
		.json = "p",
		.judges = true,
		.unit = { UNIT_PROBABILITY },
		.finish = finish_p,
		.ascending = true,
	},
	{
		.name = "u-test",
		.header = "U-test",
		.help = "the Mann-Whitney p-value over the runs, as benchstat gives it",
		.json = "u_test",
		.judges = true,
		.unit = { UNIT_PROBABILITY },
		.finish = finish_u_test,
		.ascending = true,
	},
	{
		.name = "conclusive",
		.header = "Conclusive",
		.help = "whether the runs showed a change, or ruled out one that matters",
		.json = "conclusive",
		.judges = true,
		.finish = finish_conclusive,
		.left_aligned = true,
	},
	{
		.name = "resolution",
		.header = "Resolution",
		.help = "the smallest change that these runs would find four times in five",
		.json = "resolution",
		.judges = true,
		.unit = { UNIT_PERCENT },
		.finish = finish_resolution,
	},
	{
		.name = "strip",
		.header = "Variants",
		.help = "a sign for the change in each variant",
		OF_ALL_VARIANTS,
		.priority = PRIORITY_ABOVE_ALL,
		.finish = finish_strip,
		.prepare = prepare_strip,
		.is_picture = true,
		.left_aligned = true,
	},
	{
		.name = "gravest",
		.header = "Gravest",
		.help = "the variant with the gravest change",
		OF_ALL_VARIANTS,
		.priority = PRIORITY_ABOVE_ALL,
		.finish = finish_gravest,
		.unit = { UNIT_COUNT },
		.left_aligned = true,
	},
	{
		.name = "gravest-diff",
		.header = "Diff",
		.help = "that variant's diff, ordered by its size",
		OF_ALL_VARIANTS,
		.priority = PRIORITY_MEDIUM,
		.finish = finish_gravest_diff,
		.sign = true,
		.by_magnitude = true,
	},
	{
		.name = "gravest-change",
		.header = "Change",
		.help = "that variant's change",
		OF_ALL_VARIANTS,
		.priority = PRIORITY_HIGHEST,
		.finish = finish_gravest_change,
		.unit = { UNIT_PERCENT },
		.sign = true,
	},
	{
		.name = "gravest-verdict",
		.header = "Verdict",
		.help = "that variant's verdict, corrected for the number of variants",
		OF_ALL_VARIANTS,
		.priority = PRIORITY_HIGHEST,
		.finish = finish_gravest_verdict,
		.left_aligned = true,
	},
	{
		.name = "count-ratio",
		.header = "Call ratio",
		.help = "how many times as many calls or samples a run of the variant has",
		.priority = PRIORITY_MEDIUM,
		.unit = { UNIT_FACTOR },
		.expr = "(v.count / v.runs) / (b.count / b.runs)",
	},
	{
		.name = "displacement",
		.header = "Displacement",
		.short_header = "Moved",
		.help = "the rank in the baseline minus the rank in the variant",
		.json = "displacement",
		.unit = { UNIT_COUNT },
		.prepare = rank_rows,
		.finish = displace,
		.sign = true,
	},
	{
		.name = "code",
		.header = "Code",
		.help = "whether the function's machine code is the same, changed, new or gone",
		.json = "code",
		.priority = PRIORITY_HIGH,
		.finish = name_code_change,
		.left_aligned = true,
		.needs = NEEDS_CODE,
	},
	{
		.name = FORMULA_COLUMN,
		.header = "Formula",
		.help = "how each computed column came about, with the numbers filled in",
	},
	{
		STATISTIC("count"),
		.help = "the calls, samples or repetitions of all runs",
		.priority = PRIORITY_LOW,
		.unit = { UNIT_COUNT },
		.expr = "v.count",
	},
	{
		STATISTIC("mean"),
		.header = "Mean",
		.help = "the mean of a call",
		.expr = "v.mean",
	},
	{
		STATISTIC("stdev"),
		.header = "Stdev",
		.help = "the sample standard deviation of the calls",
		.expr = "v.stdev",
	},
	{
		STATISTIC("min"),
		.header = "Min",
		.help = "the least call",
		.expr = "v.min",
	},
	{
		STATISTIC("max"),
		.header = "Max",
		.help = "the greatest call",
		.expr = "v.max",
	},
	{
		STATISTIC("imbalance"),
		.header = "Imbalance",
		.help = "the slowest rank's value over the mean of the ranks, and that rank",
		.unit = { UNIT_FACTOR },
		.finish = rate_imbalance,
		.needs = NEEDS_RANKS,
	},
	{
		STATISTIC("straggler"),
		.header = "Straggler",
		.help = "that slowest rank alone",
		.finish = name_slowest_rank,
		.needs = NEEDS_RANKS,
	},
	{
		STATISTIC("p50"),
		.header = "P50",
		.help = "the median call, within 1%",
		.expr = "v.p50",
	},
	{
		STATISTIC("p95"),
		.header = "P95",
		.help = "the 95th percentile",
		.expr = "v.p95",
	},
	{
		STATISTIC("p99"),
		.header = "P99",
		.help = "the 99th percentile; any pNN works, such as p99.9",
		.expr = "v.p99",
	},
	{
		.name = "extents",
		.header = "Extents",
		.help = "mean [min;max]",
		.arity = FOR_EACH_SIDE,
		.priority = PRIORITY_LOW,
		.expr = "v.mean",
		.finish = add_extents,
		.has_bounds = true,
	},
	{
		STATISTIC("timeline"),
		.header = "Timeline",
		.help = "when in the run a trace's row had its cost",
		.finish = finish_timeline,
		.left_aligned = true,
		.on_request = true,
		.needs = NEEDS_TIMELINES,
	},
	{
		.name = "at",
		.header = "At",
		.help = "the point of a series at which the row changed, or 'drift'",
		.json = "at",
		.priority = PRIORITY_ABOVE_ALL,
		.finish = finish_at,
		.ascending = true,
		.left_aligned = true,
		.on_request = true,
	},
	{
		.name = "trend",
		.header = "Trend",
		.help = "the row over a series, with a rule at each change point",
		.priority = PRIORITY_HIGH,
		.prepare = prepare_trends,
		.finish = finish_trend,
		.left_aligned = true,
	},
	{
		.name = "summary",
		.header = "Summary",
		.help = "the value, and the mean of a call",
		.arity = FOR_EACH_SIDE,
		.expr = "v",
		.finish = finish_summary,
		.needs_entry = true,
	},
	{
		STATISTIC("self"),
		.header = "Self",
		.help = "the cost in the function itself",
		.priority = PRIORITY_LOW,
		.expr = "v.self",
	},
	{
		STATISTIC("inclusive"),
		.header = "Inclusive",
		.short_header = "Incl",
		.help = "the cost with all that it calls",
		.priority = PRIORITY_LOW,
		.expr = "v.inclusive",
	},
	{
		STATISTIC("covered"),
		.header = "Covered",
		.help = "a duration, less the calls that lie within another of the same row",
		.expr = "v",
		.finish = count_recursion_once,
		.needs = NEEDS_RECURSION,
		.needs_entry = true,
		.no_formula = true,
	},
	{
		.name = "recursive",
		.is_picture = true,
		.header = "Note",
		.help = "marks a duration that counts the same time more than once",
		.arity = FOR_BASELINE,
		.priority = PRIORITY_HIGH,
		.finish = mark_recursion,
		.needs = NEEDS_RECURSION,
		.left_aligned = true,
	},
	{
		STATISTIC("bandwidth"),
		.header = "Bandwidth",
		.help = "bytes over summed duration",
		.unit = { UNIT_BYTES_PER_SECOND },
		.expr = "v.bandwidth",
	},
	{
		STATISTIC("errors"),
		.header = "Errors",
		.help = "the reads and writes that failed, in all runs",
		.unit = { UNIT_COUNT },
		.expr = "v.errors",
	},
	{ 0 },
};
