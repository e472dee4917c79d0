#include "ui/export/page/parts.h"

#include "ui/export/markup.h"
#include "ui/export/series/changes.h"
#include "ui/report/answer/causes.h"
#include "ui/report/answer/sentence.h"
#include "ui/report/headline.h"
#include "ui/report/warnings.h"

extern const char page_css[], search_html[], flame_html[];
extern const char state_js[], table_js[], flame_js[], search_js[], page_js[];

EMBED(page_css, "page/page.css");
EMBED(search_html, "page/search.html");
EMBED(flame_html, "page/flame.html");
EMBED(state_js, "page/state.js");
EMBED(table_js, "page/table.js");
EMBED(flame_js, "page/flame.js");
EMBED(search_js, "page/search.js");
EMBED(page_js, "page/page.js");

static void put_sides(FILE *out, const struct view *view)
{
	const struct history *history = view->table->history;

	if (history) {
		markup_raw(out, history_point_name(history, 0));
		fputs(" → ", out);
		markup_raw(out, history_point_name(history, history_length(history) - 1));
		return;
	}
	array_for_each(side, &view->sides) {
		if (side != view->sides.at)
			fputs(side == view->sides.at + 1 ? " → " : ", ", out);
		markup_raw(out, view->table->comparison->sides.at[*side].label);
	}
}

static void put_start(FILE *out, const struct view *view)
{
	struct strbuf answer = { 0 };
	enum tone tone = report_sentence(view->table, view->options, &answer);

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n"
	      "<link rel=\"icon\" href=\"data:,\">\n<title>dft-diff: ",
	      out);
	put_sides(out, view);
	fprintf(out, "</title>\n<style>\n%s\n%s</style>\n<h1 class=\"%s\">", palette_css, page_css,
		markup_tone_class(tone));
	markup_text(out, strbuf_span(&answer));
	fputs("</h1>\n", out);
	strbuf_release(&answer);
}

/* Uses up `lines`. */
static void put_block(FILE *out, const char *class, headline_list *lines)
{
	if (!lines->nr) {
		headline_list_release(lines);
		return;
	}
	fprintf(out, "<pre class=\"%s\">", class);
	array_for_each(line, lines) {
		if (!*line->text)
			continue;
		fprintf(out, "<span class=\"%s\">", markup_tone_class(line->tone));
		markup_text(out, span_of(line->text));
		fputs("</span>\n", out);
	}
	fputs("</pre>\n", out);
	headline_list_release(lines);
}

static void put_causes(FILE *out, const struct causes *causes, const struct style *style)
{
	headline_list lines = { 0 };

	fputs("<section id=\"causes\"><h2>What caused it</h2>\n", out);
	causes_preface(causes, style, 0, &lines);
	put_block(out, "lines", &lines);
	array_for_each(cause, &causes->list) {
		cause_lines(causes, cause, style, 0, &lines);
		put_block(out, "lines cause", &lines);
	}
	causes_closing(causes, style, 0, &lines);
	put_block(out, "lines", &lines);
	fputs("</section>\n", out);
}

static void put_warnings(FILE *out, const struct view *view)
{
	const struct comparison *comparison = view->table->comparison;
	strlist warnings = warnings_grouped(&comparison->warnings, view->options->verbose);

	array_for_each(warning, &warnings) {
		fputs("<p class=\"warning\">Warning: ", out);
		markup_raw(out, *warning);
		fputs("</p>\n", out);
	}
	strlist_release(&warnings);
	array_for_each(notice, &comparison->notices) {
		fputs("<p>", out);
		markup_raw(out, *notice);
		fputs("</p>\n", out);
	}
}

static void put_recordings(FILE *out, const struct view *view)
{
	const struct side *sides = view->table->comparison->sides.at;
	headline_list lines = { 0 };

	array_for_each(side, &view->sides) {
		size_t nr_before = lines.nr;

		headline_facts(&sides[*side], &lines);
		if (lines.nr > nr_before)
			headline_set_topic(&lines.at[nr_before], sides[*side].label);
	}
	if (!lines.nr)
		return;
	fputs("<details><summary class=\"dim\">How the runs were recorded</summary>\n", out);
	write_facts(out, &lines);
	fputs("</details>\n", out);
}

static void put_top(FILE *out, const struct view *view, const struct causes *causes)
{
	headline_list lines = { 0 };

	put_start(out, view);
	if (causes)
		put_causes(out, causes, &view->options->style);
	headline_sides(view, &lines);
	headline_totals(view, true, &lines);
	write_facts(out, &lines);
	put_warnings(out, view);
	put_recordings(out, view);
	fputs(search_html, out);
}

static void put_metric(FILE *out, const struct report *report, struct view *view)
{
	headline_list lines = { 0 };

	fputs("<details class=\"metric\" open><summary><h2>", out);
	markup_raw(out, view->table->metric.name);
	fputs("</h2></summary>\n", out);
	if (view->table != report->tables[0]) {
		headline_totals(view, false, &lines);
		write_facts(out, &lines);
	}
	write_table(out, view, report_causes(report), report->nr_tables);
	changes_write_plots(out, view);
	headline_footer(view, &lines);
	write_facts(out, &lines);
	fputs("</details>\n", out);
}

static void put_flame_graph(FILE *out, struct table *table, const struct view_options *options)
{
	struct view view;

	view_init(&view, table, options, NULL);
	fputs("<section><h2>Flame graph of ", out);
	markup_raw(out, table->metric.name);
	fprintf(out, "</h2>\n%s</section>\n<script type=\"application/json\" id=\"flame-data\">",
		flame_html);
	write_flame_data(out, &view);
	fputs("</script>\n", out);
	view_release(&view);
}

void export_html(FILE *out, const struct report *report)
{
	for (size_t i = 0; i < report->nr_tables; i++) {
		struct view view;

		view_init(&view, report->tables[i], report->options, NULL);
		if (!i)
			put_top(out, &view, report_causes(report));
		put_metric(out, report, &view);
		view_release(&view);
	}
	if (report_stacks(report))
		put_flame_graph(out, report_stacks(report), report->options);
	fprintf(out, "<script>\n\"use strict\";\n%s%s%s%s%s</script>\n</html>\n", state_js,
		table_js, flame_js, search_js, page_js);
}
