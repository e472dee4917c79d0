#include "ui/export/page/parts.h"

#include "ui/export/markup.h"
#include "ui/view/render.h"
#include "util/base/alloc.h"
#include "util/base/text.h"
#include "util/comparator/effect.h"

#include <math.h>

/* For all tables together. With the flame graph's share, a page stays under 10 MB. */
#define MOST_ROWS 4000
#define MOST_BYTES 3500000

#define LONGEST_TEXT 20000 /* in cells */
#define NEGLIGIBLE_SHARE 0.01

struct writer {
	FILE *out;
	struct view *view;
	const struct causes *causes;
	bool has_folds;
	bool *is_open; /* by line */
	struct strbuf text;
};

void write_facts(FILE *out, headline_list *lines)
{
	fputs("<table class=\"facts\">\n", out);
	array_for_each(line, lines) {
		fputs(line->topic ? "<tr><th>" : "<tr>", out);
		markup_text(out, span_of(line->topic));
		fprintf(out, "<td colspan=\"%d\" class=\"%s\">", line->topic ? 1 : 2,
			markup_tone_class(line->tone));
		markup_text(out, span_of(line->text));
		putc('\n', out);
	}
	fputs("</table>\n", out);
	headline_list_release(lines);
}

static bool is_key(const struct column *column)
{
	return column->type == &column_key;
}

/* For a row of a comparison tree. */
static bool has_changed(const struct view *view, const struct row *row)
{
	for (size_t position = 1; position < view->sides.nr; position++) {
		struct side_pair pair = view_pair(view, position);
		number total = row_value(view->table->total, pair.base, SCOPE_SELF);

		if (figure_effect(row, pair) >= EFFECT_SMALL &&
		    fabsl(figure_growth(row, pair)) >= NEGLIGIBLE_SHARE * total)
			return true;
	}
	return false;
}

/* A comparison tree opens only on the way to what changed. Other trees are open throughout. */
static bool *choose_open_lines(const struct view *view)
{
	const line_list *lines = view_lines(view);
	bool *is_open = must_calloc(lines->nr, sizeof(*is_open));

	for (size_t i = lines->nr; i--;) {
		const struct line *line = &lines->at[i];

		is_open[i] |= !row_stated(line->row) ||
			      (line->row->role != ROW_PART && has_changed(view, line->row));
		if (line->depth)
			is_open[line->parent] |= is_open[i];
	}
	return is_open;
}

static void put_bar(struct writer *writer, const struct cell *cell)
{
	double span = (double)(cell->high - cell->low);
	double from = (double)(fmaxl(fminl(cell->value, 0), cell->low) - cell->low);
	double to = (double)(fminl(fmaxl(cell->value, 0), cell->high) - cell->low);

	if (span > 0 && !isnan(cell->value))
		fprintf(writer->out,
			"<div class=\"bar\"><div "
			"style=\"margin-left:%.1f%%;width:%.1f%%\"></div></div>",
			100 * from / span, 100 * (to - from) / span);
}

static void put_content(struct writer *writer, struct cell cell, const struct style *style)
{
	bool has_extents = cell.kind == CELL_RANGE;

	if (cell.kind == CELL_BAR) {
		put_bar(writer, &cell);
		return;
	}
	strbuf_reset(&writer->text);
	cell.kind = has_extents ? CELL_NUMBER : cell.kind;
	cell_format(&cell, style, &writer->text);

	struct span shown = text_head(strbuf_span(&writer->text), LONGEST_TEXT);

	markup_alone(writer->out, shown);
	if (shown.len < writer->text.len)
		fputs("…", writer->out);
	if (has_extents) {
		cell.kind = CELL_INTERVAL;
		fputs("<small class=\"dim\">", writer->out);
		put_content(writer, cell, style);
		fputs("</small>", writer->out);
	}
}

static void put_name(struct writer *writer, const struct column *column, const struct row *row)
{
	struct cell cell = view_cell(writer->view, column, row);
	bool is_main = column == writer->view->tree_column;

	fputs(is_main ? "<bdi class=\"name\">" : " <bdi class=\"dim\">", writer->out);
	if (cell.kind != CELL_ABSENT || is_main)
		put_content(writer, cell, column->style);
	fputs("</bdi>", writer->out);
}

/* The whole key shares the first cell, so that on a phone some figures are in sight beside it. */
static void put_key(struct writer *writer, const struct line *line)
{
	const struct view *view = writer->view;
	size_t index = (size_t)(line - view_lines(view)->at);

	fputs("<th scope=\"row\"><div class=\"key\"", writer->out);
	if (line->depth)
		fprintf(writer->out, " style=\"--indent:%u\"", line->depth);
	putc('>', writer->out);
	if (line->unfolded)
		fprintf(writer->out,
			"<button class=\"fold\" tabindex=\"-1\" aria-expanded=\"%s\" "
			"aria-label=\"Rows below\"></button>",
			writer->is_open[index] ? "true" : "false");
	else if (writer->has_folds)
		fputs("<span class=\"leaf\"></span>", writer->out);
	fputs("<div class=\"names\">", writer->out);
	put_name(writer, view->tree_column, line->row);
	array_for_each(column, &view->columns)
		if (is_key(column) && column != view->tree_column)
			put_name(writer, column, line->row);
	fputs("</div></div>", writer->out);
}

/* A row has a cause if its function was edited, or if an edit's time is spent in it. */
static bool is_caused_by(const struct row *row, const struct cause *cause)
{
	const char *name = flame_row_name(row);

	array_for_each(spending, &cause->spent)
		if (!strcmp(name, spending->function))
			return true;
	return !strcmp(name, cause->symbol) || !strcmp(name, cause->function);
}

/* Says which frames and which cause belong to the row. */
static void put_ties(struct writer *writer, const struct row *row)
{
	const struct causes *causes = writer->causes;

	if (row->table->keys != &row->table->comparison->keys)
		return;
	fprintf(writer->out, " data-key=\"%u\"", row->key_id);
	for (size_t i = 0; causes && i < causes->list.nr; i++) {
		if (is_caused_by(row, &causes->list.at[i])) {
			fprintf(writer->out, " data-cause=\"%zu\"", i);
			break;
		}
	}
}

/* A phone has room for the change, but not for each side's value as well. */
static const char *class_of(const struct view *view, const struct column *column)
{
	if (column->type->names_side && view->sides.nr > 1 && !view->options->replace_default)
		return "side";
	return column->formula ? "left name" : column->type->left_aligned ? "left" : "";
}

static void put_row(struct writer *writer, const struct line *line)
{
	fprintf(writer->out, "<tr data-depth=\"%u\"", line->depth);
	put_ties(writer, line->row);
	putc('>', writer->out);
	put_key(writer, line);
	array_for_each(column, &writer->view->columns) {
		if (is_key(column))
			continue;

		double rank = (double)column_rank(column, line->row);
		struct cell cell = view_cell(writer->view, column, line->row);

		fprintf(writer->out, "<td class=\"%s %s\"", class_of(writer->view, column),
			markup_tone_class(cell.tone));
		if (!isnan(rank))
			fprintf(writer->out, " data-rank=\"%.10g\"",
				fmax(fmin(rank, 1e300), -1e300));
		putc('>', writer->out);
		put_content(writer, cell, column->style);
	}
	fputs("</tr>\n", writer->out);
}

/* Returns its size in bytes. */
static size_t put_measured_row(struct writer *writer, const struct line *line)
{
	FILE *out = writer->out;
	char *text = NULL;
	size_t size = 0;

	writer->out = must_alloc(open_memstream(&text, &size));
	put_row(writer, line);
	if (fclose(writer->out))
		out_of_memory();
	writer->out = out;
	fwrite(text, 1, size, out);
	free(text);
	return size;
}

static bool is_source(const struct view *view)
{
	return key_layout_find(view_key(view), FIELD_TEXT) >= 0;
}

static void put_title(struct writer *writer, const struct column *column)
{
	strbuf_reset(&writer->text);
	view_title(writer->view, column, &writer->text);
	fprintf(writer->out, "<th scope=\"col\" class=\"%s\">", class_of(writer->view, column));

	bool sorts = writer->text.len && !is_source(writer->view);

	fputs(sorts ? "<button>" : "", writer->out);
	markup_text(writer->out, strbuf_span(&writer->text));
	fputs(sorts ? "</button>" : "", writer->out);
}

static void put_head(struct writer *writer)
{
	const struct view *view = writer->view;

	fprintf(writer->out, "<div class=\"scroller\"><table class=\"rows%s\">\n<thead><tr>",
		is_source(view) ? " source" : "");
	put_title(writer, view->tree_column);
	array_for_each(column, &view->columns)
		if (!is_key(column))
			put_title(writer, column);
	fputs("</tr>\n<tbody>\n", writer->out);
}

void write_table(FILE *out, struct view *view, const struct causes *causes, size_t nr_tables)
{
	struct writer writer = { out, view, causes, .is_open = choose_open_lines(view) };
	const line_list *lines = view_lines(view);
	size_t nr_shown = 0, nr_bytes = 0;

	array_for_each(line, lines)
		writer.has_folds |= line->unfolded;
	put_head(&writer);
	while (nr_shown < MIN(lines->nr, MAX(MOST_ROWS / nr_tables, 1)) &&
	       nr_bytes < MOST_BYTES / nr_tables)
		nr_bytes += put_measured_row(&writer, &lines->at[nr_shown++]);
	fputs("</table></div>\n", out);
	if (!lines->nr)
		fputs("<p class=\"dim\">" NO_ROWS ".</p>\n", out);
	strbuf_reset(&writer.text);
	markup_left_out(&writer.text, lines->nr - nr_shown + view->outline.nr_left_out);
	if (writer.text.len)
		fprintf(out, "<p class=\"dim left-out\">%s</p>\n", writer.text.at);
	free(writer.is_open);
	strbuf_release(&writer.text);
}
