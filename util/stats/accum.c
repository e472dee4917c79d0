#include "util/stats/accum.h"

#include "util/base/alloc.h"

#include <math.h>

/* The low bits of an accumulator's content say what the others hold. */
enum form {
	FORM_WEIGHT, /* a whole number */
	FORM_VALUE,  /* its only value, which is whole */
	FORM_SKETCHED_VALUE,
	FORM_FEW,
	FORM_DETAIL,
	NR_FORMS = 8,
};

/* Up to this many whole values take less room one by one than in a detail. */
#define MOST_FEW 12

struct few {
	uint32_t nr_sharers;
	bool sketched;
	int64_t values[]; /* as many as the accumulator's count */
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

/* NULL if it has another form. */
static void *pointer_in(const struct accum *accum, enum form form)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer shares its word with the form */
	return form_of(accum) == form ? (void *)(accum->content - form) : NULL;
}

static struct accum_detail *detail_in(const struct accum *accum)
{
	return pointer_in(accum, FORM_DETAIL);
}

/* The values of an accumulator that has them one by one. */
struct listed {
	int64_t values[MOST_FEW];
	size_t nr; /* 0 for any other */
	bool sketched;
};

static struct listed listed_in(const struct accum *accum)
{
	const struct few *few = pointer_in(accum, FORM_FEW);
	struct listed listed = { { number_in(accum) } };

	if (few) {
		listed.nr = accum->count;
		listed.sketched = few->sketched;
		memcpy(listed.values, few->values, listed.nr * sizeof(*few->values));
	} else if (form_of(accum) == FORM_VALUE || form_of(accum) == FORM_SKETCHED_VALUE) {
		listed.nr = 1;
		listed.sketched = form_of(accum) == FORM_SKETCHED_VALUE;
	}
	return listed;
}

static void release_content(struct accum *accum)
{
	struct accum_detail *detail = detail_in(accum);
	struct few *few = pointer_in(accum, FORM_FEW);

	if (few && !few->nr_sharers--)
		free(few);
	if (detail && !detail->nr_sharers--) {
		sketch_release(&detail->sketch);
		free(detail->timeline);
		slowest_free(detail->slowest);
		free(detail);
	}
	accum->content = 0;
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
		struct listed listed = listed_in(accum);

		detail_add_wholes(into, listed.values, listed.nr, listed.sketched);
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
	release_content(accum);
	accum->content = (uintptr_t)own + FORM_DETAIL;
	return own;
}

const struct accum_detail *accum_inspect(const struct accum *accum, struct accum *spare)
{
	if (detail_in(accum))
		return detail_in(accum);
	accum_merge(spare, accum);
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

/* Lists the values after those that it has, if all of them are few and alike. */
static bool add_to_few(struct accum *accum, const int64_t *values, size_t nr, bool sketched)
{
	if (accum->count + nr > MOST_FEW)
		return false;

	struct listed old = listed_in(accum);

	if (!accum_is_empty(accum) && (!old.nr || old.sketched != sketched))
		return false;

	struct few *few = must_calloc(1, sizeof(*few) + (old.nr + nr) * sizeof(*values));

	few->sketched = sketched;
	memcpy(mempcpy(few->values, old.values, old.nr * sizeof(*values)), values,
	       nr * sizeof(*values));
	release_content(accum);
	accum->content = (uintptr_t)few + FORM_FEW;
	return true;
}

void accum_add_wholes(struct accum *accum, const int64_t *values, size_t nr, bool sketched)
{
	if (nr == 1 && accum_is_empty(accum) && llabs(*values) < WEIGHT_LIMIT)
		accum->content =
			content_of(sketched ? FORM_SKETCHED_VALUE : FORM_VALUE, (intptr_t)*values);
	else if (!add_to_few(accum, values, nr, sketched))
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

static void share_content(struct accum *into, const struct accum *from)
{
	struct few *few = pointer_in(from, FORM_FEW);

	into->content = from->content;
	if (few)
		few->nr_sharers++;
	if (detail_in(from))
		detail_in(from)->nr_sharers++;
}

/* Returns false if the sum needs a detail. */
static bool add_plainly(struct accum *into, const struct accum *from)
{
	if (form_of(from) == FORM_WEIGHT)
		return add_small_weight(into, number_in(from));
	if (detail_in(into) || detail_in(from))
		return false;

	struct listed listed = listed_in(from);

	return add_to_few(into, listed.values, listed.nr, listed.sketched);
}

void accum_merge(struct accum *into, const struct accum *from)
{
	if (accum_is_empty(from))
		return;
	if (accum_is_empty(into))
		share_content(into, from);
	else if (!add_plainly(into, from))
		detail_add(accum_detail(into), from);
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
	const struct few *few = pointer_in(accum, FORM_FEW);
	int64_t sum = 0;

	if (!few)
		return detail ? detail->rest + (number)detail->whole.sum : number_in(accum);
	for (size_t i = 0; i < accum->count; i++)
		sum += few->values[i];
	return sum;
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

/* Its detail, or else one made in the zeroed `spare`, whose sketch only `sketched` fills. */
static const struct accum_detail *detail_for(const struct accum *accum, struct accum_detail *spare,
					     bool sketched)
{
	if (detail_in(accum))
		return detail_in(accum);

	struct listed listed = listed_in(accum);

	if (listed.nr)
		detail_add_wholes(spare, listed.values, listed.nr, sketched && listed.sketched);
	return spare;
}

number accum_min(const struct accum *accum)
{
	return is_bounded(accum) ? detail_for(accum, &(struct accum_detail){ 0 }, false)->min : NAN;
}

number accum_max(const struct accum *accum)
{
	return is_bounded(accum) ? detail_for(accum, &(struct accum_detail){ 0 }, false)->max : NAN;
}

number accum_stdev(const struct accum *accum)
{
	struct accum_detail spare = { 0 };
	const struct accum_detail *detail = detail_for(accum, &spare, false);
	struct moments all = whole_moments(detail);

	moments_merge(&all, detail->real);
	if (all.count < 2 || all.count != accum->count)
		return NAN;
	return sqrt(fmax(all.m2, 0) / (double)(all.count - 1));
}

static double detail_quantile(const struct accum_detail *detail, double q)
{
	if (q <= 0 || q >= 1)
		return q <= 0 ? detail->min : detail->max;
	return fmin(fmax(sketch_quantile(&detail->sketch, q), detail->min), detail->max);
}

number accum_quantile(const struct accum *accum, double q)
{
	struct accum_detail spare = { 0 };
	const struct accum_detail *detail = detail_for(accum, &spare, true);
	bool is_known = accum->count && detail->sketch.count == accum->count;
	double quantile = is_known ? detail_quantile(detail, q) : NAN;

	sketch_release(&spare.sketch);
	return quantile;
}

void accum_release(struct accum *accum)
{
	release_content(accum);
	accum->count = 0;
}
