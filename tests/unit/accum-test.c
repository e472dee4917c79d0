#include "tests/unit/support.h"

#include "util/stats/accum.h"

#include <math.h>
#include <stdlib.h>

#define MOST_VALUES 400

/* Heavy-tailed, with zeros and, unless `whole`, fractions and negatives. */
static size_t draw(uint64_t *seed, bool whole, double *values)
{
	size_t count = 2 + random_below(seed, MOST_VALUES - 2);

	for (size_t i = 0; i < count; i++) {
		double size = random_below(seed, 20) ? exp(25 * random_fraction(seed)) : 0;

		values[i] = whole ? floor(size) : size * (random_below(seed, 4) ? 1e-3 : -1e-3);
	}
	return count;
}

static int ascending(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static number two_pass_stdev(const double *values, size_t count)
{
	number sum = 0, squares = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	for (size_t i = 0; i < count; i++)
		squares += (values[i] - sum / count) * (values[i] - sum / count);
	return sqrtl(squares / (count - 1));
}

static void any_split_merges_to_the_same_figures(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 300; round++) {
		uint64_t seed = round << 32;
		bool whole = round % 2;
		double values[MOST_VALUES], tolerance = whole ? 0 : 1e-9;
		size_t count = draw(&seed, whole, values);
		struct accum direct = { 0 }, merged = { 0 }, parts[7] = { 0 };

		for (size_t i = 0; i < count; i++) {
			accum_add(&direct, values[i], true);
			accum_add(&parts[random_below(&seed, ARRAY_SIZE(parts))], values[i], true);
		}
		for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
			accum_merge(&merged, &parts[i]);
			accum_release(&parts[i]);
		}
		assert_int_equal(merged.count, count);
		assert_close(accum_sum(&merged), accum_sum(&direct), tolerance);
		assert_close(accum_stdev(&merged), accum_stdev(&direct), tolerance);
		assert_close(accum_stdev(&merged), two_pass_stdev(values, count), 1e-9);
		assert_close(accum_quantile(&merged, 0.9), accum_quantile(&direct, 0.9), 0);
		qsort(values, count, sizeof(*values), ascending);
		assert_close(accum_min(&merged), values[0], 0);
		assert_close(accum_max(&merged), values[count - 1], 0);
		accum_release(&direct);
		accum_release(&merged);
	}
}

static void quantiles_are_within_one_percent(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 200; round++) {
		uint64_t seed = round << 32;
		double values[MOST_VALUES];
		size_t count = draw(&seed, round % 2, values);
		struct accum accum = { 0 };

		for (size_t i = 0; i < count; i++)
			accum_add(&accum, values[i], true);
		qsort(values, count, sizeof(*values), ascending);
		for (size_t percent = 1; percent <= 100; percent++)
			assert_close(accum_quantile(&accum, (double)percent / 100),
				     values[(percent * count + 99) / 100 - 1], 0.01);
		accum_release(&accum);
	}
}

static void a_constant_has_exact_quantiles_and_no_spread(void **state)
{
	struct accum accum = { 0 };

	(void)state;
	for (int i = 0; i < 1000; i++)
		accum_add(&accum, 4096, true);
	assert_close(accum_quantile(&accum, 0.5), 4096, 0);
	assert_close(accum_stdev(&accum), 0, 0);
	accum_release(&accum);
}

static void a_small_spread_survives_a_large_mean(void **state)
{
	struct accum accum = { 0 };

	(void)state;
	for (int i = -1; i <= 1; i++)
		accum_add(&accum, 1e14L + i, false);
	assert_close(accum_stdev(&accum), 1, 1e-15);
	accum_release(&accum);
}

static void statistics_need_every_value(void **state)
{
	struct accum accum = { 0 };

	(void)state;
	accum_add(&accum, 1, true);
	accum_add(&accum, 3, true);
	accum_add_bounded(&accum, 2, 12, 5, 7);
	assert_close(accum_mean(&accum), 4, 0);
	assert_close(accum_max(&accum), 7, 0);
	assert_true(isnan(accum_stdev(&accum)) && isnan(accum_quantile(&accum, 0.5)));
	accum_add_weight(&accum, 1, 9);
	assert_true(isnan(accum_mean(&accum)) && isnan(accum_min(&accum)));
	accum_release(&accum);
}

/* Bin i holds the values above gamma^(i-1), up to gamma^i. */
static void the_table_of_bins_follows_the_logarithm(void **state)
{
	const double gamma = 1.0099 / 0.9901;
	uint64_t seed = 9;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		double value = exp(40 * random_fraction(&seed) - 3);
		struct sketch sketch = { 0 };

		sketch_add(&sketch, value);
		assert_close(sketch_quantile(&sketch, 0.5),
			     2 * pow(gamma, ceil(log(value) / log(gamma))) / (gamma + 1), 1e-9);
		sketch_release(&sketch);
	}
}

/* Merging adds no empty bins. */
static void assert_same_bins(const struct sketch *busy, const struct sketch *merged)
{
	size_t nr_used = 0;

	array_for_each(bin, &busy->bins) {
		if (!bin->count)
			continue;
		assert_true(nr_used < merged->bins.nr);
		assert_int_equal(bin->index, merged->bins.at[nr_used].index);
		assert_int_equal(bin->count, merged->bins.at[nr_used++].count);
	}
	assert_int_equal(nr_used, merged->bins.nr);
	assert_int_equal(busy->count, merged->count);
}

static void a_busy_sketch_counts_as_merged_ones_do(void **state)
{
	struct sketch busy = { 0 }, batched = { 0 }, merged = { 0 };
	int64_t values[5000];
	uint64_t seed = 4;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		struct sketch one = { 0 };

		values[i] =
			(int64_t)exp((double)i / 125 * random_fraction(&seed)) * (i % 7 ? 1 : -1) -
			1;
		sketch_add(&busy, (double)values[i]);
		sketch_add(&one, (double)values[i]);
		sketch_merge(&merged, &one);
		sketch_release(&one);
	}
	sketch_add_wholes(&batched, values, ARRAY_SIZE(values));
	assert_same_bins(&busy, &merged);
	assert_same_bins(&batched, &merged);
	sketch_release(&busy);
	sketch_release(&batched);
	sketch_release(&merged);
}

/* Each count has its own form: one value, a few, or many. */
static void a_copy_keeps_its_figures_while_the_original_grows(void **state)
{
	double values[40], sum = 0;
	struct accum growing = { 0 }, copies[ARRAY_SIZE(values)] = { 0 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		values[i] = 1000 + 37 * (double)(i * i);
		accum_add(&growing, values[i], true);
		accum_merge(&copies[i], &growing);
	}
	accum_release(&growing);
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		assert_int_equal(copies[i].count, i + 1);
		assert_close(accum_sum(&copies[i]), sum += values[i], 0);
		assert_close(accum_min(&copies[i]), values[0], 0);
		assert_close(accum_max(&copies[i]), values[i], 0);
		assert_close(accum_quantile(&copies[i], 0.5), values[i / 2], 0.01);
		if (i)
			assert_close(accum_stdev(&copies[i]), two_pass_stdev(values, i + 1), 1e-12);
		accum_release(&copies[i]);
	}
}

TEST_MAIN(cmocka_unit_test(a_copy_keeps_its_figures_while_the_original_grows),
	  cmocka_unit_test(the_table_of_bins_follows_the_logarithm),
	  cmocka_unit_test(a_busy_sketch_counts_as_merged_ones_do),
	  cmocka_unit_test(any_split_merges_to_the_same_figures),
	  cmocka_unit_test(quantiles_are_within_one_percent),
	  cmocka_unit_test(a_constant_has_exact_quantiles_and_no_spread),
	  cmocka_unit_test(a_small_spread_survives_a_large_mean),
	  cmocka_unit_test(statistics_need_every_value))
