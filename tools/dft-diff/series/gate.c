#include "tools/dft-diff/series/gate.h"

#include "util/series/history.h"

static bool trips_on(const struct gate *gate, const struct track *track)
{
	if (track->last.verdict == VERDICT_WORSE)
		return gate->on[track->key ? FAIL_ON_WORSE : FAIL_ON_TOTAL];
	return track->last.verdict == VERDICT_CHANGED && track->key && gate->on[FAIL_ON_CHANGED];
}

static void add_trip(strlist *trips, const struct history *history, const struct track *track)
{
	struct unit unit = unit_named(history->metric.unit);
	size_t last = history_length(history) - 1;
	const struct style readable = { 0 };
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s: %s of ", verdict_name(track->last.verdict), history->metric.name);
	track_describe(history, track, &text);
	strbuf_addstr(&text, ", from ");
	unit_format(&text, unit, track->last.before, false, &readable);
	strbuf_addf(&text, " since '%s' to ", history_point_name(history, track->steady_since));
	unit_format(&text, unit, track->last.after, false, &readable);
	strbuf_addf(&text, " in '%s'", history_point_name(history, last));
	array_push(trips, strbuf_detach(&text));
}

int gate_judge_last_point(const struct gate *gate, const table_list *tables, strlist *trips,
			  struct error *err)
{
	bool of_rows = gate->on[FAIL_ON_WORSE] || gate->on[FAIL_ON_CHANGED], could_trip = false;
	size_t nr_before = history_length(tables->at[0]->history) - 1;

	if (gate->on[FAIL_ON_UNCLEAR] || gate->on[FAIL_ON_WALL] || gate->on[FAIL_ON_MEMORY])
		return error_set(err,
				 "--fail-on: with --series, choose from: worse, changed, total");
	if (!of_rows && !gate->on[FAIL_ON_TOTAL])
		return 0;
	if (nr_before < POINTS_FOR_A_VERDICT)
		return error_set(
			err, "--fail-on needs %d points before the last, and the series has %zu",
			POINTS_FOR_A_VERDICT, nr_before);
	array_for_each(table, tables) {
		array_for_each(track, &(*table)->history->tracks) {
			could_trip |= track->last.verdict != VERDICT_UNTESTED &&
				      (track->key != NULL) == of_rows;
			if (trips_on(gate, track))
				add_trip(trips, (*table)->history, track);
		}
	}
	if (!could_trip)
		return error_set(err, "--fail-on: no row of the last point was tested, so the gate "
				      "could not trip; check the filters and --min-share");
	return 0;
}
