/* The expected values are from SciPy 1.10.1, and those of the corrections from R 4.2.2. */
#include "tests/unit/support.h"

#include "util/base/compiler.h"
#include "util/stats/inference.h"

static void t_distribution(void **state)
{
	/* t, degrees of freedom, 2 * t.sf(|t|), t.isf(0.025) */
	static const double cases[][4] = {
		{ 0, 3, 1, 3.1824463052842638 },
		{ 0.5, 1, 0.7048327646991336, 12.706204736432102 },
		{ 2, 2.5, 0.157391495757966, 3.574654842011878 },
		{ 2.776, 4, 0.0500227783199764, 2.7764451051977996 },
		{ -3.3, 7.9, 0.011051818249654597, 2.311094927674585 },
		{ 12, 30, 5.580185415199261e-13, 2.042272456301238 },
		{ 1.96, 1e6, 0.04999606758526978, 1.959966356814107 },
		{ 40, 3, 3.438068078915854e-05, 3.1824463052842638 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_close(student_t_p(cases[i][0], cases[i][1]), cases[i][2], 1e-7);
		assert_close(student_t_critical(0.05, cases[i][1]), cases[i][3], 1e-7);
	}
	assert_close(normal_p(-2.5), 0.012419330651552265, 1e-12);
}

static void welch(void **state)
{
	/* Of 19.1 22.4 18.7 25.0 21.3 and 27.5 24.1 33.8 29.0. */
	struct sample_summary a = { 5, 21.3, 6.625 }, b = { 4, 28.6, 48.66 / 3 };

	(void)state;
	assert_close(welch_test(a, b).p, 0.02624962862128422, 1e-9);
	a.variance = b.variance = 0;
	assert_close(welch_test(a, b).p, 0, 0);
	assert_close(welch_test(a, a).p, 1, 0);
}

static void mann_whitney_exact(void **state)
{
	double a[50] = { 19.1, 22.4, 18.7, 25.0, 21.3 }, b[50] = { 27.5, 24.1, 33.8, 29.0 };

	(void)state;
	assert_close(mann_whitney_p(a, 5, b, 4), 0.031746031746031744, 1e-12);
	for (int i = 0; i < 50; i++) {
		a[i] = 2 * i;
		b[i] = 2 * i + 21;
	}
	assert_close(mann_whitney_p(a, 50, b, 50), 0.001055016471113676, 1e-9);
}

static void mann_whitney_with_ties(void **state)
{
	double a[30] = { 1, 2, 2, 3, 5 }, b[40] = { 2, 3, 3, 6, 7, 7 };

	(void)state;
	assert_close(mann_whitney_p(a, 5, b, 6), 0.12121212121212122, 1e-12); /* permutation_test */
	assert_close(mann_whitney_p(a + 1, 2, a + 1, 2), 1, 0);
	for (int i = 0; i < 40; i++) {
		a[i % 30] = i % 30 % 7;
		b[i] = i % 9;
	}
	assert_close(mann_whitney_p(a, 30, b, 40), 0.16006442610273153, 1e-9);
}

static void corrections(void **state)
{
	double holm[] = { .01, .04, .03, .005, .5, .03 }, bh[] = { .01, .04, .03, .005, .5, .03 };
	static const double expected[][6] = { { .05, .12, .12, .03, .5, .12 },
					      { .03, .048, .045, .03, .5, .045 } };

	(void)state;
	adjust_holm(holm, ARRAY_SIZE(holm));
	adjust_benjamini_hochberg(bh, ARRAY_SIZE(bh));
	for (size_t i = 0; i < ARRAY_SIZE(holm); i++) {
		assert_close(holm[i], expected[0][i], 1e-12);
		assert_close(bh[i], expected[1][i], 1e-12);
	}
}

TEST_MAIN(cmocka_unit_test(t_distribution), cmocka_unit_test(welch),
	  cmocka_unit_test(mann_whitney_exact), cmocka_unit_test(mann_whitney_with_ties),
	  cmocka_unit_test(corrections))
