#include "util/series/shifts.h"

#include "util/stats/inference.h"
#include "util/stats/stretches.h"
#include "util/verdict/trial.h"

#include <math.h>

#define LEAST_DRIFT_TRACKS 5
#define STEADY_TRACKS_SHOWN 10

struct finder {
	struct history *history;
	const struct verdict_rules *rules;
	struct step_rules step_rules;
	level_list machine; /* how slow it was at each point, as a logarithm; or empty */
};

/* A track at the points where it has a value. */
struct sequence {
	ARRAY(size_t) points;
	level_list logarithms;
	level_list steadied; /* less the machine's drift */
	double floor;	     /* which stands for zero */
};

static struct sequence sequence_of(const struct finder *finder, const struct track *track)
{
	size_t nr = history_length(finder->history);
	struct sequence sequence = { .floor = INFINITY };

	for (size_t i = 0; i < nr; i++)
		if (track->values[i] > 0)
			sequence.floor = fmin(sequence.floor, track->values[i] / 2);
	if (isinf(sequence.floor))
		sequence.floor = 1;
	for (size_t i = 0; i < nr; i++) {
		if (isnan(track->values[i]))
			continue;
		double logarithm = log(fmax(track->values[i], sequence.floor));
		bool follows_machine = finder->machine.nr && track->key && track->values[i] > 0;

		array_push(&sequence.points, i);
		array_push(&sequence.logarithms, logarithm);
		array_push(&sequence.steadied,
			   logarithm - (follows_machine ? finder->machine.at[i] : 0));
	}
	return sequence;
}

static void sequence_release(struct sequence *sequence)
{
	array_release(&sequence->points);
	array_release(&sequence->logarithms);
	array_release(&sequence->steadied);
}

/* 0 unless it is at every point. */
static double typical_value(const struct track *track, size_t nr)
{
	double *values = array_clone(track->values, nr * sizeof(*values));
	bool is_everywhere = true;

	for (size_t i = 0; i < nr; i++)
		is_everywhere &= values[i] > 0;
	double median = is_everywhere ? median_of(values, nr) : 0;

	free(values);
	return median;
}

/* As for verdicts, a point's drift is how far its typical row is from that row's usual value. */
static void measure_machine(struct finder *finder)
{
	const struct history *history = finder->history;
	size_t nr = history_length(history), nr_steady = 0;
	level_list usual = { 0 }, ratios = { 0 };

	array_for_each(track, &history->tracks) {
		array_push(&usual, track->key ? typical_value(track, nr) : 0);
		nr_steady += array_last(&usual) > 0;
	}
	for (size_t point = 0; point < nr && nr_steady >= LEAST_DRIFT_TRACKS; point++) {
		ratios.nr = 0;
		for (size_t i = 0; i < usual.nr; i++)
			if (usual.at[i] > 0)
				array_push(&ratios,
					   history->tracks.at[i].values[point] / usual.at[i]);
		array_push(&finder->machine, log(median_of(ratios.at, ratios.nr)));
	}
	array_release(&usual);
	array_release(&ratios);
}

/* The mean of the values that were measured in a stretch, but for lone outliers. */
static double mean_of(const struct sequence *sequence, const struct track *track, size_t first,
		      size_t end)
{
	level_list calm = without_outliers(sequence->logarithms.at + first, end - first);
	double sum = 0, count = 0;

	for (size_t i = first; i < end; i++) {
		if (calm.at[i - first] != sequence->logarithms.at[i])
			continue;
		sum += track->values[sequence->points.at[i]];
		count++;
	}
	array_release(&calm);
	return sum / count;
}

/* What was measured around one place of a stretch. */
static double value_at(const struct sequence *sequence, const struct track *track,
		       const struct stretch *stretch, size_t place)
{
	double mean = mean_of(sequence, track, stretch->first, stretch->end), growth = 0;

	for (size_t i = stretch->first; i < stretch->end; i++)
		growth += exp(stretch_level(stretch, i) - stretch_level(stretch, place));
	return mean / (growth / (double)(stretch->end - stretch->first));
}

/* `tested` is the change that the test saw, which what was measured must bear out. */
static struct judgement judge(const struct finder *finder, double before, double after,
			      double tested, double p)
{
	enum direction direction = finder->history->metric.direction;
	struct judgement judgement = { VERDICT_NOISE,	    .p = p,	      .error = NAN,
				       .df = INFINITY,	    .before = before, .after = after,
				       .keenest.error = NAN };

	if (!(p <= finder->step_rules.alpha) || (after - before) * tested <= 0 ||
	    !differs_by(before, after, finder->rules->min_change))
		return judgement;
	if (direction == NO_DIRECTION || !before || !after)
		judgement.verdict = VERDICT_CHANGED;
	else if ((after > before) == (direction == LOWER_IS_BETTER))
		judgement.verdict = VERDICT_WORSE;
	else
		judgement.verdict = VERDICT_BETTER;
	return judgement;
}

static struct point_range range_of(const struct sequence *sequence, size_t first, size_t at,
				   size_t end)
{
	const size_t *points = sequence->points.at;

	return (struct point_range){ points[first], points[at], points[end - 1] + 1 };
}

static struct shift step_before(const struct finder *finder, const struct sequence *sequence,
				const struct track *track, const struct stretch *after)
{
	const struct stretch *before = after - 1;
	size_t at = after->first;

	return (struct shift){ SHIFT_STEP, track, range_of(sequence, before->first, at, after->end),
			       judge(finder, value_at(sequence, track, before, at - 1),
				     value_at(sequence, track, after, at),
				     stretch_level(after, at) - stretch_level(before, at),
				     after->p) };
}

static struct shift drift_within(const struct finder *finder, const struct sequence *sequence,
				 const struct track *track, const struct stretch *stretch)
{
	size_t first = stretch->first, end = stretch->end;
	double start = value_at(sequence, track, stretch, first);
	/* A row that stood still while the machine drifted has only a steadied slope. */
	double measured = mean_of(sequence, track, (first + end) / 2, end) /
			  mean_of(sequence, track, first, (first + end) / 2);
	bool is_borne_out = (measured - 1) * stretch->slope > 0 &&
			    differs_by(1, measured, finder->rules->min_change / 2);

	return (struct shift){ SHIFT_DRIFT, track,
			       range_of(sequence, first, (first + end) / 2, end),
			       judge(finder, start, value_at(sequence, track, stretch, end - 1),
				     is_borne_out ? stretch->slope : 0, stretch->drift_p) };
}

/* Do the rows that shift in the same way at about that place account for most of the total's? */
static bool is_explained(const struct history *history, const struct shift *total)
{
	double change = total->judgement.after - total->judgement.before, explained = 0;

	for (size_t i = 1; i < history->shifts.nr; i++) {
		const struct shift *shift = &history->shifts.at[i];
		bool is_near = shift->points.at + 1 >= total->points.at &&
			       shift->points.at <= total->points.at + 1;

		if (shift->track->key &&
		    (is_near || total->kind == SHIFT_DRIFT || shift->kind == SHIFT_DRIFT))
			explained += (shift->judgement.after - shift->judgement.before) / change;
	}
	return history->metric.kind == METRIC_LEVEL ? explained > 0 : explained >= 0.5;
}

static void offer(struct history *history, struct track *track, struct shift shift)
{
	if (!verdict_is_significant(shift.judgement.verdict))
		return;
	if (shift.kind == SHIFT_STEP)
		array_push(&track->steps, shift.points.at);
	if (track->key || !is_explained(history, &shift))
		array_push(&history->shifts, shift);
}

static void find_in_track(struct finder *finder, const struct sequence *sequence,
			  struct track *track)
{
	stretch_list stretches =
		find_stretches(sequence->steadied.at, sequence->points.nr, finder->step_rules);

	array_for_each(stretch, &stretches) {
		if (stretch->first)
			offer(finder->history, track,
			      step_before(finder, sequence, track, stretch));
		if (stretch->slope)
			offer(finder->history, track,
			      drift_within(finder, sequence, track, stretch));
	}
	array_release(&stretches);
}

/* `levels` are those of the sequence, with or without the machine's drift. */
static void judge_last(const struct finder *finder, const struct sequence *sequence,
		       const level_list *levels, struct track *track)
{
	size_t last = levels->nr - 1;
	stretch_list stretches = find_stretches(levels->at, last, finder->step_rules);
	const struct stretch *steady = &array_last(&stretches);
	double tested = levels->at[last] - stretch_level(steady, last);
	/* A row has two chances, one with the drift and one without. */
	double p = stretches_next_p(&stretches, levels->at, levels->at[last]) *
		   (finder->machine.nr ? 2 : 1);

	track->steady_since = sequence->points.at[steady->first];
	track->last = judge(finder, value_at(sequence, track, steady, last),
			    track->values[sequence->points.at[last]],
			    fabs(tested) >= finder->step_rules.least_step ? tested : 0, fmin(p, 1));
	array_release(&stretches);
}

static void examine(struct finder *finder, struct track *track)
{
	struct sequence sequence = sequence_of(finder, track);

	if (sequence.points.nr)
		find_in_track(finder, &sequence, track);
	if (sequence.points.nr > POINTS_FOR_A_VERDICT &&
	    array_last(&sequence.points) + 1 == history_length(finder->history)) {
		judge_last(finder, &sequence, &sequence.steadied, track);
		if (finder->machine.nr && track->key && track->last.verdict == VERDICT_NOISE)
			judge_last(finder, &sequence, &sequence.logarithms, track);
	}
	sequence_release(&sequence);
}

static struct shift halves_of(const struct history *history, const struct track *track)
{
	size_t nr = history_length(history);

	return (struct shift){ SHIFT_NONE,
			       track,
			       { 0, nr / 2, nr },
			       { VERDICT_UNTESTED, .p = NAN, .error = NAN, .keenest.error = NAN,
				 .before = track_mean(track, 0, nr / 2),
				 .after = track_mean(track, nr / 2, nr) } };
}

/* Levels have no common scale, so their ratios count. */
static double weight_of(const struct shift *shift, const struct history *history)
{
	double before = shift->judgement.before, after = shift->judgement.after;

	if (shift->kind == SHIFT_NONE)
		return fmax(fmax(before, after), 0);
	return history->metric.kind == METRIC_LEVEL
		       ? fabs(after - before) / fmax(fabs(before), fabs(after))
		       : fabs(after - before);
}

static int by_importance(const void *left, const void *right, void *history)
{
	const struct shift *a = left, *b = right;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (weight_of(a, history) != weight_of(b, history))
		return COMPARE(weight_of(b, history), weight_of(a, history));
	return a->track != b->track ? COMPARE(a->track, b->track)
				    : COMPARE(a->points.at, b->points.at);
}

void history_find_shifts(struct history *history, const struct verdict_rules *rules)
{
	struct finder finder = { history,
				 rules,
				 { rules->alpha / (double)history->tracks.nr,
				   log1p(rules->min_change) * (1 - 1e-9) } };

	if (history->metric.kind != METRIC_LEVEL)
		measure_machine(&finder);
	array_push(&history->shifts, halves_of(history, &array_last(&history->tracks)));
	array_for_each(track, &history->tracks)
		examine(&finder, track);

	bool is_steady = history->shifts.nr == 1;

	array_for_each(track, &history->tracks)
		if (is_steady && track->key)
			array_push(&history->shifts, halves_of(history, track));
	array_sort_items(history->shifts.at + 1, history->shifts.nr - 1, sizeof(struct shift),
			 by_importance, history);
	if (is_steady)
		history->shifts.nr = MIN(history->shifts.nr, 1 + STEADY_TRACKS_SHOWN);
	array_release(&finder.machine);
}
