#include "ui/report/answer/gist.h"

#include "ui/view/outline.h"

#include <float.h>
#include <math.h>

/* A caller explains a change if it holds this much of what the most changed one holds. */
#define EXPLAINING_SHARE 0.8

/* If CPU time accounts for less of the added wall time than this, the program waits. */
#define WAITING_BELOW 0.25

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
	return row_value(gist->table->total, side, gist->pair.scope);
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

static size_t nr_variants(const struct gist *gist)
{
	return gist->among_variants ? gist->table->nr_sides - 1 : 1;
}

enum verdict gist_verdict(const struct gist *gist, const struct row *row)
{
	return row_verdict_among(row, gist->pair, nr_variants(gist));
}

static struct gist gist_of_pair(const struct table *table, struct side_pair pair,
				bool among_variants)
{
	struct gist gist = {
		.table = table,
		.pair = pair,
		.among_variants = among_variants,
		.nr_runs = MIN(table->sides[pair.base].nr_runs, table->sides[pair.variant].nr_runs),
	};
	uint64_t count;

	if (pair.base != pair.variant) {
		gist.verdict = gist_verdict(&gist, table->total);
		gist.unclear = row_is_unclear_among(table->total, pair, nr_variants(&gist));
	}
	gist.of_wall_time = is_about_wall_time(&gist);
	gist.before = table->metric.kind == METRIC_LEVEL ? 1 : gist_total(&gist, pair.base);
	gist.after = table->metric.kind == METRIC_LEVEL ? geometric_mean_ratio(table, pair, &count)
							: gist_total(&gist, pair.variant);
	if (verdict_is_significant(gist.verdict) ||
	    fabsl(gist.after - gist.before) >=
		    table->comparison->rules.min_change * fabsl(gist.before))
		gist.direction = COMPARE(gist.after, gist.before);
	gist.is_scaled = table->sides[pair.variant].divisor != table->sides[pair.base].divisor &&
			 fabsl(gist.after - gist.before) <= FLT_EPSILON * fabsl(gist.before);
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
	number before = row_covered(row, gist->pair.base, gist->pair.scope);
	number after = row_covered(row, gist->pair.variant, gist->pair.scope);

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
	enum verdict verdict = is_lone ? VERDICT_UNTESTED : gist_verdict(gist, row);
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

static const struct row *leading_row(const struct gist *gist, const row_list *rows,
				     const struct view_options *options)
{
	const struct row *leader = NULL;
	number largest = 0;
	int highest = 0;

	array_for_each(row, rows) {
		number added = contribution(gist, *row);
		int own = outline_is_in_zoom(options, *row) ? standing(gist, *row, added) : 0;

		if (own > highest || (own && own == highest && fabsl(added) > largest)) {
			leader = *row;
			largest = fabsl(added);
			highest = own;
		}
	}
	if (leader && !gist->direction && gist->pair.base != gist->pair.variant &&
	    gist_verdict(gist, leader) == VERDICT_NOISE)
		return NULL;
	return leader;
}

static number breadth(const struct gist *gist, const struct row *row, enum scope scope)
{
	return MAX(row_covered(row, gist->pair.base, scope),
		   row_covered(row, gist->pair.variant, scope));
}

/* Without stacks, any two rows may. */
static bool share_a_stack(const struct row *a, const struct row *b)
{
	return !a->table->calls || call_tree_leads_to(a, b) || call_tree_leads_to(b, a);
}

static bool is_narrower(const struct gist *gist, const struct row *a, const struct row *b)
{
	number excess = breadth(gist, a, gist->pair.scope) - breadth(gist, b, gist->pair.scope);
	number own_excess = breadth(gist, a, SCOPE_SELF) - breadth(gist, b, SCOPE_SELF);

	if (excess != 0)
		return excess < 0;
	return own_excess != 0 ? own_excess > 0 : call_tree_leads_to(b, a);
}

/*
 * With their callees, all the functions on a stack hold its change. One holds little else. A table
 * of durations knows no stacks, but there a recursive row stands above its callers, and so
 * competes.
 */
static const struct row *narrowest_cause(const struct gist *gist, const row_list *rows,
					 const struct view_options *options)
{
	const struct row *cause = gist->row;
	number most = contribution(gist, cause);

	array_for_each(row, rows)
		if ((gist->pair.scope != SCOPE_SELF || row_is_recursive(*row)) &&
		    contribution(gist, *row) / most >= EXPLAINING_SHARE &&
		    outline_is_in_zoom(options, *row) &&
		    (gist->direction || verdict_is_significant(gist_verdict(gist, *row))) &&
		    is_narrower(gist, *row, cause) && share_a_stack(*row, gist->row))
			cause = *row;
	return cause;
}

static void count_rows(struct gist *gist, const row_list *rows)
{
	const struct row *unclear = NULL;

	array_for_each(row, rows) {
		gist->nr_rows += row_measure(*row, gist->pair.base, gist->pair.scope) ||
				 row_measure(*row, gist->pair.variant, gist->pair.scope);
		if (!gist->verdict)
			continue;

		enum verdict verdict = gist_verdict(gist, *row);

		gist->nr_worse += verdict == VERDICT_WORSE;
		gist->nr_better += verdict == VERDICT_BETTER;
		if (!row_is_unclear_among(*row, gist->pair, nr_variants(gist)))
			continue;
		gist->nr_unclear++;
		if (!unclear ||
		    fabsl(contribution(gist, *row)) > fabsl(contribution(gist, unclear)))
			unclear = *row;
	}
	/* A row that changed is answer enough, unless the total seems to have changed too. */
	if (gist->unclear && (gist->direction || !gist->row) && !gist->is_scaled)
		gist->unsettled = gist->table->total;
	else if (!gist->row)
		gist->unsettled = unclear;
}

static void add_rows(struct gist *gist, const struct view_options *options)
{
	struct view_options unfiltered = *options;

	unfiltered.pattern = NULL;
	row_list rows = outline_outer_rows(&unfiltered, gist->table);

	gist->row = leading_row(gist, &rows, options);
	if (gist->row && gist->pair.base != gist->pair.variant)
		gist->row = narrowest_cause(gist, &rows, options);
	count_rows(gist, &rows);
	array_release(&rows);
}

static bool has_a_finding(const struct gist *gist)
{
	return gist->row && gist->pair.base != gist->pair.variant &&
	       verdict_is_significant(gist_verdict(gist, gist->row));
}

/* Totals can all be alike while one variant has a row that changed, as when others wait for it. */
static void look_among_variants(struct gist *best, const struct view_options *options)
{
	struct side_pair pair = best->pair;

	for (pair.variant = 1; best->among_variants && pair.variant < best->table->nr_sides;
	     pair.variant++) {
		struct gist other = gist_of_pair(best->table, pair, true);

		if (other.direction)
			continue;
		add_rows(&other, options);
		if (has_a_finding(&other) &&
		    (!has_a_finding(best) ||
		     fabsl(contribution(&other, other.row)) > fabsl(contribution(best, best->row))))
			*best = other;
	}
}

struct gist gist_of(const struct table *table, const struct view_options *options)
{
	struct side_pair pair = { 0, table->nr_sides > 1 };

	table = table->total->table;
	if (options->pair.chosen)
		pair = (struct side_pair){ options->pair.base, options->pair.variant };

	if (table->calls && table->nr_sides > 1)
		pair.scope = options->scope;

	struct gist gist = gist_of_pair(table, pair, options_nr_variants(options, table) > 1);

	while (!options->pair.chosen && ++pair.variant < table->nr_sides) {
		struct gist other = gist_of_pair(table, pair, gist.among_variants);

		if (is_graver(&other, &gist))
			gist = other;
	}
	add_rows(&gist, options);
	if (!options->pair.chosen && !gist.direction && !has_a_finding(&gist))
		look_among_variants(&gist, options);
	return gist;
}

/* Untested, and with no table, if the runs did not measure it. */
static struct gist gist_of_metric(const struct gist *first, const char *name,
				  const struct view_options *options)
{
	const struct table *table = comparison_find_table(first->table->comparison, name);

	return table ? gist_of(table, options) : (struct gist){ 0 };
}

/* The part of the growth of wall time that user and system time account for. */
static number share_on_cpu(const struct gist *wall)
{
	static const char *const names[] = { METRIC_USER_TIME, METRIC_SYSTEM_TIME };
	number added = 0;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct table *table =
			comparison_find_table(wall->table->comparison, names[i]);

		added += table ? row_value(table->total, wall->pair.variant, SCOPE_SELF) -
					 row_value(table->total, wall->pair.base, SCOPE_SELF)
			       : NAN;
	}
	return added / (wall->after - wall->before);
}

struct gist gist_of_report(const struct gist *first, const struct view_options *options)
{
	if (first->table != first->table->comparison->tables.at[0])
		return *first;

	struct gist wall = gist_of_metric(first, METRIC_WALL_TIME, options);
	struct gist memory = gist_of_metric(first, METRIC_PEAK_MEMORY, options);

	if (wall.verdict == VERDICT_WORSE && share_on_cpu(&wall) < WAITING_BELOW) {
		struct gist waits = gist_of_metric(first, METRIC_OFF_CPU, options);

		wall.is_waiting = !waits.table;
		return waits.direction > 0 ? waits : wall;
	}
	if (first->verdict == VERDICT_WORSE || first->nr_worse)
		return *first;
	if (wall.verdict == VERDICT_WORSE || memory.verdict == VERDICT_WORSE)
		return wall.verdict == VERDICT_WORSE ? wall : memory;
	/* "No change" would claim too much beside a wall time that may have grown. */
	return wall.direction > 0 && !first->direction && !first->row && !first->unclear ? wall
											 : *first;
}
