#include "util/stats/accum.h"

#include "util/base/alloc.h"

#include <math.h>

/* The low bits of an accumulator's content say what the others hold. */
enum form {
	FORM_WEIGHT, /* a whole number */
	FORM_VALUE,  /* its only value, which is whole */
	FORM_SKETCHED_VALUE,
	FORM_DETAIL,
	NR_FORMS,
};

/* Twice this still leaves room for the form. */
#define WEIGHT_LIMIT (INTPTR_MAX / NR_FORMS / 2)

static enum form form_of(const struct accum *accum)
{
	return (enum form)(accum->content % NR_FORMS);
}

static intptr_t number_in(const struct accum *accum)
{
	return (intptr_t)(accum->content - form_of(accum)) / NR_FORMS;
}

static uintptr_t content_of(enum form form, intptr_t whole)
{
	return (uintptr_t)whole * NR_FORMS + form;
}

/* NULL if it has none. */
static struct accum_detail *detail_in(const struct accum *accum)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer shares its word with the form */
	return form_of(accum) == FORM_DETAIL ? (void *)(accum->content - FORM_DETAIL) : NULL;
}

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

static struct moments whole_moments(const struct accum_detail *detail)
{
	__int128 count = detail->whole.count, sum = detail->whole.sum;

	if (!count)
		return (struct moments){ 0 };

	/* Deviations from the integer part of the mean sum exactly, so nothing cancels. */
	__int128 pivot = sum / count, rest = sum % count;
	unsigned __int128 deviations =
		detail->whole.squares - (unsigned __int128)(pivot * (sum + rest));

	return (struct moments){
		.count = detail->whole.count,
		.mean = (double)((number)sum / (number)count),
		.m2 = (double)((number)deviations - (number)rest * (number)rest / (number)count),
	};
}

static void widen(struct accum_detail *detail, uint64_t count, double min, double max)
{
	if (!count)
		return;
	/* A bound that one part does not know stays unknown. */
	if (!detail->nr_bounded || min < detail->min || isnan(min))
		detail->min = min;
	if (!detail->nr_bounded || max > detail->max || isnan(max))
		detail->max = max;
	detail->nr_bounded += count;
}

static void detail_add_wholes(struct accum_detail *detail, const int64_t *values, size_t nr,
			      bool sketched)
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
	widen(detail, nr, (double)min, (double)max);
	detail->whole.count += nr;
	detail->whole.sum += sum;
	detail->whole.squares += squares;
	if (sketched)
		sketch_add_wholes(&detail->sketch, values, nr);
}

static void detail_add(struct accum_detail *into, const struct accum *accum)
{
	const struct accum_detail *from = detail_in(accum);

	if (form_of(accum) == FORM_WEIGHT) {
		into->rest += number_in(accum);
	} else if (!from) {
		detail_add_wholes(into, &(int64_t){ number_in(accum) }, 1,
				  form_of(accum) == FORM_SKETCHED_VALUE);
	} else {
		into->rest += from->rest;
		widen(into, from->nr_bounded, from->min, from->max);
		into->whole.count += from->whole.count;
		into->whole.sum += from->whole.sum;
		into->whole.squares += from->whole.squares;
		moments_merge(&into->real, from->real);
		sketch_merge(&into->sketch, &from->sketch);
		timeline_merge(&into->timeline, from->timeline);
		slowest_merge(&into->slowest, from->slowest);
	}
}

struct accum_detail *accum_detail(struct accum *accum)
{
	struct accum_detail *old = detail_in(accum);

	if (old && !old->nr_sharers)
		return old;

	struct accum_detail *own = must_calloc(1, sizeof(*own));

	detail_add(own, accum);
	if (old)
		old->nr_sharers--;
	accum->content = (uintptr_t)own + FORM_DETAIL;
	return own;
}

const struct accum_detail *accum_inspect(const struct accum *accum, struct accum *spare)
{
	if (detail_in(accum))
		return detail_in(accum);
	*spare = *accum;
	return accum_detail(spare);
}

static bool add_small_weight(struct accum *accum, intptr_t weight)
{
	if (form_of(accum) != FORM_WEIGHT || labs(number_in(accum) + weight) >= WEIGHT_LIMIT)
		return false;
	accum->content = content_of(FORM_WEIGHT, number_in(accum) + weight);
	return true;
}

void accum_add_weight(struct accum *accum, uint64_t count, number weight)
{
	double real = (double)weight;
	bool is_small = fabs(real) < (double)WEIGHT_LIMIT && (intptr_t)real == weight;

	if (!is_small || !add_small_weight(accum, (intptr_t)real))
		accum_detail(accum)->rest += weight;
	accum->count += count;
}

void accum_add_bounded(struct accum *accum, uint64_t count, number sum, double min, double max)
{
	struct accum_detail *detail = accum_detail(accum);

	detail->rest += sum;
	widen(detail, count, min, max);
	accum->count += count;
}

void accum_add_wholes(struct accum *accum, const int64_t *values, size_t nr, bool sketched)
{
	if (nr == 1 && accum_is_empty(accum) && llabs(*values) < WEIGHT_LIMIT)
		accum->content =
			content_of(sketched ? FORM_SKETCHED_VALUE : FORM_VALUE, (intptr_t)*values);
	else
		detail_add_wholes(accum_detail(accum), values, nr, sketched);
	accum->count += nr;
}

void accum_add(struct accum *accum, number value, bool sketched)
{
	double real = (double)value;

	if (fabs(real) < ACCUM_WHOLE_LIMIT && real == (double)(int64_t)real) {
		accum_add_wholes(accum, &(int64_t){ (int64_t)real }, 1, sketched);
		return;
	}
	accum_add_bounded(accum, 1, value, real, real);
	moments_merge(&accum_detail(accum)->real, (struct moments){ .count = 1, .mean = real });
	if (sketched)
		sketch_add(&accum_detail(accum)->sketch, real);
}

void accum_merge(struct accum *into, const struct accum *from)
{
	if (accum_is_empty(from))
		return;
	if (accum_is_empty(into)) {
		into->content = from->content;
		if (detail_in(from))
			detail_in(from)->nr_sharers++;
	} else if (form_of(from) != FORM_WEIGHT || !add_small_weight(into, number_in(from))) {
		detail_add(accum_detail(into), from);
	}
	into->count += from->count;
}

void accum_shrink(struct accum *accum)
{
	const struct accum_detail *detail = detail_in(accum);
	struct accum small = { 0 };

	if (!detail || detail->real.count || detail->timeline || detail->slowest)
		return;
	if (!detail->nr_bounded && !detail->whole.count && !detail->sketch.count)
		accum_add_weight(&small, accum->count, accum_sum(accum));
	else if (accum->count == 1 && detail->whole.count && detail->rest == 0)
		accum_add(&small, accum_sum(accum), detail->sketch.count);
	else
		return;
	accum_release(accum);
	*accum = small;
}

void accum_shift(struct accum *accum, number time)
{
	if (accum_timeline(accum))
		accum_detail(accum)->timeline->origin += time;
	if (accum_slowest(accum))
		slowest_shift(accum_detail(accum)->slowest, time);
}

bool accum_is_exact(const struct accum *accum)
{
	const struct accum_detail *detail = detail_in(accum);

	return !detail || (!detail->real.count && number_is_whole(detail->rest));
}

const struct timeline *accum_timeline(const struct accum *accum)
{
	return detail_in(accum) ? detail_in(accum)->timeline : NULL;
}

const struct slowest *accum_slowest(const struct accum *accum)
{
	return detail_in(accum) ? detail_in(accum)->slowest : NULL;
}

number accum_sum(const struct accum *accum)
{
	const struct accum_detail *detail = detail_in(accum);

	return detail ? detail->rest + (number)detail->whole.sum : number_in(accum);
}

static bool is_bounded(const struct accum *accum)
{
	if (detail_in(accum))
		return accum->count && detail_in(accum)->nr_bounded == accum->count;
	return form_of(accum) != FORM_WEIGHT;
}

number accum_mean(const struct accum *accum)
{
	return is_bounded(accum) ? (double)(accum_sum(accum) / accum->count) : NAN;
}

number accum_min(const struct accum *accum)
{
	if (!is_bounded(accum))
		return NAN;
	return detail_in(accum) ? detail_in(accum)->min : (double)number_in(accum);
}

number accum_max(const struct accum *accum)
{
	if (!is_bounded(accum))
		return NAN;
	return detail_in(accum) ? detail_in(accum)->max : (double)number_in(accum);
}

number accum_stdev(const struct accum *accum)
{
	const struct accum_detail *detail = detail_in(accum);

	if (!detail)
		return NAN;

	struct moments all = whole_moments(detail);

	moments_merge(&all, detail->real);
	if (all.count < 2 || all.count != accum->count)
		return NAN;
	return sqrt(fmax(all.m2, 0) / (double)(all.count - 1));
}

number accum_quantile(const struct accum *accum, double q)
{
	const struct accum_detail *detail = detail_in(accum);

	if (!detail)
		return form_of(accum) == FORM_SKETCHED_VALUE ? accum_sum(accum) : NAN;
	if (!accum->count || detail->sketch.count != accum->count)
		return NAN;
	if (q <= 0 || q >= 1)
		return q <= 0 ? detail->min : detail->max;
	return fmin(fmax(sketch_quantile(&detail->sketch, q), detail->min), detail->max);
}

void accum_release(struct accum *accum)
{
	struct accum_detail *detail = detail_in(accum);

	if (detail && !detail->nr_sharers--) {
		sketch_release(&detail->sketch);
		free(detail->timeline);
		slowest_free(detail->slowest);
		free(detail);
	}
	*accum = (struct accum){ 0 };
}
