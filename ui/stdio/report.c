#include "ui/stdio/report.h"

#include "ui/column/builtin.h"
#include "ui/report/answer/causes.h"
#include "ui/report/header.h"
#include "ui/report/headline.h"
#include "ui/view/render.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

#define COMMENT "# "
#define RESET "\033[m"

struct printer {
	FILE *out;
	const struct stdio_options *options;
	struct strbuf line, cell;
	int owed; /* spaces, held back so that no line ends in any */
};

static void put(struct printer *printer, struct span text, enum tone tone)
{
	static const char *const colours[NR_TONES] = {
		[TONE_WORSE] = "\033[31m",
		[TONE_BETTER] = "\033[32m",
		[TONE_DIM] = "\033[2m",
	};
	const char *colour = printer->options->colour ? colours[tone] : NULL;

	if (!text.len)
		return;
	strbuf_repeat(&printer->line, " ", printer->owed);
	printer->owed = 0;
	if (colour)
		strbuf_addstr(&printer->line, colour);
	strbuf_add(&printer->line, text);
	if (colour)
		strbuf_addstr(&printer->line, RESET);
}

static void end_line(struct printer *printer)
{
	strbuf_addch(&printer->line, '\n');
	fwrite(printer->line.at, 1, printer->line.len, printer->out);
	strbuf_reset(&printer->line);
	printer->owed = 0;
}

static void begin_comment(struct printer *printer)
{
	put(printer, span_of("#"), TONE_PLAIN);
	printer->owed = 1;
}

static int comment_width(const struct printer *printer)
{
	return printer->options->width ? MAX(printer->options->width - (int)strlen(COMMENT), 2) : 0;
}

/* Uses up `lines`, and returns how many it printed. */
static size_t print_comments(struct printer *printer, headline_list *lines)
{
	int width = comment_width(printer);

	if (width)
		headline_wrap(lines, width);
	int indent = headline_indent(lines, width);
	size_t count = lines->nr;

	array_for_each(line, lines) {
		begin_comment(printer);
		put(printer, span_of(line->topic), TONE_PLAIN);
		if (line->topic)
			printer->owed += indent - text_width(span_of(line->topic));
		put(printer, span_of(line->text), line->tone);
		end_line(printer);
	}
	headline_list_release(lines);
	return count;
}

/* Leaves `text` empty. */
static void print_remark(struct printer *printer, struct strbuf *text)
{
	headline_list lines = { 0 };

	headline_add(&lines, NULL, text, TONE_DIM);
	print_comments(printer, &lines);
}

static void print_empty_comment(struct printer *printer)
{
	begin_comment(printer);
	end_line(printer);
}

static bool is_blank(struct view *view, const struct slot *slot)
{
	struct strbuf text = { 0 };
	bool blank = slot->kind == SLOT_FIGURE;

	array_for_each(line, view_lines(view)) {
		if (!blank)
			break;
		view_render(view, line, slot, &text);
		blank = !text.len;
	}
	strbuf_release(&text);
	return blank;
}

static void print_dropped(struct printer *printer, struct view *view)
{
	strlist names = { 0 };
	struct strbuf text = { 0 };

	array_for_each(slot, &view->slots) {
		const char *name =
			slot->column->formula ? FORMULA_COLUMN
			: slot->is_locator
				? field_name(view_key(view)->fields[slot->column->field].id)
				: slot->column->type->name;
		bool is_missing = slot->place == PLACE_NONE ||
				  (slot->is_locator && slot->place == PLACE_BELOW);

		if (is_missing && !strlist_has(&names, span_of(name)) && !is_blank(view, slot)) {
			strbuf_addstr(&text, names.nr ? ", " : "No room for ");
			strbuf_addstr(&text, name);
			strlist_add(&names, span_of(name));
		}
	}
	if (names.nr) {
		strbuf_addstr(&text, "; see --width and --columns");
		print_remark(printer, &text);
	}
	strbuf_release(&text);
	strlist_release(&names);
}

static void put_separated(struct printer *printer, bool first, struct span text)
{
	const char *separator = printer->options->separator;
	bool quoted = span_contains(text, separator) || span_contains(text, "\"");

	if (!first)
		strbuf_addstr(&printer->line, separator);
	if (!quoted) {
		put(printer, text, TONE_PLAIN);
		return;
	}
	put(printer, span_of("\""), TONE_PLAIN);
	for (size_t i = 0; i < text.len; i++)
		strbuf_add(&printer->line,
			   text.at[i] == '"' ? span_of("\"\"") : (struct span){ text.at + i, 1 });
	strbuf_addch(&printer->line, '"');
}

/* Prints the header if `line` is NULL. */
static void print_line(struct printer *printer, struct view *view, const struct line *line,
		       const slot_list *slots)
{
	bool first = true;

	if (!line)
		begin_comment(printer);
	array_for_each(slot, slots) {
		if (slot->place != PLACE_ROW)
			continue;
		struct placement placement = view_render(view, line, slot, &printer->cell);

		if (printer->options->separator) {
			put_separated(printer, first, strbuf_span(&printer->cell));
		} else {
			printer->owed += (first && !line ? 0 : COLUMN_GAP) + placement.pad_left;
			put(printer, strbuf_span(&printer->cell), placement.tone);
			printer->owed += placement.pad_right;
		}
		first = false;
	}
	end_line(printer);
}

static void print_below(struct printer *printer, struct view *view, const struct line *line)
{
	strlist texts = { 0 };

	view_render_below(view, line, &texts);
	array_for_each(text, &texts) {
		put(printer, span_of(*text), TONE_PLAIN);
		end_line(printer);
	}
	strlist_release(&texts);
}

/* Under the last column the dots stop with the header, since one long name would wrap them. */
static void print_rule(struct printer *printer, struct view *view, const slot_list *slots)
{
	begin_comment(printer);
	array_for_each(slot, slots) {
		if (slot->place != PLACE_ROW)
			continue;
		struct placement placement = view_render(view, NULL, slot, &printer->cell);

		strbuf_reset(&printer->cell);
		strbuf_repeat(&printer->cell, ".",
			      slot->width - (slot == &array_last(slots) ? placement.pad_right : 0));
		put(printer, strbuf_span(&printer->cell), TONE_PLAIN);
		printer->owed += COLUMN_GAP;
	}
	end_line(printer);
	print_empty_comment(printer);
}

/* It takes what a brief header has no room for. */
static void print_footer(struct printer *printer, struct view *view, bool is_brief)
{
	struct strbuf text = { 0 };
	headline_list findings = { 0 };

	if (view->outline.nr_left_out) {
		strbuf_addstr(&text, "and ");
		number_format_count(&text, view->outline.nr_left_out, "more row");
	} else if (!view_lines(view)->nr) {
		strbuf_addstr(&text, NO_ROWS);
	}
	if (text.len)
		print_remark(printer, &text);
	if (is_brief)
		print_dropped(printer, view);
	if (is_brief && view->table->remarks.nr > 1 && !view->table->own_answer)
		headline_remarks(view, &findings);
	headline_footer(view, &findings);
	if (findings.nr)
		print_empty_comment(printer);
	print_comments(printer, &findings);
}

static void print_header(struct printer *printer, struct view *view, bool is_first, bool is_brief)
{
	headline_list lines = { 0 };

	header_lines(view, printer->options->separator ? 0 : comment_width(printer), is_first, "-v",
		     &lines);

	size_t nr_printed = print_comments(printer, &lines);

	if (!is_brief)
		print_dropped(printer, view);
	if (!is_brief || (is_first && nr_printed < BRIEF_HEADER_LINES))
		print_empty_comment(printer);
	print_line(printer, view, NULL, &view->slots);
	if (style_preset(&view->options->style)->underlines_titles && !is_brief &&
	    !printer->options->separator)
		print_rule(printer, view, &view->slots);
}

static void print_table(struct printer *printer, struct view *view, bool is_first)
{
	const struct stdio_options *options = printer->options;
	int width = options->separator ? 0 : options->width;
	const slot_list *slots = view_layout(view, width, options->fitting);

	if (!is_first)
		end_line(printer);
	if (!options->quiet)
		print_header(printer, view, is_first, header_is_brief(view, width));
	for (size_t i = 0; i < view_lines(view)->nr && !ferror(printer->out); i++) {
		print_line(printer, view, &view_lines(view)->at[i], slots);
		print_below(printer, view, &view_lines(view)->at[i]);
	}
	if (!options->quiet)
		print_footer(printer, view, header_is_brief(view, width));
}

/* Gives each column the width that it has in the widest of the views. */
static void align_columns(struct view *views, size_t count)
{
	for (struct view *view = views; view < views + count; view++)
		for (const struct view *other = views; other < views + count; other++)
			for (size_t i = 0; i < MIN(view->slots.nr, other->slots.nr); i++)
				view->slots.at[i].width =
					MAX(view->slots.at[i].width, other->slots.at[i].width);
}

static bool shows_same_columns(const struct view *a, const struct view *b)
{
	bool same = a->slots.nr == b->slots.nr;

	for (size_t i = 0; same && i < a->slots.nr; i++)
		same = a->slots.at[i].column->type == b->slots.at[i].column->type &&
		       a->slots.at[i].place == b->slots.at[i].place;
	return same;
}

/* Tables of whole runs have one row each, which names them, so they share their titles. */
static void print_run_tables(struct printer *printer, struct table *const *tables, size_t count,
			     const struct view_options *view_options, bool is_first)
{
	struct view *views = must_calloc(count, sizeof(*views));
	const struct view *titled = is_first ? views : NULL;
	int width = printer->options->width;

	for (size_t i = 0; i < count; i++) {
		view_init(&views[i], tables[i], view_options, NULL);
		view_layout(&views[i], width, printer->options->fitting);
	}
	align_columns(views, count);
	if (is_first)
		print_header(printer, views, true, header_is_brief(views, width));
	for (struct view *view = views; view < views + count; view++) {
		if (!view_lines(view)->nr)
			continue;
		if (!titled || !shows_same_columns(titled, view)) {
			end_line(printer);
			print_line(printer, view, NULL, &view->slots);
			titled = view;
		}
		print_line(printer, view, view_lines(view)->at, &view->slots);
		print_below(printer, view, view_lines(view)->at);
	}
	for (size_t i = 0; i < count; i++)
		view_release(&views[i]);
	free(views);
}

void stdio_report(FILE *out, struct table *const *tables, size_t nr_tables,
		  const struct view_options *view_options, const struct stdio_options *options)
{
	struct printer printer = { .out = out, .options = options };
	size_t nr_apart = nr_tables;

	while (nr_apart && table_is_of_runs(tables[nr_apart - 1]) && !options->quiet &&
	       !options->separator)
		nr_apart--;
	for (size_t i = 0; i < nr_apart && !ferror(out); i++) {
		struct view view;

		view_init(&view, tables[i], view_options, NULL);
		print_table(&printer, &view, !i);
		view_release(&view);
	}
	if (nr_apart < nr_tables)
		print_run_tables(&printer, tables + nr_apart, nr_tables - nr_apart, view_options,
				 !nr_apart);
	strbuf_release(&printer.line);
	strbuf_release(&printer.cell);
}

void stdio_causes(FILE *out, const struct causes *causes, const struct view_options *view_options,
		  const struct stdio_options *options)
{
	struct printer printer = { .out = out, .options = options };
	headline_list lines = { 0 };

	if (!options->quiet) {
		header_of_causes(causes, view_options, comment_width(&printer), &lines);
		print_comments(&printer, &lines);
		end_line(&printer);
	}
	causes_lines(causes, &view_options->style, options->width, &lines);
	if (options->width)
		headline_wrap(&lines, options->width);
	array_for_each(line, &lines) {
		put(&printer, span_of(line->text), line->tone);
		end_line(&printer);
	}
	headline_list_release(&lines);
	strbuf_release(&printer.line);
}
