/* Significance tests and their corrections. Every p-value is two-sided. */
#ifndef UTIL_STATS_INFERENCE_H
#define UTIL_STATS_INFERENCE_H

#include <stddef.h>

/* The chance of a value at least as far from 0 as `t`, with `df` degrees of freedom. */
double student_t_p(double t, double df);

/* The t for which that chance is `p`. `df` may be infinite here. */
double student_t_critical(double p, double df);

double normal_p(double z);

struct sample_summary {
	double count, mean, variance;
};

struct t_test {
	double p;
	double error; /* the standard error of the difference of means */
	double df;
};

/* Both samples need two values. If neither varies, p is 1 for equal means and otherwise 0. */
struct t_test welch_test(struct sample_summary a, struct sample_summary b);

/* The same for samples that have one variance, and for the differences within pairs. */
struct t_test pooled_t_test(struct sample_summary a, struct sample_summary b);
struct t_test paired_t_test(struct sample_summary differences);

/*
 * Mann-Whitney's U test, as benchstat does it: exact up to 50 values a side, or 25 if there are
 * ties, and otherwise by the normal approximation with corrections for ties and continuity.
 */
double mann_whitney_p(const double *a, size_t nr_a, const double *b, size_t nr_b);

/* Each replaces the p-values by adjusted ones, which are then compared with alpha. */
void adjust_holm(double *p, size_t count);
void adjust_benjamini_hochberg(double *p, size_t count);

/* Reorders the values, of which there must be at least one. */
double median_of(double *values, size_t count);

#endif
