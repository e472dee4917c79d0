#include "ui/export/export.h"

#include "ui/export/markup.h"
#include "ui/report/answer/sentence.h"
#include "ui/report/headline.h"
#include "util/base/text.h"

#include <math.h>

/* In pixels. */
#define WIDTH 1200.0
#define MARGIN 10.0
#define INNER (WIDTH - 2 * MARGIN)
#define ROW 18.0
#define CHARACTER 7.25
#define LEAST_FRAME 0.5

#define MOST_CHART_ROWS 40
#define CHART_NAME_WIDTH (INNER * 0.3)
#define CHART_BAR_WIDTH (INNER * 0.42)

struct picture {
	FILE *out;
	double y; /* of the next row's top */
	struct strbuf raw, safe;
};

/* Escapes what is in `raw`, and empties it. */
static struct span take_text(struct picture *picture)
{
	strbuf_reset(&picture->safe);
	text_escape(&picture->safe, strbuf_span(&picture->raw));
	strbuf_reset(&picture->raw);
	return strbuf_span(&picture->safe);
}

static void put_label(struct picture *picture, double x, double y, double room, const char *class,
		      struct span text)
{
	int nr_cells = (int)(room / CHARACTER);
	bool is_cut = text_width(text) > nr_cells;

	if (nr_cells < 3)
		return;
	fprintf(picture->out, "<text x=\"%.1f\" y=\"%.0f\" class=\"%s\">", x, y + ROW - 5, class);
	markup_text(picture->out, text_head(text, nr_cells - is_cut));
	fprintf(picture->out, "%s</text>", is_cut ? "…" : "");
}

static void put_box(struct picture *picture, double x, double y, double width, double height,
		    const char *class)
{
	fprintf(picture->out,
		"<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\" class=\"%s\"/>", x, y,
		width, height, class);
}

static void put_start(struct picture *picture, const headline_list *lines, size_t nr_more_rows)
{
	int indent = headline_indent(lines, (int)(INNER / CHARACTER));
	double height = 2 * MARGIN + ROW * (double)(lines->nr + nr_more_rows + 3);

	fprintf(picture->out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
		"viewBox=\"0 0 %.0f %.0f\" "
		"xml:space=\"preserve\" font-family=\"monospace\" font-size=\"12\">\n<style>\n%s"
		"svg { color: var(--ink); }\n"
		"text { fill: currentcolor; white-space: pre; pointer-events: none; }\n"
		"</style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n",
		WIDTH, height, WIDTH, height, palette_css);
	picture->y = MARGIN;
	array_for_each(line, lines) {
		double x = line->topic ? indent * CHARACTER : 0;

		put_label(picture, MARGIN, picture->y, x, "dim", span_of(line->topic));
		put_label(picture, MARGIN + x, picture->y, INNER - x, markup_tone_class(line->tone),
			  span_of(line->text));
		picture->y += ROW;
	}
}

/* `keys` has a class and a meaning in turn, and ends in NULL. */
static void put_legend(struct picture *picture, const char *const *keys)
{
	double x = MARGIN, y = picture->y + ROW / 2;

	for (; *keys; keys += 2) {
		double width = (text_width(span_of(keys[1])) + 2) * CHARACTER;

		put_box(picture, x, y, width, ROW - 1, keys[0]);
		put_label(picture, x + CHARACTER, y, width, "", span_of(keys[1]));
		x += width + CHARACTER;
	}
	putc('\n', picture->out);
	picture->y += 2 * ROW;
}

static void put_frame(struct picture *picture, const struct flame_frame *frame, bool compares)
{
	double x = MARGIN + INNER * frame->x, y = picture->y + ROW * frame->depth,
	       width = INNER * frame->width;

	row_describe_key(frame->row, &picture->raw);
	strbuf_addstr(&picture->raw, ": ");
	flame_frame_figures(frame, compares, &picture->raw);
	fputs("<g><title>", picture->out);
	markup_text(picture->out, take_text(picture));
	fputs("</title>", picture->out);
	put_box(picture, x, y, fmax(width - LEAST_FRAME, LEAST_FRAME), ROW - 1,
		markup_frame_class(frame));
	flame_frame_label(frame, &(struct style){ 0 }, "", (int)((width - 3) / CHARACTER),
			  &picture->raw);
	put_label(picture, x + 2, y, width - 3, "", take_text(picture));
	fputs("</g>\n", picture->out);
}

static void put_flame_graph(struct picture *picture, const struct view *view,
			    const headline_list *lines)
{
	struct flame_options options = {
		.base = view->sides.at[0],
		.variant = view->sides.at[view->sides.nr > 1],
		.least_share = LEAST_FRAME / INNER,
	};
	struct strbuf pruned = { 0 };
	struct flame flame = { 0 };

	flame_build(&flame, view->table->total, &options);
	flame_drop_narrow(&flame, options.least_share, &pruned);
	size_t nr_levels = flame_nr_levels(&flame);

	put_start(picture, lines, nr_levels);
	if (view->sides.nr > 1)
		put_legend(picture,
			   (const char *[]){ "worse3", "+ more", "same", "unchanged", "better3",
					     "- less", "mixed", "± changes within cancel out",
					     "paper", "each stack has the larger of its two widths",
					     NULL });
	array_for_each(frame, &flame.frames)
		put_frame(picture, frame, view->sides.nr > 1);
	put_label(picture, MARGIN, picture->y + ROW * (double)nr_levels, INNER, "dim",
		  strbuf_span(&pruned));
	strbuf_release(&pruned);
	flame_release(&flame);
}

static double size_of(const struct view *view, const struct row *row, size_t position)
{
	return fmax((double)row_value(row, view->sides.at[MIN(position, view->sides.nr - 1)],
				      view->options->scope),
		    0);
}

/* Pale where the verdict is noise. */
static const char *bar_class(const struct view *view, const struct row *row, double change)
{
	enum tone tone = tone_of_change(row_metric(row), change);
	bool is_worse = tone ? tone == TONE_WORSE : change > 0;

	if (change == 0)
		return "same";
	if (row_judgement(row, view_pair(view, 1)).verdict == VERDICT_NOISE)
		return is_worse ? "worse1" : "better1";
	return is_worse ? "worse4" : "better4";
}

static void put_chart_row(struct picture *picture, const struct view *view, const struct row *row,
			  double largest)
{
	double before = size_of(view, row, 0), after = size_of(view, row, 1),
	       x = MARGIN + CHART_NAME_WIDTH;
	enum verdict verdict = view->sides.nr > 1 ? row_judgement(row, view_pair(view, 1)).verdict
						  : VERDICT_UNTESTED;

	row_describe_key(row, &picture->raw);
	fputs("<g><title>", picture->out);
	markup_text(picture->out, take_text(picture));
	fputs("</title>", picture->out);
	put_label(picture, MARGIN, picture->y, CHART_NAME_WIDTH - CHARACTER, "",
		  strbuf_span(&picture->safe));
	put_box(picture, x, picture->y + 2, CHART_BAR_WIDTH * before / largest, ROW / 2 - 2,
		"same");
	put_box(picture, x, picture->y + ROW / 2, CHART_BAR_WIDTH * after / largest, ROW / 2 - 2,
		bar_class(view, row, after - before));
	headline_row_change(view, row, view->options->scope, &picture->raw);
	if (verdict != VERDICT_UNTESTED)
		strbuf_addf(&picture->raw, " %s", verdict_name(verdict));
	x += CHART_BAR_WIDTH + CHARACTER;
	put_label(picture, x, picture->y, WIDTH - x, "", take_text(picture));
	fputs("</g>\n", picture->out);
	picture->y += ROW;
}

static void put_chart(struct picture *picture, const struct view *view, const headline_list *lines)
{
	const line_list *rows = view_lines(view);
	size_t nr_shown = MIN(rows->nr, MOST_CHART_ROWS);
	const struct metric *metric = &view->table->metric;
	bool more_is_bad = metric->direction != HIGHER_IS_BETTER;
	double largest = DBL_MIN;

	for (size_t i = 0; i < nr_shown; i++)
		largest = fmax(largest, fmax(size_of(view, rows->at[i].row, 0),
					     size_of(view, rows->at[i].row, 1)));
	put_start(picture, lines, nr_shown);
	if (view->sides.nr > 1)
		put_legend(picture,
			   (const char *[]){ "same", "baseline", "worse4",
					     direction_word(metric, more_is_bad), "better4",
					     direction_word(metric, !more_is_bad), "worse1",
					     "pale: noise", NULL });
	for (size_t i = 0; i < nr_shown; i++)
		put_chart_row(picture, view, rows->at[i].row, largest);
	markup_left_out(&picture->raw, rows->nr - nr_shown + view->outline.nr_left_out);
	put_label(picture, MARGIN, picture->y, INNER, "dim", take_text(picture));
}

void export_svg(FILE *out, const struct report *report)
{
	struct table *table = report_stacks(report);
	struct picture picture = { .out = out };
	headline_list lines = { 0 };
	struct view view;

	view_init(&view, table ? table : report->tables[0]->total->table, report->options, NULL);

	enum tone tone = report_sentence(report->tables[0], report->options, &picture.raw);

	headline_add(&lines, NULL, &picture.raw, tone);
	headline_sides(&view, &lines);
	headline_totals(&view, true, &lines);
	headline_warnings(&view, TONE_PLAIN, &lines);
	headline_wrap(&lines, (int)(INNER / CHARACTER));
	if (table)
		put_flame_graph(&picture, &view, &lines);
	else
		put_chart(&picture, &view, &lines);
	fputs("</svg>\n", out);
	headline_list_release(&lines);
	view_release(&view);
	strbuf_release(&picture.raw);
	strbuf_release(&picture.safe);
}
