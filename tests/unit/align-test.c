/* An alignment pairs equal items in order, and as many as the textbook's table does. */
#include "tests/unit/support.h"

#include "util/base/alloc.h"
#include "util/code/align.h"

enum {
	LONGEST = 60
};

static size_t longest_common(const uint64_t *a, size_t nr_a, const uint64_t *b, size_t nr_b)
{
	size_t table[LONGEST + 1][LONGEST + 1] = { 0 };

	for (size_t i = 0; i < nr_a; i++)
		for (size_t j = 0; j < nr_b; j++)
			table[i + 1][j + 1] = a[i] == b[j]			  ? table[i][j] + 1
					      : table[i][j + 1] > table[i + 1][j] ? table[i][j + 1]
										  : table[i + 1][j];
	return table[nr_a][nr_b];
}

static size_t count_pairs(const uint64_t *a, size_t nr_a, const uint64_t *b, size_t nr_b)
{
	struct alignment alignment = { 0 };
	size_t nr_pairs = 0, next = 0, in_gaps = 0;

	align_items(&alignment, a, nr_a, b, nr_b);
	for (size_t i = 0; i < nr_a; i++) {
		uint32_t partner = alignment.partners[0].at[i];

		if (partner == NO_ID)
			continue;
		assert_in_range(partner, next, nr_b - 1);
		assert_int_equal(a[i], b[partner]);
		assert_int_equal(alignment.partners[1].at[partner], i);
		next = partner + 1;
		nr_pairs++;
	}
	for (struct gap gap = { 0 }; alignment_next_gap(&alignment, &gap);)
		in_gaps += gap.end[0] - gap.start[0] + gap.end[1] - gap.start[1];
	assert_int_equal(in_gaps, nr_a + nr_b - 2 * nr_pairs);
	alignment_release(&alignment);
	return nr_pairs;
}

static void the_pairs_are_a_longest_common_subsequence(void **state)
{
	uint64_t seed = 18, a[LONGEST], b[LONGEST];

	(void)state;
	for (int round = 0; round < 3000; round++) {
		size_t nr_a = random_below(&seed, LONGEST), nr_b = random_below(&seed, LONGEST);
		uint64_t kinds = 1 + random_below(&seed, 20);

		for (size_t i = 0; i < LONGEST; i++) {
			a[i] = random_below(&seed, kinds);
			b[i] = random_below(&seed, kinds);
		}
		assert_int_equal(count_pairs(a, nr_a, b, nr_b), longest_common(a, nr_a, b, nr_b));
	}
}

static void more_edits_than_one_search_takes_lose_little(void **state)
{
	enum {
		NR = 40000
	};
	uint64_t seed = 19, *a = must_calloc(NR, sizeof(*a)), *b = must_calloc(NR, sizeof(*b));
	size_t untouched = 0;

	(void)state;
	for (size_t i = 0; i < NR; i++) {
		a[i] = random_below(&seed, 50);
		b[i] = random_below(&seed, 10) ? a[i] : random_below(&seed, 50);
		untouched += a[i] == b[i];
	}
	assert_in_range(count_pairs(a, NR, b, NR), untouched - 10, NR);
	free(a);
	free(b);
}

static struct source_file file_of(const char *text)
{
	struct source_file file = { 0 };

	for (struct span rest = span_of(text), line; span_next(&rest, '\n', &line);)
		array_push(&file.lines, line);
	return file;
}

static void comments_and_blanks_never_pull_code_out_of_line(void **state)
{
	struct source_file old = file_of("f(a,b);\n// 1\n// 2\n\nputs(\"/* a\");\nc = '\"'; // x");
	struct source_file new =
		file_of("// 1\n// 2\n/* g();\n*/ f(a, b);\n\nputs(\"/*a\");\nc = '\"';");
	const uint32_t partners[] = { 3, NO_ID, NO_ID, 4, NO_ID, 6 };
	const bool expected[] = { false, false, false, true, false, true, true };
	struct alignment alignment = { 0 };
	bool *is_code = source_find_code(&new);

	(void)state;
	align_sources(&alignment, &old, &new);
	assert_memory_equal(alignment.partners[0].at, partners, sizeof(partners));
	assert_memory_equal(is_code, expected, sizeof(expected));
	free(is_code);
	alignment_release(&alignment);
	array_release(&old.lines);
	array_release(&new.lines);
}

TEST_MAIN(cmocka_unit_test(the_pairs_are_a_longest_common_subsequence),
	  cmocka_unit_test(more_edits_than_one_search_takes_lose_little),
	  cmocka_unit_test(comments_and_blanks_never_pull_code_out_of_line))
