#include "util/stats/accum.h"

#include <math.h>

/* Chan's formula for the union of two samples. */
static void moments_merge(struct moments *into, struct moments from)
{
	if (!from.count)
		return;
	double shift = from.mean - into->mean;
	double weight = (double)from.count / (double)(into->count + from.count);

	into->m2 += from.m2 + shift * shift * (double)into->count * weight;
	into->mean += shift * weight;
	into->count += from.count;
}

static struct moments whole_moments(const struct accum *accum)
{
	__int128 count = accum->whole.count, sum = accum->whole.sum;

	if (!count)
		return (struct moments){ 0 };

	/* Deviations from the integer part of the mean sum exactly, so nothing cancels. */
	__int128 pivot = sum / count, rest = sum % count;
	unsigned __int128 deviations =
		accum->whole.squares - (unsigned __int128)(pivot * (sum + rest));

	return (struct moments){
		.count = accum->whole.count,
		.mean = (double)((number)sum / (number)count),
		.m2 = (double)((number)deviations - (number)rest * (number)rest / (number)count),
	};
}

static void widen(struct accum *accum, uint64_t count, double min, double max)
{
	if (!count)
		return;
	/* A bound that one part does not know stays unknown. */
	if (!accum->nr_bounded || min < accum->min || isnan(min))
		accum->min = min;
	if (!accum->nr_bounded || max > accum->max || isnan(max))
		accum->max = max;
	accum->nr_bounded += count;
}

void accum_add_weight(struct accum *accum, uint64_t count, number weight)
{
	accum->count += count;
	accum->rest += weight;
}

void accum_add_bounded(struct accum *accum, uint64_t count, number sum, double min, double max)
{
	accum_add_weight(accum, count, sum);
	widen(accum, count, min, max);
}

void accum_add_wholes(struct accum *accum, const int64_t *values, size_t nr, bool sketched)
{
	int64_t min = values[0], max = values[0];
	unsigned __int128 squares = 0;
	__int128 sum = 0;

	for (const int64_t *value = values; value < values + nr; value++) {
		min = MIN(min, *value);
		max = MAX(max, *value);
		sum += *value;
		squares += (unsigned __int128)((__int128)*value * *value);
	}
	accum->count += nr;
	widen(accum, nr, (double)min, (double)max);
	accum->whole.count += nr;
	accum->whole.sum += sum;
	accum->whole.squares += squares;
	if (sketched)
		sketch_add_wholes(&accum->sketch, values, nr);
}

void accum_add(struct accum *accum, number value, bool sketched)
{
	double real = (double)value;

	if (fabs(real) < ACCUM_WHOLE_LIMIT && real == (double)(int64_t)real) {
		accum_add_wholes(accum, &(int64_t){ (int64_t)real }, 1, sketched);
		return;
	}
	accum_add_bounded(accum, 1, value, real, real);
	moments_merge(&accum->real, (struct moments){ .count = 1, .mean = real });
	if (sketched)
		sketch_add(&accum->sketch, real);
}

void accum_merge(struct accum *into, const struct accum *from)
{
	accum_add_weight(into, from->count, from->rest);
	widen(into, from->nr_bounded, from->min, from->max);
	into->whole.count += from->whole.count;
	into->whole.sum += from->whole.sum;
	into->whole.squares += from->whole.squares;
	moments_merge(&into->real, from->real);
	sketch_merge(&into->sketch, &from->sketch);
	timeline_merge(&into->timeline, from->timeline);
	slowest_merge(&into->slowest, from->slowest);
}

void accum_shift(struct accum *accum, number time)
{
	if (accum->timeline)
		accum->timeline->origin += time;
	slowest_shift(accum->slowest, time);
}

static bool is_bounded(const struct accum *accum)
{
	return accum->count && accum->nr_bounded == accum->count;
}

number accum_mean(const struct accum *accum)
{
	return is_bounded(accum) ? (double)(accum_sum(accum) / accum->count) : NAN;
}

number accum_min(const struct accum *accum)
{
	return is_bounded(accum) ? accum->min : NAN;
}

number accum_max(const struct accum *accum)
{
	return is_bounded(accum) ? accum->max : NAN;
}

number accum_stdev(const struct accum *accum)
{
	struct moments all = whole_moments(accum);

	moments_merge(&all, accum->real);
	if (all.count < 2 || all.count != accum->count)
		return NAN;
	return sqrt(fmax(all.m2, 0) / (double)(all.count - 1));
}

number accum_quantile(const struct accum *accum, double q)
{
	if (!accum->count || accum->sketch.count != accum->count)
		return NAN;
	if (q <= 0 || q >= 1)
		return q <= 0 ? accum->min : accum->max;
	return fmin(fmax(sketch_quantile(&accum->sketch, q), accum->min), accum->max);
}

void accum_release(struct accum *accum)
{
	sketch_release(&accum->sketch);
	free(accum->timeline);
	slowest_free(accum->slowest);
	*accum = (struct accum){ 0 };
}
