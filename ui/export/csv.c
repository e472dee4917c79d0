#include "ui/export/export.h"

#include "ui/column/evaluate.h"
#include "ui/column/timeline.h"
#include "util/base/alloc.h"
#include "util/base/text.h"
#include "util/compare/course.h"

#include <math.h>

/* Tables may differ in their columns, so a record has a field for each title of any table. */
struct csv {
	FILE *out;
	struct dict titles;
	ARRAY(struct strbuf) fields; /* by id in `titles` */
	struct strbuf title, scratch;
};

static struct strbuf *field_for(struct csv *csv, struct span title)
{
	uint32_t id = dict_intern(&csv->titles, title);

	array_extend(&csv->fields, (size_t)id + 1);
	strbuf_reset(&csv->fields.at[id]);
	return &csv->fields.at[id];
}

/* Would a column of this name take the place of a field that says which row a record is? */
static bool is_taken(const struct view *view, const char *name)
{
	static const char *const fixed[] = { "metric", "unit", "depth", "path" };
	const struct key_layout *layout = &view->table->keys->layout;
	bool taken = false;

	for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
		taken |= !strcmp(name, fixed[i]);
	for (size_t i = 0; i < layout->nr; i++)
		taken |= !strcmp(name, layout->fields[i].name);
	return taken;
}

/* Such as "diff", "mean/1" or "ci_low". */
static struct strbuf *column_field(struct csv *csv, const struct view *view,
				   const struct column *column, const char *suffix)
{
	const struct column_type *type = column->type;
	struct column_choice choice = column_choice_of(column);

	strbuf_reset(&csv->title);
	if (column->has_lookalike && !column->formula)
		choice_format(&choice, &csv->title);
	else
		strbuf_addstr(&csv->title, type->name);
	strbuf_addstr(&csv->title, is_taken(view, type->name) ? "_column" : "");
	strbuf_addstr(&csv->title, column->formula ? "_formula" : suffix);
	if (type->arity != FOR_BASELINE && view->sides.nr > (type->arity == FOR_EACH_SIDE ? 1 : 2))
		strbuf_addf(&csv->title, "/%zu", column->side);
	return field_for(csv, strbuf_span(&csv->title));
}

/* A spreadsheet would run text that starts like a formula. Newlines and tabs are kept. */
static void set_text(struct strbuf *field, const char *text)
{
	if (*text && strchr("=+-@\t", *text))
		strbuf_addch(field, '\'');
	while (*text) {
		size_t len = strcspn(text, "\n\t");

		text_escape(field, (struct span){ text, len });
		text += len;
		if (*text)
			strbuf_addch(field, *text++);
	}
}

static void set_number(struct strbuf *field, number value)
{
	if (isfinite(value))
		number_format_exact(field, value);
}

/* The step, a colon, and the values. */
static void set_course(struct strbuf *field, const struct cell *cell)
{
	double values[EXPORTED_INTERVALS];

	row_course(cell->row, cell->side, values, ARRAY_SIZE(values));
	set_number(field, course_step(cell->row->table, ARRAY_SIZE(values)));
	strbuf_addch(field, ':');
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		strbuf_addch(field, ' ');
		set_number(field, values[i]);
	}
}

/* Without a line, it only makes the titles. */
static void set_cell(struct csv *csv, const struct view *view, const struct column *column,
		     const struct line *line)
{
	struct cell cell = line ? column_cell(column, line->row, &csv->scratch) : cell_number(NAN);
	bool has_bounds = cell.kind == CELL_RANGE || cell.kind == CELL_INTERVAL;

	if (column->type->is_picture)
		return;
	if (cell.kind == CELL_TEXT)
		set_text(column_field(csv, view, column, ""), cell.text);
	else if (cell.kind == CELL_COURSE)
		set_course(column_field(csv, view, column, ""), &cell);
	else
		set_number(column_field(csv, view, column, ""), cell.value);
	if (column->type->has_bounds) {
		set_number(column_field(csv, view, column, "_low"), has_bounds ? cell.low : NAN);
		set_number(column_field(csv, view, column, "_high"), has_bounds ? cell.high : NAN);
	}
}

/* The rows above this one, so that a record keeps its meaning when a spreadsheet sorts it. */
static void set_path(struct csv *csv, const struct view *view, const struct line *line)
{
	ARRAY(const struct row *) above = { 0 };

	while (line && line->depth) {
		line = &view_lines(view)->at[line->parent];
		array_push(&above, line->row);
	}
	strbuf_reset(&csv->scratch);
	while (above.nr) {
		row_describe_key(above.at[--above.nr], &csv->scratch);
		strbuf_addstr(&csv->scratch, above.nr ? " > " : "");
	}
	set_text(field_for(csv, span_of("path")), strbuf_str(&csv->scratch));
	array_release(&above);
}

static void set_fields(struct csv *csv, const struct view *view, const struct line *line)
{
	set_text(field_for(csv, span_of("metric")), view->table->metric.name);
	set_text(field_for(csv, span_of("unit")), line ? row_metric(line->row)->unit : "");
	if (options_unfold(view->options)) {
		set_number(field_for(csv, span_of("depth")), line ? line->depth : 0);
		set_path(csv, view, line);
	}
	/* The key of a whole run only repeats its metric. */
	for (size_t field = 0;
	     field < view->table->keys->layout.nr && !table_is_of_runs(view->table); field++)
		set_text(field_for(csv, span_of(view->table->keys->layout.fields[field].name)),
			 line ? line->row->key[field] : "");
	array_for_each(column, &view->columns)
		if (column->type != &column_key)
			set_cell(csv, view, column, line);
}

static void put_record(struct csv *csv)
{
	array_for_each(field, &csv->fields) {
		const char *text = strbuf_str(field);
		bool quoted = strpbrk(text, ",\"\n");

		fputs(field == csv->fields.at ? "" : ",", csv->out);
		fputs(quoted ? "\"" : "", csv->out);
		for (; *text; text++) {
			if (*text == '"')
				putc('"', csv->out);
			putc(*text, csv->out);
		}
		fputs(quoted ? "\"" : "", csv->out);
		strbuf_reset(field);
	}
	fputs("\r\n", csv->out);
}

void export_csv(FILE *out, const struct report *report)
{
	struct view *views = must_calloc(report->nr_tables, sizeof(*views)),
		    *end = views + report->nr_tables;
	struct csv csv = { .out = out };

	for (struct view *view = views; view < end; view++) {
		view_init(view, report->tables[view - views], report->options, NULL);
		set_fields(&csv, view, NULL);
	}
	array_for_each(title, &csv.titles.keys)
		set_text(field_for(&csv, *title), title->at);
	put_record(&csv);
	for (struct view *view = views; view < end; view++) {
		for (size_t i = 0; i < view_lines(view)->nr && !ferror(out); i++) {
			set_fields(&csv, view, &view_lines(view)->at[i]);
			put_record(&csv);
		}
		view_release(view);
	}
	array_for_each(field, &csv.fields)
		strbuf_release(field);
	array_release(&csv.fields);
	dict_release(&csv.titles);
	strbuf_release(&csv.title);
	strbuf_release(&csv.scratch);
	free(views);
}
