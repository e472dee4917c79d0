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

number course_step(const struct table *table, size_t nr)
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
	return has_timelines ? up_to_two_digits(longest / nr) : 0;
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
