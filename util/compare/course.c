#include "util/compare/course.h"

#include "util/compare/comparison.h"

#include <math.h>

static number up_to_two_digits(number value)
{
	number unit = 1;

	while (value > 100 * unit)
		unit *= 10;
	return fmaxl(ceill(value / unit), 1) * unit;
}

/* The time of the longest side, or NAN without timelines. */
static number course_length(const struct table *table)
{
	bool has_timelines = false;
	number longest = 0;

	for (size_t side = 0; side < table->nr_sides && table_is_by_key(table); side++) {
		const struct timeline *all =
			accum_timeline(row_pooled(table->total, side, SCOPE_SELF));

		has_timelines |= all != NULL;
		longest = fmaxl(longest, timeline_end(all));
		longest = fmaxl(longest, accum_max(&table->comparison->sides.at[side].wall_time));
	}
	return has_timelines ? longest : NAN;
}

number course_step(struct table *table, size_t nr)
{
	if (table->course_length == 0)
		table->course_length = course_length(table);
	return isnan(table->course_length) ? 0 : up_to_two_digits(table->course_length / nr);
}

double row_course(const struct row *row, size_t side, double *out, size_t nr)
{
	const struct table_side *own = &row->table->sides[side];
	double peak = 0;

	timeline_sample(accum_timeline(row_pooled(row, side, SCOPE_SELF)),
			course_step(row->table, nr), out, nr);
	for (size_t i = 0; i < nr && own->nr_runs; i++) {
		out[i] = (double)(out[i] / (own->nr_runs * own->divisor));
		peak = fmax(peak, out[i]);
	}
	return peak;
}
