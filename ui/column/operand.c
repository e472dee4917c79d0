#include "ui/column/operand.h"

#include <math.h>

#define NS_PER_SECOND 1e9

enum group {
	GROUP_BASELINE,
	GROUP_VARIANT,
	GROUP_ARGUMENT,
};

enum statistic {
	STAT_PERIOD,
	STAT_COUNT,
	STAT_RUNS,
	STAT_MEAN,
	STAT_STDEV,
	STAT_MIN,
	STAT_MAX,
	STAT_SELF,
	STAT_INCLUSIVE,
	STAT_BANDWIDTH,
	STAT_ERRORS,
	STAT_PERCENTILE,
	STAT_TOTAL,
};

static const char *const statistic_names[] = {
	[STAT_PERIOD] = "period",
	[STAT_COUNT] = "count",
	[STAT_RUNS] = "runs",
	[STAT_MEAN] = "mean",
	[STAT_STDEV] = "stdev",
	[STAT_MIN] = "min",
	[STAT_MAX] = "max",
	[STAT_SELF] = "self",
	[STAT_INCLUSIVE] = "inclusive",
	[STAT_BANDWIDTH] = "bandwidth",
	[STAT_ERRORS] = "errors",
};

bool parse_percentile(struct span name, double *quantile)
{
	number percent;

	if (!span_starts_with(name, "p") || !number_parse(span_skip(name, 1), &percent) ||
	    name.at[1] < '0' || percent > 100)
		return false;
	*quantile = (double)(percent / 100);
	return true;
}

static bool resolve_statistic(struct span name, struct expr_variable *out)
{
	out->member = STAT_PERCENTILE;
	for (size_t i = 0; i < ARRAY_SIZE(statistic_names); i++)
		if (span_is(name, statistic_names[i]))
			out->member = (int)i;
	return out->member != STAT_PERCENTILE || parse_percentile(name, &out->parameter);
}

static bool resolve(const struct column_type *type, struct span name, struct expr_variable *out)
{
	for (int i = 0; i < MOST_ARGUMENTS; i++) {
		if (type->parameters[i] && span_is(name, type->parameters[i])) {
			*out = (struct expr_variable){ .group = GROUP_ARGUMENT, .member = i };
			return true;
		}
	}
	out->group = name.at[0] == 'b' || name.at[0] == 'B' ? GROUP_BASELINE : GROUP_VARIANT;
	out->member = name.at[0] == 'B' || name.at[0] == 'V' ? STAT_TOTAL : STAT_PERIOD;
	if (name.len == 1)
		return strchr("bvBV", name.at[0]);
	return (span_starts_with(name, "b.") || span_starts_with(name, "v.")) &&
	       resolve_statistic(span_skip(name, 2), out);
}

int operand_resolve(const void *context, struct span name, struct expr_variable *out,
		    struct error *err)
{
	struct strbuf names = { 0 };

	if (resolve(context, name, out))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(statistic_names); i++)
		strbuf_add_item(&names, statistic_names[i]);
	error_format(err,
		     "unknown name '%.*s'; choose from b, v, B, V, or b.STAT, v.STAT with: %s, pNN",
		     SPAN_ARGS(name), strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

enum needs operand_needs(const struct expr_variable *variable)
{
	if (variable->group == GROUP_ARGUMENT)
		return 0;
	if (variable->member == STAT_PERCENTILE)
		return NEEDS_PERCENTILES;
	if (variable->member == STAT_SELF)
		return NEEDS_NESTING;
	return variable->member == STAT_INCLUSIVE ? NEEDS_STACKS : 0;
}

/* Of the row's entry in another metric, which other runs may have recorded. */
static number sum_per_run(const struct row *row, const char *metric, size_t side)
{
	const struct row *other = row_in_metric(row, metric);
	const struct measure *measure = other ? row_measure(other, side, SCOPE_SELF) : NULL;

	return measure ? accum_sum(&measure->pooled) / other->table->sides[side].nr_runs : NAN;
}

static number bandwidth(const struct row *row, size_t side)
{
	number duration = sum_per_run(row, METRIC_DURATION, side);

	return duration > 0
		       ? (double)(sum_per_run(row, METRIC_BYTES, side) * NS_PER_SECOND / duration)
		       : NAN;
}

static number failures(const struct row *row, size_t side)
{
	const struct table *errors = comparison_find_table(row->table->comparison, METRIC_ERRORS);
	const struct row *failed = row_in_metric(row, METRIC_ERRORS);
	bool is_counted = failed || (table_is_by_key(row->table) && row->role != ROW_PART);

	if (!errors || !errors->sides[side].nr_runs || !is_counted)
		return NAN;
	return failed ? accum_sum(row_pooled(failed, side, SCOPE_SELF)) : 0;
}

static number spread(const struct operands *operands, size_t side, enum statistic statistic)
{
	const struct column *column = operands->column;
	const struct table *table = operands->row->table;
	const struct measure *measure = row_measure(operands->row, side, column->scope);
	const struct accum *values = measure ? &measure->pooled : NULL;
	struct accum runs = { 0 };

	if (column->type->over_runs && row_has_runs(operands->row) &&
	    table->sides[column->base].nr_runs > 1 && table->sides[column->side].nr_runs > 1) {
		row_add_runs(operands->row, side, column->scope, &runs, false);
		values = &runs;
	}
	if (!values)
		return NAN;

	number result = statistic == STAT_MEAN ? accum_mean(values) : accum_stdev(values);

	accum_release(&runs);
	return result;
}

static number side_statistic(const struct operands *operands, size_t side,
			     const struct expr_variable *variable)
{
	const struct row *row = operands->row;
	enum scope scope = operands->column->scope;
	const struct measure *measure = row_measure(row, side, scope);
	bool overlaps = row_metric(row)->kind == METRIC_OVERLAPPING;

	if (!row->table->sides[side].nr_runs)
		return NAN;
	switch ((enum statistic)variable->member) {
	case STAT_PERIOD:
		return row_value(row, side, scope);
	case STAT_TOTAL:
		/* A figure such as a percentile is no share of anything. */
		return row_stated(row) && row->role == ROW_PART
			       ? NAN
			       : row_value(row->table->total, side, scope);
	case STAT_SELF:
		row = overlaps ? row_in_metric(row, METRIC_SELF) : row;
		return row && !row_stated(row) ? row_value(row, side, SCOPE_SELF) : NAN;
	case STAT_INCLUSIVE:
		return overlaps || row->table->calls ? row_value(row, side, SCOPE_INCLUSIVE) : NAN;
	case STAT_COUNT:
		return row_stated(row) ? NAN : measure ? (number)measure->pooled.count : 0;
	case STAT_RUNS:
		return row->table->sides[side].nr_runs;
	case STAT_MEAN:
	case STAT_STDEV:
		return spread(operands, side, variable->member);
	case STAT_MIN:
		return measure ? accum_min(&measure->pooled) : NAN;
	case STAT_MAX:
		return measure ? accum_max(&measure->pooled) : NAN;
	case STAT_PERCENTILE:
		return measure ? accum_quantile(&measure->pooled, variable->parameter) : NAN;
	case STAT_BANDWIDTH:
		return bandwidth(row, side);
	case STAT_ERRORS:
		return failures(row, side);
	}
	return NAN;
}

number operand_lookup(const void *context, const struct expr_variable *variable)
{
	const struct operands *operands = context;
	const struct column *column = operands->column;

	if (variable->group == GROUP_ARGUMENT)
		return column->arguments[variable->member];
	return side_statistic(operands,
			      variable->group == GROUP_BASELINE ? column->base : column->side,
			      variable);
}
