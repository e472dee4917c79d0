#include "ui/report/gist.h"

#include "ui/view/outline.h"

#include <math.h>

number geometric_mean_ratio(const struct table *table, struct side_pair pair, uint64_t *count)
{
	number logs = 0;

	*count = 0;
	array_for_each(row, &table->entries) {
		number ratio = row_value(*row, pair.variant, SCOPE_SELF) /
			       row_value(*row, pair.base, SCOPE_SELF);

		if (isfinite(ratio) && ratio > 0) {
			logs += logl(ratio);
			++*count;
		}
	}
	return *count ? expl(logs / *count) : NAN;
}

number gist_total(const struct gist *gist, size_t side)
{
	if (gist->of_wall_time)
		return side_wall_time(&gist->table->comparison->sides.at[side]);
	return row_value(gist->table->total, side, SCOPE_SELF);
}

/* Nested calls count twice in a sum. But a filter asks about some calls, not about the run. */
static bool is_about_wall_time(const struct gist *gist)
{
	const struct table *table = gist->table;
	const size_t sides[] = { gist->pair.base, gist->pair.variant };

	for (size_t i = 0; i < ARRAY_SIZE(sides); i++)
		if (table->sides[sides[i]].nr_filtered_out ||
		    !(side_wall_time(&table->comparison->sides.at[sides[i]]) > 0))
			return false;
	return table->metric.kind == METRIC_OVERLAPPING && !gist->verdict;
}

static struct gist gist_of_pair(const struct table *table, struct side_pair pair)
{
	struct gist gist = {
		.table = table,
		.pair = pair,
		.nr_runs = MIN(table->sides[pair.base].nr_runs, table->sides[pair.variant].nr_runs),
	};
	uint64_t count;

	if (pair.base != pair.variant) {
		gist.verdict = row_judgement(table->total, pair).verdict;
		gist.unclear = row_is_unclear(table->total, pair);
	}
	gist.of_wall_time = is_about_wall_time(&gist);
	gist.before = table->metric.kind == METRIC_LEVEL ? 1 : gist_total(&gist, pair.base);
	gist.after = table->metric.kind == METRIC_LEVEL ? geometric_mean_ratio(table, pair, &count)
							: gist_total(&gist, pair.variant);
	if (verdict_is_significant(gist.verdict) ||
	    fabsl(gist.after - gist.before) >=
		    table->comparison->rules.min_change * fabsl(gist.before))
		gist.direction = COMPARE(gist.after, gist.before);
	return gist;
}

/* 1 if more of the metric is worse, or at least no better. */
static int bad_direction(const struct table *table)
{
	return table->metric.direction == HIGHER_IS_BETTER ? -1 : 1;
}

static bool is_graver(const struct gist *a, const struct gist *b)
{
	int bad = bad_direction(a->table);

	if (a->verdict != b->verdict)
		return a->verdict > b->verdict;
	if ((a->direction == bad) != (b->direction == bad))
		return a->direction == bad;
	return isnan(b->after) || fabsl(a->after - a->before) > fabsl(b->after - b->before);
}

/* What the row added to the total. Rows of a level metric count in proportion. */
static number contribution(const struct gist *gist, const struct row *row)
{
	number before = row_value(row, gist->pair.base, SCOPE_SELF);
	number after = row_value(row, gist->pair.variant, SCOPE_SELF);

	if (gist->pair.base == gist->pair.variant)
		return after;
	return gist->table->metric.kind == METRIC_LEVEL ? logl(after / before) : after - before;
}

/*
 * How much a row deserves to be named, before its size counts; 0 for not at all. A total that moved
 * needs explaining. Behind one that did not, only a row that may be a real change is news.
 */
static int standing(const struct gist *gist, const struct row *row, number added)
{
	bool is_lone = gist->pair.base == gist->pair.variant;
	enum verdict verdict = is_lone ? VERDICT_UNTESTED : row_judgement(row, gist->pair).verdict;
	bool is_level = gist->table->metric.kind == METRIC_LEVEL;

	if (!(fabsl(added) > 0))
		return 0;
	if (gist->direction)
		return added * gist->direction < 0
			       ? 0
			       : 1 + (is_level && verdict_is_significant(verdict));
	if (verdict_is_significant(verdict))
		return 2 + (added * bad_direction(gist->table) > 0);
	return gist->verdict == VERDICT_UNTESTED;
}

static const struct row *leading_row(const struct gist *gist, const struct view_options *options)
{
	const struct row *leader = NULL;
	number largest = 0;
	int highest = 0;

	array_for_each(row, &gist->table->entries) {
		number added = contribution(gist, *row);
		int own = outline_is_in_zoom(options, *row) ? standing(gist, *row, added) : 0;

		if (own > highest || (own && own == highest && fabsl(added) > largest)) {
			leader = *row;
			largest = fabsl(added);
			highest = own;
		}
	}
	if (leader && !gist->direction && gist->pair.base != gist->pair.variant &&
	    row_judgement(leader, gist->pair).verdict == VERDICT_NOISE)
		return NULL;
	return leader;
}

struct gist gist_of(const struct table *table, const struct view_options *options)
{
	struct side_pair pair = { 0, table->nr_sides > 1 };

	table = table->total->table;
	if (options->pair.chosen)
		pair = (struct side_pair){ options->pair.base, options->pair.variant };

	struct gist gist = gist_of_pair(table, pair);

	while (!options->pair.chosen && ++pair.variant < table->nr_sides) {
		struct gist other = gist_of_pair(table, pair);

		if (is_graver(&other, &gist))
			gist = other;
	}
	gist.among_variants = !options->pair.chosen && table->nr_sides > 2;
	gist.row = leading_row(&gist, options);
	array_for_each(row, &table->entries)
		gist.nr_rows += row_measure(*row, gist.pair.base, SCOPE_SELF) ||
				row_measure(*row, gist.pair.variant, SCOPE_SELF);
	return gist;
}
