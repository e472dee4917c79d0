#include "util/stats/sketch.h"

#include "util/base/alloc.h"
#include "util/base/compiler.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* A little under 1%, so that rounding at the edge of a bin stays within the promise. */
#define ACCURACY 0.0099
#define GAMMA ((1 + ACCURACY) / (1 - ACCURACY))

/* Lifts the bin of the smallest double above 0, which leaves the sign for negative values. */
#define INDEX_BIAS 40000

/* A sketch of so many values fills the gaps between its bins, if they span no more than this. */
#define BUSY_COUNT 512
#define LONGEST_RUN 1024
#define VALUES_FOR_A_BIN 2 /* so that an outlier among few values costs little room */

#define BINS_PER_CACHE_LINE (CACHE_LINE / sizeof(struct sketch_bin))

/*
 * Nearly all values lie between 1 and 2^48, where a table takes the logarithm's place. A double's
 * exponent and first mantissa bits pick a cell, which is so narrow that it meets at most two bins.
 */
#define TABLE_OCTAVES 48
#define CELL_BITS 6

static struct {
	double top; /* of the lower bin */
	int32_t index;
} cells[TABLE_OCTAVES << CELL_BITS];

static int32_t index_by_logarithm(double size)
{
	return (int32_t)ceil(log(size) / log(GAMMA)) + INDEX_BIAS;
}

__attribute__((constructor)) static void fill_cells(void)
{
	for (int i = 0; i < (int)ARRAY_SIZE(cells); i++) {
		cells[i].index = index_by_logarithm(
			ldexp(1 + ldexp(i % (1 << CELL_BITS), -CELL_BITS), i >> CELL_BITS));
		cells[i].top = pow(GAMMA, cells[i].index - INDEX_BIAS);
	}
}

static uint64_t leading_bits(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits >> (DBL_MANT_DIG - 1 - CELL_BITS);
}

static inline int32_t index_of(double value)
{
	uint64_t cell = leading_bits(value) - leading_bits(1);

	if (cell < ARRAY_SIZE(cells))
		return cells[cell].index + (value > cells[cell].top);
	if (value == 0)
		return 0;
	return value < 0 ? -index_by_logarithm(-value) : index_by_logarithm(value);
}

double sketch_bin_value(const struct sketch_bin *bin)
{
	if (!bin->index)
		return 0;
	return copysign(2 * pow(GAMMA, abs(bin->index) - INDEX_BIAS) / (GAMMA + 1), bin->index);
}

/* The first bin at or above `index`. The search has no branch for the CPU to guess. */
static size_t place_of(const struct sketch *sketch, int32_t index)
{
	const struct sketch_bin *first = sketch->bins.at;
	size_t count = sketch->bins.nr;

	if (!count)
		return 0;
	for (; count > 1; count -= count / 2)
		first += first[count / 2].index <= index ? count / 2 : 0;
	return (size_t)(first - sketch->bins.at) + (first->index < index);
}

static void add_to_bin(struct sketch *sketch, int32_t index, uint64_t count)
{
	size_t place = place_of(sketch, index), after = sketch->bins.nr - place;

	if (!after || sketch->bins.at[place].index != index) {
		array_extend(&sketch->bins, sketch->bins.nr + 1);
		memmove(&sketch->bins.at[place + 1], &sketch->bins.at[place],
			after * sizeof(struct sketch_bin));
		sketch->bins.at[place] = (struct sketch_bin){ .index = index };
	}
	sketch->bins.at[place].count += count;
	sketch->count += count;
}

/* Adds the bins that are missing between the one of `index` and the last. */
static void fill_gaps(struct sketch *sketch, int32_t index)
{
	int32_t last = array_last(&sketch->bins).index;
	size_t nr_old = sketch->bins.nr;

	if (last - index >= (int32_t)MIN(sketch->count / VALUES_FOR_A_BIN, LONGEST_RUN))
		return;
	array_extend(&sketch->bins, place_of(sketch, index) + (size_t)(last - index) + 1);
	struct sketch_bin *bins = sketch->bins.at;

	for (size_t nr = sketch->bins.nr; nr > nr_old; last--)
		bins[--nr] = bins[nr_old - 1].index == last ? bins[--nr_old]
							    : (struct sketch_bin){ .index = last };
}

static __attribute__((noinline)) void add_by_search(struct sketch *sketch, int32_t index)
{
	add_to_bin(sketch, index, 1);
	if (sketch->count >= BUSY_COUNT)
		fill_gaps(sketch, index);
}

/* Without gaps, a bin lies as far before the last as its index is below that one's. */
ALWAYS_INLINE bool add_without_search(struct sketch_bin *last, size_t nr_bins, int32_t index)
{
	size_t distance = (uint32_t)(last->index - index);

	if (distance >= nr_bins || (last - distance)->index != index)
		return false;
	(last - distance)->count++;
	return true;
}

void sketch_add(struct sketch *sketch, double value)
{
	int32_t index = index_of(value);

	if (sketch->bins.nr &&
	    add_without_search(&array_last(&sketch->bins), sketch->bins.nr, index))
		sketch->count++;
	else
		add_by_search(sketch, index);
}

void sketch_add_wholes(struct sketch *sketch, const int64_t *values, size_t nr)
{
	/* Many values touch most bins, which have left the cache since the last ones came. */
	for (size_t i = 0; i < sketch->bins.nr && 4 * nr >= sketch->bins.nr;
	     i += BINS_PER_CACHE_LINE)
		__builtin_prefetch(&sketch->bins.at[i]);
	for (const int64_t *end = values + nr; values < end;) {
		sketch_add(sketch, (double)*values++);

		struct sketch_bin *last = &array_last(&sketch->bins);
		size_t nr_bins = sketch->bins.nr;
		const int64_t *first = values;

		while (values < end && add_without_search(last, nr_bins, index_of((double)*values)))
			values++;
		sketch->count += (size_t)(values - first);
	}
}

void sketch_merge(struct sketch *into, const struct sketch *from)
{
	array_for_each(bin, &from->bins)
		if (bin->count)
			add_to_bin(into, bin->index, bin->count);
}

double sketch_quantile(const struct sketch *sketch, double q)
{
	/* The margin keeps 0.07 * 100, which is just above 7, at rank 7. */
	double rank = q * (double)sketch->count * (1 - 1e-14);
	uint64_t seen = 0;

	array_for_each(bin, &sketch->bins) {
		seen += bin->count;
		if (bin->count && (double)seen >= rank)
			return sketch_bin_value(bin);
	}
	return NAN;
}

void sketch_release(struct sketch *sketch)
{
	array_release(&sketch->bins);
	*sketch = (struct sketch){ 0 };
}
