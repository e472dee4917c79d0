#include "ui/column/series/trend.h"

#include "ui/column/timeline.h"
#include "util/base/alloc.h"

#include <math.h>

#define BARS 20
#define LOWEST_BAR 1e-9

/* A bar, and a rule before it, take three bytes each. */
typedef char trend_text[2 * 3 * BARS + 1];

void finish_at(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct shift *shift = row_shift(row);

	(void)column;
	if (!shift || shift->kind == SHIFT_NONE)
		return;
	*cell = cell_text(shift->kind == SHIFT_STEP
				  ? history_point_name(row->table->history, shift->points.at)
				  : "drift");
	cell->value = shift->kind == SHIFT_STEP ? (number)shift->points.at : NAN;
}

void add_track_bars(struct strbuf *out, const struct track *track, size_t nr_points, size_t nr_bars,
		    int line, int nr_lines, const struct style *style)
{
	double low, high;

	track_scale(track, nr_points, &low, &high);
	for (size_t bar = 0; bar < nr_bars; bar++) {
		size_t first = bar * nr_points / nr_bars;
		size_t end = MAX((bar + 1) * nr_points / nr_bars, first + 1);
		bool starts_a_point = !bar || (bar - 1) * nr_points / nr_bars < first;
		bool is_marked = false;

		/* A bar that would span a step shows only what follows it. */
		array_for_each(step, &track->steps) {
			if (starts_a_point && first <= *step && *step < end) {
				is_marked = true;
				first = *step;
			}
		}
		double mean = track_mean(track, first, end);
		double height = isnan(mean) ? 0 : fmax((mean - low) / (high - low), LOWEST_BAR);

		if (is_marked)
			strbuf_addstr(out, glyph(style, "│", "|"));
		add_bars(out, &height, 1, 1, line, nr_lines, style);
	}
}

void *prepare_trends(const struct column *column, const struct table *table)
{
	if (!table->history)
		return NULL;
	size_t nr_points = history_length(table->history);
	trend_text *texts = must_calloc(table->all_rows.nr, sizeof(*texts));
	struct strbuf text = { 0 };

	array_for_each(row, &table->all_rows) {
		strbuf_reset(&text);
		add_track_bars(&text, row_shift(*row)->track, nr_points, MIN(nr_points, BARS), 0, 1,
			       column->style);
		memcpy(texts[(*row)->id], strbuf_str(&text), text.len);
	}
	strbuf_release(&text);
	return texts;
}

void finish_trend(struct cell *cell, const struct column *column, const struct row *row)
{
	trend_text *texts = column->state;

	if (texts)
		*cell = cell_text(texts[row->id]);
}
