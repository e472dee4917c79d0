/* All text from the input goes in code blocks and code spans, where no markup or mention acts. */
#include "ui/export/export.h"

#include "ui/report/answer/causes.h"
#include "ui/report/answer/sentence.h"
#include "ui/report/headline.h"
#include "ui/view/render.h"
#include "util/base/text.h"

#include <ctype.h>

/* GitHub takes 65,536 characters in a comment. These are bytes, which are never fewer. */
#define MOST_BYTES 64000
#define ROOM_FOR_CLOSING 200
#define MOST_LINES 30
#define LONGEST_TEXT 200

#define MOST_SIGNIFICANT 25
#define USUAL_ROWS 10

/* Nothing within an indented block can end it. Uses up `lines`. */
static void add_block(struct strbuf *out, headline_list *lines)
{
	int indent = headline_indent(lines, LONGEST_TEXT);

	for (size_t i = 0; i < MIN(lines->nr, MOST_LINES); i++) {
		const struct headline *line = &lines->at[i];
		struct span topic = text_head(span_of(line->topic), indent);

		strbuf_addf(out, "    %.*s", SPAN_ARGS(topic));
		strbuf_repeat(out, " ", line->topic ? indent - text_width(topic) : 0);
		strbuf_add(out, text_head(span_of(line->text), 2 * LONGEST_TEXT));
		strbuf_addch(out, '\n');
	}
	if (lines->nr > MOST_LINES)
		strbuf_addf(out, "    and %zu more lines\n", lines->nr - MOST_LINES);
	if (lines->nr)
		strbuf_addch(out, '\n');
	headline_list_release(lines);
}

static void add_code(struct strbuf *out, struct span whole)
{
	struct span text = text_head(whole, LONGEST_TEXT);
	long fence = 1;

	for (long i = 0, run = 0; i < (long)text.len; i++) {
		run = text.at[i] == '`' ? run + 1 : 0;
		fence = MAX(fence, run + 1);
	}
	strbuf_repeat(out, "`", fence);
	strbuf_repeat(out, " ", fence > 1);
	for (size_t i = 0; i < text.len; i++)
		strbuf_addf(out, "%s%c", text.at[i] == '|' ? "\\" : "", text.at[i]);
	strbuf_addstr(out, text.len < whole.len ? "…" : "");
	strbuf_repeat(out, " ", fence > 1);
	strbuf_repeat(out, "`", fence);
}

static bool is_plain(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!isalnum((unsigned char)text.at[i]) && !strchr(" +-%,./'", text.at[i]))
			return false;
	return !span_contains(text, "www.") && text.len < LONGEST_TEXT;
}

/* Adds the titles if `line` is NULL. */
static void add_row(struct strbuf *out, struct view *view, const struct line *line)
{
	struct strbuf cell = { 0 };

	array_for_each(slot, &view->slots) {
		if (slot->column->type->is_picture)
			continue;
		enum tone tone = view_render(view, line, slot, &cell).tone;
		const char *stress = tone == TONE_WORSE && slot->column->type->judges ? "**" : "";

		strbuf_addf(out, "| %s", stress);
		if (cell.len && ((line && slot->kind >= SLOT_KEY) || !is_plain(strbuf_span(&cell))))
			add_code(out, strbuf_span(&cell));
		else
			strbuf_add(out, strbuf_span(&cell));
		strbuf_addf(out, "%s ", stress);
	}
	strbuf_addstr(out, "|\n");
	strbuf_release(&cell);
}

static void add_titles(struct strbuf *out, struct view *view)
{
	add_row(out, view, NULL);
	array_for_each(column, &view->columns)
		if (!column->type->is_picture)
			strbuf_addstr(out, column->type->left_aligned || column->formula ? "|:--"
											 : "|--:");
	strbuf_addstr(out, "|\n");
}

typedef ARRAY(const struct line *) line_choice;

/* Adds as many as keep `out` within `limit`, and returns how many. */
static size_t add_rows(struct strbuf *out, struct view *view, const line_choice *lines,
		       size_t limit)
{
	size_t start = out->len, count = 0;

	add_titles(out, view);
	for (; count < lines->nr; count++) {
		size_t before = out->len;

		add_row(out, view, lines->at[count]);
		if (out->len > limit) {
			strbuf_truncate(out, before);
			break;
		}
	}
	if (count)
		strbuf_addch(out, '\n');
	else
		strbuf_truncate(out, start);
	return count;
}

static enum verdict gravest_verdict(const struct view *view, const struct line *line)
{
	enum verdict gravest = VERDICT_UNTESTED;

	for (size_t i = 1; i < view->sides.nr; i++)
		gravest = MAX(gravest, row_judgement(line->row, view_pair(view, i)).verdict);
	return gravest;
}

/*
 * The rows with a verdict lead, the gravest first; if there are none, the first few do. A call tree
 * keeps its order. Nested rows are folded whole, since their first few say little.
 */
static void divide_rows(const struct view *view, line_choice *leading, line_choice *rest)
{
	bool is_flat = !options_unfold(view->options) && !view->table->nested;

	for (enum verdict verdict = VERDICT_WORSE; is_flat && verdict_is_significant(verdict);
	     verdict--)
		array_for_each(line, view_lines(view))
			if (gravest_verdict(view, line) == verdict)
				array_push(leading->nr < MOST_SIGNIFICANT ? leading : rest, line);
	size_t nr_leading = leading->nr || view->table->nested ? 0 : USUAL_ROWS;

	array_for_each(line, view_lines(view))
		if (!is_flat || !verdict_is_significant(gravest_verdict(view, line)))
			array_push(leading->nr < nr_leading ? leading : rest, line);
}

static void add_left_out(struct strbuf *out, size_t count, const char *noun)
{
	strbuf_addf(out, "%zu %s%s left out for length.\n", count, noun,
		    count == 1 ? " is" : "s are");
}

static void add_table(struct strbuf *out, struct view *view, bool is_first, size_t limit)
{
	line_choice leading = { 0 }, rest = { 0 };
	headline_list lines = { 0 };
	struct strbuf metric = { 0 };

	strbuf_addstr(out, "#### ");
	text_escape(&metric, span_of(view->table->metric.name));
	add_code(out, strbuf_span(&metric));
	strbuf_release(&metric);
	strbuf_addstr(out, "\n\n");
	headline_totals(view, is_first, &lines);
	headline_footer(view, &lines);
	add_block(out, &lines);

	view_layout(view, 0, 0);
	divide_rows(view, &leading, &rest);
	size_t nr_shown = add_rows(out, view, &leading, limit);

	if (rest.nr) {
		strbuf_addf(out, "<details><summary>%zu more row%s</summary>\n\n", rest.nr,
			    rest.nr == 1 ? "" : "s");
		nr_shown += add_rows(out, view, &rest, limit);
		strbuf_addstr(out, "</details>\n\n");
	}
	if (!view_lines(view)->nr)
		strbuf_addstr(out, NO_ROWS ".\n\n");
	if (nr_shown < view_lines(view)->nr) {
		add_left_out(out, view_lines(view)->nr - nr_shown, "row");
		strbuf_addch(out, '\n');
	}
	if (view->outline.nr_left_out) {
		number_format_count(out, view->outline.nr_left_out, "more row");
		strbuf_addstr(out, " past `--top`.\n\n");
	}
	array_release(&leading);
	array_release(&rest);
}

static void add_top(struct strbuf *out, const struct view *view, const struct causes *causes)
{
	headline_list lines = { 0 };
	struct strbuf sentence = { 0 };

	strbuf_addstr(out, "### dft-diff\n\n");
	report_sentence(view->table, view->options, &sentence);
	add_code(out, strbuf_span(&sentence));
	strbuf_addstr(out, "\n\n");
	strbuf_release(&sentence);
	if (causes) {
		causes_lines(causes, &view->options->style, 0, &lines);
		add_block(out, &lines);
	}
	headline_sides(view, &lines);
	headline_warnings(view, TONE_PLAIN, &lines);
	add_block(out, &lines);
}

void export_markdown(FILE *out, const struct report *report)
{
	struct strbuf text = { 0 };
	size_t nr_done = 0;

	for (bool fits = true; fits && nr_done < report->nr_tables; nr_done += fits) {
		struct view view;

		view_init(&view, report->tables[nr_done], report->options, NULL);
		if (!nr_done)
			add_top(&text, &view, report_causes(report));
		size_t start = text.len, room = MOST_BYTES - MIN(start, MOST_BYTES);

		add_table(&text, &view, !nr_done, start + room / (report->nr_tables - nr_done));
		view_release(&view);
		fits = text.len <= MOST_BYTES + ROOM_FOR_CLOSING;
		if (!fits)
			strbuf_truncate(&text, MIN(start, MOST_BYTES));
	}
	if (nr_done < report->nr_tables)
		add_left_out(&text, report->nr_tables - nr_done, "table");
	fputs(strbuf_str(&text), out);
	strbuf_release(&text);
}
