#include "ui/export/export.h"

#include "ui/column/evaluate.h"
#include "ui/export/flame-data.h"
#include "ui/export/markup.h"
#include "ui/export/series/changes.h"
#include "ui/report/answer/causes.h"
#include "ui/report/answer/sentence.h"
#include "ui/report/headline.h"
#include "ui/report/warnings.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

#include <math.h>

/* For all tables together. With the flame graph's share, a page stays under 10 MB. */
#define MOST_ROWS 4000
#define MOST_BYTES 3500000
#define LONGEST_NAME 300
#define INDENT_EM 1.2

struct page {
	FILE *out;
	struct strbuf text, scratch;
};

static void put_raw(struct page *page, const char *raw)
{
	strbuf_reset(&page->text);
	text_escape(&page->text, span_of(raw));
	markup_text(page->out, strbuf_span(&page->text));
}

/* Uses up `lines`. */
static void put_lines(struct page *page, headline_list *lines)
{
	fputs("<table class=\"facts\">\n", page->out);
	array_for_each(line, lines) {
		fputs(line->topic ? "<tr><th>" : "<tr>", page->out);
		markup_text(page->out, span_of(line->topic));
		fprintf(page->out, "<td colspan=\"%d\" class=\"%s\">", line->topic ? 1 : 2,
			markup_tone_class(line->tone));
		markup_text(page->out, span_of(line->text));
		putc('\n', page->out);
	}
	fputs("</table>\n", page->out);
	headline_list_release(lines);
}

static void put_title(struct page *page, const struct view *view)
{
	const struct history *history = view->table->history;

	if (history) {
		put_raw(page, history_point_name(history, 0));
		fputs(" → ", page->out);
		put_raw(page, history_point_name(history, history_length(history) - 1));
		return;
	}
	array_for_each(side, &view->sides) {
		if (side != view->sides.at)
			fputs(side == view->sides.at + 1 ? " → " : ", ", page->out);
		put_raw(page, view->table->comparison->sides.at[*side].label);
	}
}

static void put_causes(struct page *page, const struct causes *causes, const struct style *style)
{
	headline_list lines = { 0 };

	causes_lines(causes, style, 0, &lines);
	fputs("<pre class=\"causes\">", page->out);
	array_for_each(line, &lines) {
		fprintf(page->out, "<span class=\"%s\">", markup_tone_class(line->tone));
		markup_text(page->out, span_of(line->text));
		fputs("</span>\n", page->out);
	}
	fputs("</pre>\n", page->out);
	headline_list_release(&lines);
}

static void put_top(struct page *page, const struct view *view, const struct causes *causes)
{
	const struct comparison *comparison = view->table->comparison;
	strlist warnings = warnings_grouped(&comparison->warnings, view->options->verbose);
	headline_list lines = { 0 };

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
	      "<link rel=\"icon\" href=\"data:,\">\n<title>dft-diff: ",
	      page->out);
	put_title(page, view);
	fprintf(page->out, "</title>\n<style>\n%s\n%s</style>\n<h1>", palette_css, page_css);
	put_title(page, view);
	strbuf_reset(&page->text);
	fprintf(page->out, "</h1>\n<p class=\"answer %s\">",
		markup_tone_class(report_sentence(view->table, view->options, &page->text)));
	markup_text(page->out, strbuf_span(&page->text));
	fputs("</p>\n", page->out);
	if (causes)
		put_causes(page, causes, &view->options->style);
	headline_sides(view, &lines);
	headline_totals(view, true, &lines);
	put_lines(page, &lines);
	array_for_each(warning, &warnings) {
		fputs("<p class=\"warning\">Warning: ", page->out);
		put_raw(page, *warning);
		fputs("</p>\n", page->out);
	}
	strlist_release(&warnings);
	array_for_each(notice, &comparison->notices) {
		fputs("<p>", page->out);
		put_raw(page, *notice);
		fputs("</p>\n", page->out);
	}
	array_for_each(side, &view->sides) {
		size_t nr_before = lines.nr;

		headline_facts(&comparison->sides.at[*side], &lines);
		if (lines.nr > nr_before)
			headline_set_topic(&lines.at[nr_before], comparison->sides.at[*side].label);
	}
	if (!lines.nr)
		return;
	fputs("<details><summary class=\"dim\">How the runs were recorded</summary>\n", page->out);
	put_lines(page, &lines);
	fputs("</details>\n", page->out);
}

static void put_bar(struct page *page, const struct cell *cell)
{
	double span = (double)(cell->high - cell->low);
	double from = (double)(fmaxl(fminl(cell->value, 0), cell->low) - cell->low);
	double to = (double)(fminl(fmaxl(cell->value, 0), cell->high) - cell->low);

	if (span > 0 && !isnan(cell->value))
		fprintf(page->out,
			"<div class=\"bar\"><div "
			"style=\"margin-left:%.1f%%;width:%.1f%%\"></div></div>",
			100 * from / span, 100 * (to - from) / span);
}

static void put_content(struct page *page, struct cell cell, const struct style *style)
{
	bool has_extents = cell.kind == CELL_RANGE;

	if (cell.kind == CELL_BAR) {
		put_bar(page, &cell);
		return;
	}
	strbuf_reset(&page->text);
	cell.kind = has_extents ? CELL_NUMBER : cell.kind;
	cell_format(&cell, style, &page->text);
	struct span shown = text_head(strbuf_span(&page->text), LONGEST_NAME);

	markup_text(page->out, shown);
	if (shown.len < page->text.len)
		fputs("…", page->out);
	if (has_extents) {
		cell.kind = CELL_INTERVAL;
		fputs("<small>", page->out);
		put_content(page, cell, style);
		fputs("</small>", page->out);
	}
}

static const char *class_of(const struct column *column)
{
	return column->type == &column_key || column->formula ? "left name"
	       : column->type->left_aligned		      ? "left"
							      : "";
}

static void put_row(struct page *page, const struct view *view, const struct line *line)
{
	fprintf(page->out, "<tr data-depth=\"%u\">", line->depth);
	array_for_each(column, &view->columns) {
		struct cell cell = column_cell(column, line->row, &page->scratch);
		double rank = (double)column_rank(column, line->row);

		fprintf(page->out, "<td class=\"%s %s\"", class_of(column),
			markup_tone_class(cell.tone));
		if (!isnan(rank))
			fprintf(page->out, " data-rank=\"%.10g\"", fmax(fmin(rank, 1e300), -1e300));
		if (column == view->tree_column &&
		    (line->depth || line->unfolded || view->options->depth))
			fprintf(page->out, " style=\"padding-left:%.1fem\"",
				INDENT_EM * (line->depth + 1.5));
		putc('>', page->out);
		if (column == view->tree_column && line->unfolded)
			fputs("<button class=\"fold\" aria-expanded=\"true\" "
			      "aria-label=\"Fold\"></button>",
			      page->out);
		put_content(page, cell, column->style);
	}
	putc('\n', page->out);
}

/* Returns its size in bytes. */
static size_t put_measured_row(struct page *page, const struct view *view, const struct line *line)
{
	FILE *out = page->out;
	char *text = NULL;
	size_t size = 0;

	page->out = must_alloc(open_memstream(&text, &size));
	put_row(page, view, line);
	if (fclose(page->out))
		out_of_memory();
	page->out = out;
	fwrite(text, 1, size, out);
	free(text);
	return size;
}

static void put_table(struct page *page, const struct view *view, bool with_totals,
		      size_t nr_tables)
{
	const line_list *lines = view_lines(view);
	size_t nr_shown = 0, nr_bytes = 0;
	headline_list remarks = { 0 };

	fputs("<details class=\"metric\" open><summary><h2>", page->out);
	put_raw(page, view->table->metric.name);
	fputs("</h2></summary>\n", page->out);
	if (with_totals) {
		headline_totals(view, false, &remarks);
		put_lines(page, &remarks);
	}
	fputs("<div class=\"scroller\"><table class=\"rows\">\n<thead><tr>", page->out);
	array_for_each(column, &view->columns) {
		strbuf_reset(&page->text);
		column_header(column, view->table, view->sides.nr, false, &page->text);
		fprintf(page->out, "<th class=\"%s\"><button>", class_of(column));
		markup_text(page->out, strbuf_span(&page->text));
		fputs("</button>", page->out);
	}
	fputs("\n<tbody>\n", page->out);
	while (nr_shown < MIN(lines->nr, MAX(MOST_ROWS / nr_tables, 1)) &&
	       nr_bytes < MOST_BYTES / nr_tables)
		nr_bytes += put_measured_row(page, view, &lines->at[nr_shown++]);
	fputs("</table></div>\n", page->out);
	if (!lines->nr)
		fputs("<p class=\"dim\">" NO_ROWS ".</p>\n", page->out);
	strbuf_reset(&page->text);
	markup_left_out(&page->text, lines->nr - nr_shown + view->outline.nr_left_out);
	if (page->text.len)
		fprintf(page->out, "<p class=\"dim\">%s</p>\n", page->text.at);
	changes_write_plots(page->out, view);
	headline_footer(view, &remarks);
	put_lines(page, &remarks);
	fputs("</details>\n", page->out);
}

static void put_flame_graph(struct page *page, struct table *table,
			    const struct view_options *options)
{
	struct view view;

	view_init(&view, table, options, NULL);
	fputs("<section><h2>Flame graph of ", page->out);
	put_raw(page, table->metric.name);
	fprintf(page->out,
		"</h2>\n%s</section>\n<script type=\"application/json\" id=\"flame-data\">",
		flame_html);
	write_flame_data(page->out, &view);
	fputs("</script>\n", page->out);
	view_release(&view);
}

void export_html(FILE *out, const struct report *report)
{
	struct page page = { .out = out };

	for (size_t i = 0; i < report->nr_tables; i++) {
		struct view view;

		view_init(&view, report->tables[i], report->options, NULL);
		if (!i)
			put_top(&page, &view, report_causes(report));
		put_table(&page, &view, i > 0, report->nr_tables);
		view_release(&view);
	}
	if (report_stacks(report))
		put_flame_graph(&page, report_stacks(report), report->options);
	fprintf(out, "<script>\n%s</script>\n</html>\n", page_js);
	strbuf_release(&page.text);
	strbuf_release(&page.scratch);
}
