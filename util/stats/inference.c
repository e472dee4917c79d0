#include "util/stats/inference.h"

#include "util/base/alloc.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
	MOST_TERMS = 10000,
	EXACT_LIMIT = 50,
	EXACT_LIMIT_WITH_TIES = 25,
};

static double log_gamma(double x)
{
	int sign;

	return lgamma_r(x, &sign);
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
	double value = 1, upper = 1, lower = 0;

	for (int term = 1; term < MOST_TERMS; term++) {
		double m = floor(term / 2.0);
		double numerator = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
		double d = numerator * x / ((a + term - 1) * (a + term));

		upper = 1 + d / upper;
		lower = 1 + d * lower;
		upper = upper == 0 ? DBL_MIN : upper;
		lower = 1 / (lower == 0 ? DBL_MIN : lower);
		value *= upper * lower;
		if (fabs(upper * lower - 1) < DBL_EPSILON)
			break;
	}
	return 1 / value;
}

/* I_x(a, b). `rest` is 1 - x, which the caller knows more exactly. */
static double regularised_beta(double a, double b, double x, double rest)
{
	double front =
		exp(a * log(x) + b * log(rest) + log_gamma(a + b) - log_gamma(a) - log_gamma(b));

	/* The fraction converges quickly only on one side of the distribution's middle. */
	if (x < (a + 1) / (a + b + 2))
		return front * beta_fraction(a, b, x) / a;
	return 1 - front * beta_fraction(b, a, rest) / b;
}

double student_t_p(double t, double df)
{
	double square = t * t;

	if (isinf(square))
		return 0;
	return regularised_beta(df / 2, 0.5, df / (df + square), square / (df + square));
}

static double t_or_normal_p(double t, double df)
{
	return isinf(df) ? normal_p(t) : student_t_p(t, df);
}

double student_t_critical(double p, double df)
{
	double low = 0, high = 1;

	while (t_or_normal_p(high, df) > p)
		high *= 2;
	while (high - low > 1e-12 * high) {
		double middle = (low + high) / 2;

		*(t_or_normal_p(middle, df) > p ? &low : &high) = middle;
	}
	return high;
}

double normal_p(double z)
{
	return erfc(fabs(z) / M_SQRT2);
}

struct t_test welch_test(struct sample_summary a, struct sample_summary b)
{
	double of_a = a.variance / a.count, of_b = b.variance / b.count, both = of_a + of_b;

	if (both <= 0)
		return (struct t_test){ .p = a.mean == b.mean, .df = a.count + b.count - 2 };
	struct t_test test = { .error = sqrt(both) };

	of_a /= both;
	of_b /= both;
	test.df = 1 / (of_a * of_a / (a.count - 1) + of_b * of_b / (b.count - 1));
	test.p = student_t_p((b.mean - a.mean) / test.error, test.df);
	return test;
}

static struct t_test t_test_of(double difference, double error, double df)
{
	return (struct t_test){ error > 0 ? student_t_p(difference / error, df) : difference == 0,
				error, df };
}

struct t_test pooled_t_test(struct sample_summary a, struct sample_summary b)
{
	double df = a.count + b.count - 2;
	double variance = ((a.count - 1) * a.variance + (b.count - 1) * b.variance) / df;

	return t_test_of(b.mean - a.mean, sqrt(variance * (1 / a.count + 1 / b.count)), df);
}

struct t_test paired_t_test(struct sample_summary differences)
{
	return t_test_of(differences.mean, sqrt(differences.variance / differences.count),
			 differences.count - 1);
}

static int ascending(const void *left, const void *right)
{
	return COMPARE(*(const double *)left, *(const double *)right);
}

double median_of(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), ascending);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

struct ranked_value {
	double value; /* first, for ascending() */
	size_t origin;
	size_t twice_rank; /* a whole number even where ties share a rank */
};

/* Sorts them and ranks them from 1. Returns the sum of t^3 - t over the groups of t ties. */
static double assign_ranks(struct ranked_value *values, size_t count)
{
	double ties = 0;

	qsort(values, count, sizeof(*values), ascending);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && values[end].value == values[start].value)
			end++;
		for (size_t i = start; i < end; i++)
			values[i].twice_rank = start + end + 1;
		ties += pow((double)(end - start), 3) - (double)(end - start);
	}
	return ties;
}

/* Counts the ways to choose `nr_chosen` of the values, by the sum of their ranks. */
static double exact_p(const struct ranked_value *values, size_t count, size_t nr_chosen,
		      size_t observed)
{
	size_t nr_sums = 2 * count * nr_chosen + 1;
	double *ways = must_calloc((nr_chosen + 1) * nr_sums, sizeof(*ways));
	double below = 0, above = 0, all = 0;

	ways[0] = 1;
	for (size_t i = 0; i < count; i++)
		for (size_t chosen = MIN(i + 1, nr_chosen); chosen; chosen--)
			for (size_t sum = values[i].twice_rank; sum <= 2 * count * chosen; sum++)
				ways[chosen * nr_sums + sum] +=
					ways[(chosen - 1) * nr_sums + sum - values[i].twice_rank];
	for (size_t sum = 0; sum < nr_sums; sum++) {
		double here = ways[nr_chosen * nr_sums + sum];

		all += here;
		below += sum <= observed ? here : 0;
		above += sum >= observed ? here : 0;
	}
	free(ways);
	return fmin(2 * fmin(below, above) / all, 1);
}

double mann_whitney_p(const double *a, size_t nr_a, const double *b, size_t nr_b)
{
	size_t count = nr_a + nr_b, twice_sum = 0;
	struct ranked_value *values = must_calloc(count, sizeof(*values));
	double p;

	for (size_t i = 0; i < count; i++)
		values[i] = (struct ranked_value){ i < nr_a ? a[i] : b[i - nr_a], i };
	double ties = assign_ranks(values, count), n = (double)count;

	for (size_t i = 0; i < count; i++)
		twice_sum += values[i].origin < nr_a ? values[i].twice_rank : 0;
	if (MAX(nr_a, nr_b) <= (ties > 0 ? EXACT_LIMIT_WITH_TIES : EXACT_LIMIT)) {
		p = exact_p(values, count, nr_a, twice_sum);
	} else {
		double distance = fabs((double)twice_sum - (double)nr_a * (n + 1)) / 2;
		double variance = (double)nr_a * (double)nr_b / 12 * (n + 1 - ties / (n * (n - 1)));

		p = distance > 0.5 ? normal_p((distance - 0.5) / sqrt(variance)) : 1;
	}
	free(values);
	return p;
}

static struct ranked_value *in_order(const double *p, size_t count)
{
	struct ranked_value *order = must_calloc(count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct ranked_value){ p[i], i };
	qsort(order, count, sizeof(*order), ascending);
	return order;
}

void adjust_holm(double *p, size_t count)
{
	struct ranked_value *order = in_order(p, count);
	double highest = 0;

	for (size_t i = 0; i < count; i++) {
		highest = fmax(highest, order[i].value * (double)(count - i));
		p[order[i].origin] = fmin(highest, 1);
	}
	free(order);
}

void adjust_benjamini_hochberg(double *p, size_t count)
{
	struct ranked_value *order = in_order(p, count);
	double lowest = 1;

	for (size_t i = count; i--;) {
		lowest = fmin(lowest, order[i].value * (double)count / (double)(i + 1));
		p[order[i].origin] = lowest;
	}
	free(order);
}
