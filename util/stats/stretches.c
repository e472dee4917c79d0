#include "util/stats/stretches.h"

#include "util/base/compiler.h"
#include "util/stats/inference.h"

#include <math.h>

/* Values that repeat exactly are still taken to vary by this much. */
#define LEAST_NOISE 0.002

/* In standard deviations. */
#define OUTLIER 4

/* No value is an outlier for being this far from its neighbours. */
#define SLIGHT 0.1

/* The median distance between two normal values, in standard deviations. */
#define MEDIAN_DISTANCE 0.954

/*
 * Shuffling cannot prove a step among few values, and is slow among many. Student's test can, but
 * trusts the noise to be normal, so it must pass by this factor.
 */
#define BEYOND_DOUBT 1000

/* So many shuffles must do as well as the real order for a step to fail. */
#define RIVALS 20
#define MOST_SHUFFLES 20000

#define SHORTEST_DRIFT 6
#define DRIFT_MARGIN 10
#define WINDOW_MARGIN 100

struct search {
	const double *values;
	struct step_rules rules;
	stretch_list found;
};

struct split {
	size_t at;   /* 0 if there is no room for one */
	double gain; /* the part of the sum of squares that it explains */
};

struct line {
	double mean, slope;
	double squares, gain; /* about the mean, and the part of that which the slope explains */
};

/* The standard deviation, from the distances between neighbours, which steps hardly affect. */
static double noise_of(const double *values, size_t nr)
{
	level_list distances = { 0 };

	for (size_t i = 1; i < nr; i++)
		array_push(&distances, fabs(values[i] - values[i - 1]));
	double noise = nr > 1 ? median_of(distances.at, distances.nr) / MEDIAN_DISTANCE : 0;

	array_release(&distances);
	return fmax(noise, LEAST_NOISE);
}

level_list without_outliers(const double *values, size_t nr)
{
	double limit = fmax(OUTLIER * noise_of(values, nr), SLIGHT);
	level_list out = { 0 };

	for (size_t i = 0; i < nr; i++) {
		double usual = values[i];

		if (nr >= 3) {
			const double *three = values + MIN(i ? i - 1 : 0, nr - 3);

			usual = fmax(fmin(three[0], three[1]),
				     fmin(fmax(three[0], three[1]), three[2]));
		}
		array_push(&out, fabs(values[i] - usual) > limit ? usual : values[i]);
	}
	return out;
}

/* Outliers stay where they are, but at the edge of the others, so that any order is as likely. */
static level_list clip_outliers(const double *values, size_t nr)
{
	level_list out = without_outliers(values, nr);
	double low = INFINITY, high = -INFINITY;

	array_for_each(value, &out) {
		low = fmin(low, *value);
		high = fmax(high, *value);
	}
	for (size_t i = 0; i < out.nr; i++)
		out.at[i] = fmin(fmax(values[i], low), high);
	return out;
}

static struct line fit_line(const double *values, size_t nr)
{
	struct line line = { 0 };
	double products = 0, spread = 0;

	for (size_t i = 0; i < nr; i++)
		line.mean += values[i] / (double)nr;
	for (size_t i = 0; i < nr; i++) {
		double x = (double)i - (double)(nr - 1) / 2, y = values[i] - line.mean;

		products += x * y;
		spread += x * x;
		line.squares += y * y;
	}
	line.slope = nr > 1 ? products / spread : 0;
	line.gain = line.slope * products;
	return line;
}

static struct split best_split(const double *values, size_t nr, double mean)
{
	struct split best = { 0 };
	double sum = 0;

	for (size_t at = 1; at + SHORTEST_STRETCH <= nr; at++) {
		sum += values[at - 1] - mean;
		double gain = sum * sum * (double)nr / (double)(at * (nr - at));

		if (at >= SHORTEST_STRETCH && gain > best.gain)
			best = (struct split){ at, gain };
	}
	return best;
}

/* The variance that is left of `nr` values once `gain` is explained. */
static double variance_left(struct line line, double gain, size_t nr)
{
	return fmax((line.squares - gain) / (double)(nr - 2), LEAST_NOISE * LEAST_NOISE);
}

static double gain_p(struct line line, double gain, size_t nr)
{
	return student_t_p(sqrt(gain / variance_left(line, gain, nr)), (double)(nr - 2));
}

/* It stops as soon as the result cannot be `alpha` or less. */
static double shuffled_p(const double *values, size_t nr, double mean, double gain, double alpha)
{
	unsigned short seed[3] = { 1, 2, 3 };
	double *order = array_clone(values, nr * sizeof(*values));
	size_t most = (size_t)ceil(fmin(RIVALS / alpha, MOST_SHUFFLES));
	size_t nr_tried = 1, nr_rivals = 1; /* the real order is one of each */

	for (; nr_rivals <= RIVALS && nr_tried < most; nr_tried++) {
		for (size_t i = nr - 1; i; i--) {
			size_t other = (size_t)nrand48(seed) % (i + 1);
			double moved = order[i];

			order[i] = order[other];
			order[other] = moved;
		}
		nr_rivals += best_split(order, nr, mean).gain >= gain * (1 - 1e-9);
	}
	free(order);
	return (double)nr_rivals / (double)nr_tried;
}

static double split_p(const double *values, size_t nr, struct line line, struct split split,
		      double alpha)
{
	double there = gain_p(line, split.gain, nr), anywhere = fmin(there * (double)nr, 1);

	if (anywhere * BEYOND_DOUBT <= alpha || there > alpha)
		return anywhere;

	double p = shuffled_p(values, nr, line.mean, split.gain, alpha);

	/* With no rival among all the shuffles, only Student's test can say how small it is. */
	return p <= 1.0 / MOST_SHUFFLES ? fmin(p, anywhere) : p;
}

/* A step that is later undone hides in the whole, but shows in a window that holds one edge. */
static size_t split_in_window(const double *values, size_t nr, double alpha, double *p)
{
	double noise = noise_of(values, nr), keenest = 0, nr_tried = 0;
	size_t at = 0;

	for (size_t size = nr * 2 / 3; size >= 2 * SHORTEST_STRETCH; size = size * 2 / 3) {
		for (size_t next = 0; next + size < nr + size / 3; next += size / 3) {
			size_t first = MIN(next, nr - size);
			struct line line = fit_line(values + first, size);
			struct split split = best_split(values + first, size, line.mean);
			double score = split.gain /
				       fmax(variance_left(line, split.gain, size), noise * noise);

			nr_tried += (double)size;
			if (score > keenest) {
				keenest = score;
				at = first + split.at;
			}
		}
	}
	/* A median makes the noise as sure as a third of the values would. */
	*p = at ? student_t_p(sqrt(keenest), (double)nr / 3) * nr_tried : 1;
	return *p <= alpha / WINDOW_MARGIN ? at : 0;
}

/* Does a line fit better than a step, and leave little but noise? */
static bool is_ramp(const double *values, size_t nr, struct line line, struct split split)
{
	return nr >= SHORTEST_DRIFT && line.gain > split.gain &&
	       sqrt(variance_left(line, line.gain, nr)) <= 2 * noise_of(values, nr);
}

static struct stretch describe(const struct search *search, size_t first, size_t end, double p)
{
	size_t nr = end - first;
	struct line line = fit_line(search->values + first, nr);
	double drift_p = nr >= SHORTEST_DRIFT ? gain_p(line, line.gain, nr) : 1;
	bool drifts = drift_p * DRIFT_MARGIN <= search->rules.alpha;

	return (struct stretch){ first, end, line.mean, drifts ? line.slope : 0, p, drift_p };
}

static void divide(struct search *search, size_t first, size_t end, double first_p)
{
	const double *values = search->values + first;
	size_t nr = end - first;
	struct line line = fit_line(values, nr);
	struct split split = best_split(values, nr, line.mean);
	/* The other half is for the tests that trust the noise to be normal. */
	double alpha = search->rules.alpha / 2, p = 1;

	if (split.at && !is_ramp(values, nr, line, split))
		p = split_p(values, nr, line, split, alpha);
	if (p > alpha)
		split.at = split_in_window(values, nr, alpha, &p);
	if (!split.at) {
		array_push(&search->found, describe(search, first, end, first_p));
		return;
	}
	divide(search, first, first + split.at, first_p);
	divide(search, first + split.at, end, p);
}

double stretch_level(const struct stretch *stretch, size_t place)
{
	return stretch->mean +
	       stretch->slope * ((double)place - (double)(stretch->first + stretch->end - 1) / 2);
}

/* The size of the step that starts a stretch. */
static double step_of(const struct stretch *stretch)
{
	return fabs(stretch_level(stretch, stretch->first) -
		    stretch_level(stretch - 1, stretch->first));
}

/* Joins the two stretches around the smallest step. False if that is large enough to stay. */
static bool drop_small_step(struct search *search)
{
	stretch_list *found = &search->found;
	size_t least = 1;

	for (size_t i = 2; i < found->nr; i++)
		if (step_of(&found->at[i]) < step_of(&found->at[least]))
			least = i;
	if (found->nr < 2 || step_of(&found->at[least]) >= search->rules.least_step)
		return false;

	struct stretch *before = &found->at[least - 1];

	*before = describe(search, before->first, before[1].end, before->p);
	found->nr--;
	for (size_t i = least; i < found->nr; i++)
		found->at[i] = found->at[i + 1];
	return true;
}

stretch_list find_stretches(const double *values, size_t nr, struct step_rules rules)
{
	level_list calm = clip_outliers(values, nr);
	struct search search = { calm.at, rules };

	divide(&search, 0, nr, NAN);
	while (drop_small_step(&search))
		continue;
	array_release(&calm);
	return search.found;
}

double stretches_next_p(const stretch_list *stretches, const double *values, double next)
{
	const struct stretch *last = &array_last(stretches);
	/* Outliers show how far noise can go, but one wild value must not blind the test. */
	double limit = 2 * OUTLIER * noise_of(values, last->end);
	double squares = 0, df = (double)last->end;

	array_for_each(stretch, stretches) {
		df -= stretch->slope ? 2 : 1;
		for (size_t i = stretch->first; i < stretch->end; i++)
			squares += pow(fmin(fabs(values[i] - stretch_level(stretch, i)), limit), 2);
	}
	/* The end of a line is a quarter as sure as a mean. */
	double doubt = 1 + (last->slope ? 4.0 : 1.0) / (double)(last->end - last->first);
	double error = fmax(sqrt(squares / df), LEAST_NOISE) * sqrt(doubt);

	return student_t_p((next - stretch_level(last, last->end)) / error, df);
}
