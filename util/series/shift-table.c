#include "util/series/shift-table.h"

#include "util/base/text.h"
#include "util/compare/build.h"
#include "util/stats/stretches.h"

#include <math.h>

#define LONGEST_NAME 32

static uint32_t add_key(struct key_set *keys, const struct history *history,
			const struct track *track)
{
	const char *const *values = track->key;

	if (!values) {
		const char **own = arena_alloc(&keys->storage, keys->layout.nr * sizeof(*own));

		for (size_t i = 0; i < keys->layout.nr; i++)
			own[i] = "";
		own[keys->layout.nr - 1] =
			history->metric.kind == METRIC_LEVEL ? "(geometric mean)" : "(total)";
		values = own;
	}
	array_push(&keys->keys, (struct key){ values });
	return (uint32_t)keys->keys.nr - 1;
}

static void fill_row(struct row *row, const struct shift *shift)
{
	const double values[] = { shift->judgement.before, shift->judgement.after };

	for (size_t side = 0; side < ARRAY_SIZE(values); side++) {
		struct accum value = { 0 };

		if (!isnan(values[side]) && (values[side] || row_metric(row)->kind == METRIC_LEVEL))
			accum_add_weight(&value, 1, values[side]);
		row_add(row, side, SCOPE_SELF, 0, &value);
		accum_release(&value);
	}
	row_links(row)->judgement = &shift->judgement;
}

static void add_name(struct strbuf *out, const struct history *history, const struct track *track)
{
	struct strbuf name = { 0 };

	track_describe(history, track, &name);
	struct span shown = text_head(strbuf_span(&name), LONGEST_NAME);

	strbuf_addf(out, "%.*s%s", SPAN_ARGS(shown), shown.len < name.len ? "..." : "");
	strbuf_release(&name);
}

static void add_change(struct strbuf *out, const struct history *history, const struct track *track,
		       const struct judgement *judgement)
{
	double percent = 100 * (judgement->after - judgement->before) / fabs(judgement->before);

	add_name(out, history, track);
	if (!judgement->before)
		strbuf_addstr(out, " is new");
	else
		strbuf_addf(out, " %+.*f%%", fabs(percent) < 10, percent);
}

/* One point makes no change point, but the newest is the one that people are waiting for. */
static void describe_last_point(struct strbuf *out, const struct history *history)
{
	size_t last = history_length(history) - 1;
	const struct track *largest = NULL;

	array_for_each(track, &history->tracks) {
		bool has_just_stepped = track->steps.nr && array_last(&track->steps) + 1 == last;

		if (verdict_is_significant(track->last.verdict) && !has_just_stepped &&
		    (!largest || (track->key && track->last.p < largest->last.p)))
			largest = track;
	}
	if (!largest)
		return;
	strbuf_addf(out, "the last point, %s, stands out: ", history_point_name(history, last));
	add_change(out, history, largest, &largest->last);
}

static void add_answer(struct strbuf *out, const struct history *history)
{
	const struct shift *first = &history->shifts.at[history->shifts.nr > 1];
	size_t nr_steps = 0;

	array_for_each(shift, &history->shifts)
		nr_steps += shift->kind == SHIFT_STEP;
	if (history_length(history) < 2 * SHORTEST_STRETCH) {
		strbuf_addf(out, "Too few points to find a change point in %s",
			    history->metric.name);
		return;
	}
	if (nr_steps)
		number_format_count(out, nr_steps, "change point");
	else
		strbuf_addstr(out, "No change point");
	strbuf_addf(out, " in %s", history->metric.name);
	if (first->kind == SHIFT_NONE)
		return;
	strbuf_addstr(out, nr_steps > 1 ? "; the largest is " : nr_steps ? ": " : ", but drift: ");
	add_change(out, history, first->track, &first->judgement);
	if (nr_steps)
		strbuf_addf(out, " at %s", history_point_name(history, first->points.at));
}

static void remark_on_points(struct table *table)
{
	const struct history *history = table->history;
	const struct shift *first = &history->shifts.at[history->shifts.nr > 1];
	size_t nr = history_length(history);

	findings_add(&table->remarks, NAN, "%zu points, from %s to %s; %s", nr,
		     history_point_name(history, 0), history_point_name(history, nr - 1),
		     history->shifts.nr == 1	 ? "no row is large enough to test"
		     : first->kind == SHIFT_NONE ? "the largest rows, in each half"
						 : "no other change is clear");
}

void comparison_add_history(struct comparison *comparison, struct key_set *keys,
			    const struct history *history)
{
	struct table *table = comparison_add_table_of_values(comparison, keys, &history->metric);
	struct strbuf answer = { 0 }, last = { 0 };

	table->history = history;
	table->in_order = true;
	table->usual_columns = "baseline,variant,change,trend";
	/* Each row compares other points, so no total goes with them all. */
	row_state(table->total);
	for (size_t i = 1; i < history->shifts.nr; i++) {
		const struct shift *shift = &history->shifts.at[i];

		fill_row(table_entry(table, add_key(keys, history, shift->track)), shift);
		if (shift->kind != SHIFT_NONE)
			table->usual_columns = "at,baseline,variant,change,p,trend";
	}
	remark_on_points(table);
	add_answer(&answer, history);
	describe_last_point(&last, history);
	if (last.len && history->shifts.at[history->shifts.nr > 1].kind == SHIFT_NONE)
		strbuf_addf(&answer, ", but %s", last.at);
	else if (last.len)
		findings_add(&table->remarks, NAN, "%s", last.at);
	strbuf_addch(&answer, '.');
	table->own_answer = dict_string(&keys->strings, strbuf_span(&answer));
	strbuf_release(&answer);
	strbuf_release(&last);
}
