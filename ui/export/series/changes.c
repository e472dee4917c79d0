#include "ui/export/series/changes.h"

#include "ui/export/markup.h"

#include <math.h>

enum {
	MOST_PLOTS = 12,
	WIDTH = 720,
	HEIGHT = 150,
	LEFT = 80,
	TOP = 18,
	BOTTOM = HEIGHT - 22,
	RIGHT = WIDTH - 10,
};

static void write_shift(struct json_writer *writer, const struct history *history,
			const struct shift *shift)
{
	const struct key_layout *layout = &history->chronology->keys.layout;
	const struct judgement *judgement = &shift->judgement;
	size_t side = shift->kind == SHIFT_STEP ? shift->points.at : shift->points.first;

	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_number(writer, "side", side);
	json_write_string(writer, "label", history->chronology->points.at[side].label);
	if (shift->kind == SHIFT_DRIFT)
		json_write_number(writer, "last_side", shift->points.end - 1);
	json_write_string(writer, "metric", history->metric.name);
	json_begin(writer, "key", '{');
	for (size_t i = 0; shift->track->key && i < layout->nr; i++)
		json_write_string(writer, layout->fields[i].name, shift->track->key[i]);
	json_end(writer, '}');
	json_write_number(writer, "before", judgement->before);
	json_write_number(writer, "after", judgement->after);
	json_write_number(writer, "change",
			  100 * (judgement->after - judgement->before) / judgement->before);
	json_write_number(writer, "p", judgement->p);
	json_write_string(writer, "verdict", verdict_name(judgement->verdict));
	json_end(writer, '}');
}

static void write_shifts(struct json_writer *writer, const char *name, enum shift_kind kind,
			 const struct report *report)
{
	json_begin(writer, name, '[');
	for (size_t i = 0; i < report->nr_tables; i++)
		array_for_each(shift, &report->tables[i]->history->shifts)
			if (shift->kind == kind)
				write_shift(writer, report->tables[i]->history, shift);
	json_end(writer, ']');
}

void changes_write_json(struct json_writer *writer, const struct report *report)
{
	write_shifts(writer, "changes", SHIFT_STEP, report);
	write_shifts(writer, "drifts", SHIFT_DRIFT, report);
}

static void put_label(FILE *out, double x, int y, const char *anchor, const char *raw)
{
	fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
	markup_raw(out, raw);
	fputs("</text>", out);
}

static void put_value(FILE *out, int y, const struct history *history, double value)
{
	struct strbuf text = { 0 };

	unit_format(&text, unit_named(history->metric.unit), value, false, &(struct style){ 0 });
	put_label(out, LEFT - 8, y, "end", strbuf_str(&text));
	strbuf_release(&text);
}

static double x_of(double point, size_t nr_points)
{
	return LEFT + (RIGHT - LEFT) * point / (double)(nr_points - 1);
}

static void put_plot(FILE *out, const struct row *row)
{
	const struct history *history = row->table->history;
	const struct track *track = row_shift(row)->track;
	size_t nr = history_length(history);
	struct strbuf name = { 0 };
	double low, high;

	track_scale(track, nr, &low, &high);
	row_describe_key(row, &name);
	fputs("<figure class=\"series\"><figcaption>", out);
	markup_raw(out, strbuf_str(&name));
	fprintf(out, "</figcaption><svg role=\"img\" viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
	put_value(out, TOP + 4, history, high);
	put_value(out, BOTTOM + 4, history, low);
	put_label(out, LEFT, HEIGHT - 4, "start", history_point_name(history, 0));
	put_label(out, RIGHT, HEIGHT - 4, "end", history_point_name(history, nr - 1));
	array_for_each(step, &track->steps) {
		double x = x_of((double)*step - 0.5, nr);

		fprintf(out, "<path d=\"M%.1f %dV%d\"/>", x, TOP, BOTTOM);
		put_label(out, x, TOP - 6, "middle", history_point_name(history, *step));
	}
	fputs("<polyline points=\"", out);
	for (size_t i = 0; i < nr; i++)
		if (!isnan(track->values[i]))
			fprintf(out, "%.1f,%.1f ", x_of((double)i, nr),
				BOTTOM - (BOTTOM - TOP) * (track->values[i] - low) / (high - low));
	fputs("\"/></svg></figure>\n", out);
	strbuf_release(&name);
}

void changes_write_plots(FILE *out, const struct view *view)
{
	struct dict drawn = { 0 };

	array_for_each(line, view_lines(view)) {
		const struct shift *shift = row_shift(line->row);
		uintptr_t track = shift ? (uintptr_t)shift->track : 0;

		if (track && dict_size(&drawn) < MOST_PLOTS && dict_add(&drawn, BYTES_OF(track)))
			put_plot(out, line->row);
	}
	dict_release(&drawn);
}
