#include "util/stats/sketch.h"

#include <math.h>
#include <string.h>

/* A little under 1%, so that rounding at the edge of a bin stays within the promise. */
#define ACCURACY 0.0099
#define GAMMA ((1 + ACCURACY) / (1 - ACCURACY))

/* Lifts the bin of the smallest double above 0, which leaves the sign for negative values. */
#define INDEX_BIAS 40000

static int32_t index_of(double value)
{
	if (value == 0)
		return 0;
	int32_t index = (int32_t)ceil(log(fabs(value)) / log(GAMMA)) + INDEX_BIAS;

	return value < 0 ? -index : index;
}

double sketch_bin_value(const struct sketch_bin *bin)
{
	if (!bin->index)
		return 0;
	return copysign(2 * pow(GAMMA, abs(bin->index) - INDEX_BIAS) / (GAMMA + 1), bin->index);
}

static void add_to_bin(struct sketch *sketch, int32_t index, uint64_t count)
{
	size_t low = 0, high = sketch->bins.nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (sketch->bins.at[middle].index < index)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == sketch->bins.nr || sketch->bins.at[low].index != index) {
		size_t after = sketch->bins.nr - low;

		array_extend(&sketch->bins, sketch->bins.nr + 1);
		memmove(&sketch->bins.at[low + 1], &sketch->bins.at[low],
			after * sizeof(struct sketch_bin));
		sketch->bins.at[low] = (struct sketch_bin){ .index = index };
	}
	sketch->bins.at[low].count += count;
	sketch->count += count;
}

void sketch_add(struct sketch *sketch, double value)
{
	add_to_bin(sketch, index_of(value), 1);
}

void sketch_merge(struct sketch *into, const struct sketch *from)
{
	array_for_each(bin, &from->bins)
		add_to_bin(into, bin->index, bin->count);
}

double sketch_quantile(const struct sketch *sketch, double q)
{
	/* The margin keeps 0.07 * 100, which is just above 7, at rank 7. */
	double rank = q * (double)sketch->count * (1 - 1e-14);
	uint64_t seen = 0;

	array_for_each(bin, &sketch->bins) {
		seen += bin->count;
		if ((double)seen >= rank)
			return sketch_bin_value(bin);
	}
	return NAN;
}

void sketch_release(struct sketch *sketch)
{
	array_release(&sketch->bins);
	sketch->count = 0;
}
