/* The fast ways to order and round numbers and names agree with the C library's. */
#include "tests/unit/support.h"

#include "ui/column/style.h"
#include "util/base/array.h"
#include "util/base/number.h"
#include "util/stats/radix.h"

enum {
	MOST = 3000
};

static double random_figure(uint64_t *seed, int exponents)
{
	static const double special[] = { 0.0, -0.0, INFINITY, -INFINITY, 5e-324, -5e-324 };

	if (!random_below(seed, 10))
		return special[random_below(seed, ARRAY_SIZE(special))];
	return ldexp((double)random_below(seed, 2000) - 1000,
		     (int)random_below(seed, (uint64_t)exponents) - exponents / 2);
}

static void a_radix_sort_is_ordered_and_stable(void **state)
{
	static double figures[MOST];
	static struct keyed items[MOST];
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 300; round++) {
		size_t count = random_below(&seed, round % 2 ? MOST : 100);

		for (size_t i = 0; i < count; i++) {
			figures[i] = random_figure(&seed, 1 + round * 6);
			items[i] = (struct keyed){ radix_key(figures[i]), &figures[i] };
		}
		radix_sort(items, count);
		for (size_t i = 1; i < count; i++) {
			const double *a = items[i - 1].item, *b = items[i].item;

			assert_true(*a < *b || (*a == *b && a < b));
		}
	}
}

static void names_are_ordered_as_by_strverscmp(void **state)
{
	struct strbuf keys[2] = { 0 };
	uint64_t seed = 2;

	(void)state;
	for (int round = 0; round < 100000; round++) {
		char a[7] = { 0 }, b[7] = { 0 };

		for (size_t i = 0; i < 6; i++) {
			a[i] = "0019a."[random_below(&seed, 7)];
			b[i] = "0019a."[random_below(&seed, 7)];
		}
		memcpy(b, a, random_below(&seed, 6));
		for (int i = 0; i < 2; i++) {
			strbuf_reset(&keys[i]);
			readable_preset.add_sort_key(&keys[i], i ? b : a);
		}
		assert_int_equal(COMPARE(strcmp(strbuf_str(&keys[0]), strbuf_str(&keys[1])), 0),
				 COMPARE(strverscmp(a, b), 0));
	}
	strbuf_release(&keys[0]);
	strbuf_release(&keys[1]);
}

static void strings_are_ranked_as_by_strcmp(void **state)
{
	static char strings[MOST][28];
	static struct keyed items[MOST];
	uint64_t seed = 4;

	(void)state;
	for (size_t i = 0; i < MOST; i++) {
		for (size_t at = 0, len = random_below(&seed, 28); at < len; at++)
			strings[i][at] = random_below(&seed, 12) ? 'a' : '\xe9';
		items[i].item = strings[i];
	}
	radix_sort_strings(items, MOST);
	assert_int_equal(items[0].key, 0);
	for (size_t i = 1; i < MOST; i++) {
		int order = strcmp(items[i - 1].item, items[i].item);

		assert_true(order <= 0);
		assert_int_equal(items[i].key, order ? i : items[i - 1].key);
	}
}

static void whole_numbers_are_those_that_rounding_keeps(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int round = 0; round < 100000; round++) {
		number value =
			ldexpl((number)random_below(&seed, UINT64_MAX) * (round % 2 ? 1 : -1),
			       2 - (int)random_below(&seed, round % 3 ? 6 : 70));

		assert_int_equal(number_is_whole(value),
				 fabsl(value) < 0x1p64L && value == rintl(value));
	}
	assert_false(number_is_whole(NAN) || number_is_whole(INFINITY));
}

TEST_MAIN(cmocka_unit_test(a_radix_sort_is_ordered_and_stable),
	  cmocka_unit_test(names_are_ordered_as_by_strverscmp),
	  cmocka_unit_test(strings_are_ranked_as_by_strcmp),
	  cmocka_unit_test(whole_numbers_are_those_that_rounding_keeps))
