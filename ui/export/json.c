#include "ui/export/export.h"

#include "ui/column/evaluate.h"
#include "ui/column/timeline.h"
#include "ui/export/comparator-fields.h"
#include "ui/export/series/changes.h"
#include "ui/report/answer/sentence.h"
#include "util/compare/course.h"

#include <math.h>

#define SCHEMA 1

/* The columns of one item of a row's "values" or "vs". */
struct item {
	column_list registered, defined;
};

struct exporter {
	struct json_writer writer;
	struct view view;
	ARRAY(struct item) values, vs;
	struct strbuf scratch;
};

static void write_strings(struct json_writer *writer, const char *name, const strlist *strings)
{
	json_begin(writer, name, '[');
	array_for_each(string, strings)
		json_write_string(writer, NULL, *string);
	json_end(writer, ']');
}

static void write_side(struct json_writer *writer, const struct side *side)
{
	struct strbuf values = { 0 };

	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_string(writer, "label", side->label);
	write_strings(writer, "paths", &side->paths);
	json_write_number(writer, "runs", side->nr_runs);
	json_write_number(writer, "wall_time", side_wall_time(side));
	json_begin(writer, "meta", '{');
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		strbuf_reset(&values);
		facts_list(&side->facts, id, &values);
		if (values.len)
			json_write_string(writer, fact_types[id].name, values.at);
	}
	json_end(writer, '}');
	json_end(writer, '}');
	strbuf_release(&values);
}

static struct item make_item(const struct view *view, size_t position, bool compares)
{
	struct item item = { 0 };

	array_for_each(type, &view->options->registry->types) {
		if (!(*type)->json || ((*type)->arity == FOR_EACH_VARIANT) != compares ||
		    ((*type)->on_request && !view_shows(view, *type)))
			continue;
		column_list *list = (*type)->defined ? &item.defined : &item.registered;

		array_push(list, selection_bind(&view->selection,
						options_choice(view->options, *type), position));
		column_prepare(&array_last(list), view->table);
	}
	return item;
}

static void release_item(struct item *item)
{
	column_list_release(&item->registered);
	column_list_release(&item->defined);
}

static void write_course(struct json_writer *writer, const char *name, const struct cell *cell)
{
	double values[EXPORTED_INTERVALS];

	row_course(cell->row, cell->side, values, ARRAY_SIZE(values));
	json_begin(writer, name, '{');
	json_write_number(writer, "step", course_step(cell->row->table, ARRAY_SIZE(values)));
	json_begin(writer, "values", '[');
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		json_write_number(writer, NULL, values[i]);
	json_end(writer, ']');
	json_end(writer, '}');
}

static void write_cells(struct exporter *exporter, const column_list *columns,
			const struct row *row)
{
	struct json_writer *writer = &exporter->writer;

	array_for_each(column, columns) {
		struct cell cell = column_cell(column, row, &exporter->scratch);
		const char *name = column->type->json;

		if (cell.kind == CELL_TEXT) {
			json_write_string(writer, name, cell.text);
			if (cell.footnote)
				json_write_string(writer, "note", cell.footnote->meaning);
		} else if (cell.kind == CELL_COURSE) {
			write_course(writer, name, &cell);
		} else if (cell.kind == CELL_FLAG) {
			json_write_boolean(writer, name, cell.value != 0);
		} else if (cell.kind == CELL_RANGE || cell.kind == CELL_INTERVAL) {
			json_begin(writer, name, '[');
			json_write_number(writer, NULL, cell.low);
			json_write_number(writer, NULL, cell.high);
			json_end(writer, ']');
		} else {
			json_write_number(writer, name, cell.value);
		}
	}
}

static void write_row_figures(struct exporter *exporter, const struct row *row)
{
	struct json_writer *writer = &exporter->writer;
	const struct view *view = &exporter->view;

	json_begin(writer, "values", '[');
	for (size_t i = 0; i < exporter->values.nr; i++) {
		if (!outline_has_side(view->options, row, view->sides.at[i])) {
			json_write_number(writer, NULL, NAN);
			continue;
		}
		json_begin(writer, NULL, '{');
		write_cells(exporter, &exporter->values.at[i].registered, row);
		json_end(writer, '}');
	}
	json_end(writer, ']');

	json_begin(writer, "vs", '[');
	array_for_each(item, &exporter->vs) {
		json_begin(writer, NULL, '{');
		write_cells(exporter, &item->registered, row);
		json_begin(writer, "defined", '{');
		write_cells(exporter, &item->defined, row);
		json_end(writer, '}');
		json_end(writer, '}');
	}
	json_end(writer, ']');
}

/* A row with rows below it holds them as its own "rows". */
static void write_rows(struct exporter *exporter)
{
	struct json_writer *writer = &exporter->writer;
	const struct key_layout *layout = &exporter->view.table->keys->layout;
	const line_list *lines = view_lines(&exporter->view);

	json_begin(writer, "rows", '[');
	for (size_t i = 0; i < lines->nr && !ferror(writer->out); i++) {
		const struct line *line = &lines->at[i];
		uint32_t next_depth = i + 1 < lines->nr ? line[1].depth : 0;

		json_break_line(writer);
		json_begin(writer, NULL, '{');
		json_begin(writer, "key", '{');
		for (size_t field = 0; field < layout->nr; field++)
			json_write_string(writer, layout->fields[field].name,
					  line->row->key[field]);
		json_end(writer, '}');
		write_row_figures(exporter, line->row);

		if (next_depth > line->depth) {
			json_begin(writer, "rows", '[');
			continue;
		}
		json_end(writer, '}');
		for (uint32_t depth = line->depth; depth > next_depth; depth--) {
			json_end(writer, ']');
			json_end(writer, '}');
		}
	}
	json_end(writer, ']');
}

static void write_table(struct exporter *exporter, struct table *table,
			const struct view_options *options)
{
	struct json_writer *writer = &exporter->writer;
	struct view *view = &exporter->view;

	view_init(view, table, options, NULL);
	for (size_t position = 0; position < view->sides.nr; position++) {
		array_push(&exporter->values, make_item(view, position, false));
		if (position)
			array_push(&exporter->vs, make_item(view, position, true));
	}

	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_string(writer, "metric", table->metric.name);
	json_write_string(writer, "unit", table->metric.unit);
	json_begin(writer, "totals", '[');
	array_for_each(side, &view->sides)
		json_write_number(writer, NULL, row_value(table->total, *side, SCOPE_SELF));
	json_end(writer, ']');
	json_begin(writer, "verdicts", '[');
	for (size_t i = 1; i < view->sides.nr; i++)
		json_write_string(
			writer, NULL,
			verdict_name(row_judgement(table->total, view_pair(view, i)).verdict));
	json_end(writer, ']');
	write_rows(exporter);
	json_end(writer, '}');

	array_for_each(item, &exporter->values)
		release_item(item);
	array_for_each(item, &exporter->vs)
		release_item(item);
	array_release(&exporter->values);
	array_release(&exporter->vs);
	view_release(view);
}

static void write_pair(struct json_writer *writer, const struct shared_name *shared,
		       const struct spelling *spelling)
{
	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_string(writer, "rule", pair_rules[main_rule(spelling->rules)].id);
	json_begin(writer, "rules", '[');
	for (enum pair_rule rule = 0; rule < NR_PAIR_RULES; rule++)
		if (spelling->rules & RULE_BIT(rule))
			json_write_string(writer, NULL, pair_rules[rule].id);
	json_end(writer, ']');
	json_write_number(writer, "side", spelling->side);
	json_write_string(writer, "field", shared->field);
	json_write_string(writer, "from", spelling->name);
	json_write_string(writer, "to", shared->name);
	json_write_string(writer, "object", shared->object);
	json_write_string(writer, "symbol", shared->symbol);
	json_write_string(writer, "alias", spelling->alias);
	json_end(writer, '}');
}

static void write_pairs(struct json_writer *writer, const struct ledger *ledger)
{
	json_begin(writer, "pairs", '[');
	array_for_each(match, &ledger->matches)
		array_for_each(spelling, &match->spellings)
			if (spelling->rules)
				write_pair(writer, &match->shared, spelling);
	json_end(writer, ']');
}

static void write_spending(struct json_writer *writer, const char *name, const spending_list *list)
{
	json_begin(writer, name, '[');
	array_for_each(spending, list) {
		json_begin(writer, NULL, '{');
		json_write_string(writer, "function", spending->function);
		json_write_number(writer, "diff", spending->diff);
		json_end(writer, '}');
	}
	json_end(writer, ']');
}

static void write_span_details(struct json_writer *writer, const struct cause *cause)
{
	json_write_string(writer, "cat", cause->category);
	json_write_string(writer, "rank", cause->where.rank);
	json_write_string(writer, "host", cause->where.host);
	json_write_string(writer, "phase", cause->where.phase);
	json_write_boolean(writer, "waiting", cause->is_waiting);
	json_begin(writer, "path", '[');
	array_for_each(span, &cause->path)
		json_write_string(writer, NULL, span->name);
	json_end(writer, ']');
}

static void write_cause(struct json_writer *writer, const struct cause *cause)
{
	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_write_string(writer, "symbol", cause->symbol);
	json_write_string(writer, "function", cause->function);
	json_write_string(writer, "file", cause->category ? cause->where.file : cause->file);
	json_write_number(writer, "line", cause->file ? (number)cause->line : NAN);
	json_write_number(writer, "diff", cause->diff);
	json_write_string(writer, "verdict", cause->verdict);
	json_write_boolean(writer, "guess", cause->is_guess);
	if (cause->line_is_in_doubt)
		json_write_boolean(writer, "line_in_doubt", true);
	if (cause->category)
		write_span_details(writer, cause);
	write_spending(writer, "spent", &cause->spent);
	json_begin(writer, "lines", '[');
	array_for_each(line, &cause->lines) {
		json_begin(writer, NULL, '{');
		json_write_number(writer, "line", line->number);
		json_write_string(writer, "change", line->is_removed ? "removed" : "added");
		json_write_string(writer, "text", line->text);
		json_end(writer, '}');
	}
	json_end(writer, ']');
	json_end(writer, '}');
}

static void write_causes(struct json_writer *writer, const struct causes *causes)
{
	json_begin(writer, "causes", '[');
	array_for_each(cause, &causes->list)
		write_cause(writer, cause);
	json_end(writer, ']');
	write_spending(writer, "unchanged", &causes->unchanged);
	write_strings(writer, "advice", &causes->advice);
}

void export_json(FILE *out, const struct report *report)
{
	const struct comparison *comparison = &report->answer->comparison;
	const struct comparator *tree = report->answer->comparator;
	const side_list *points = &report->answer->chronology.points;
	struct exporter exporter = { .writer.out = out };
	struct json_writer *writer = &exporter.writer;

	json_begin(writer, NULL, '{');
	json_write_number(writer, "schema", SCHEMA);
	report_sentence(report->tables[0], report->options, &exporter.scratch);
	json_write_string(writer, "answer", strbuf_str(&exporter.scratch));
	write_strings(writer, "warnings", &comparison->warnings);
	if (comparison->notices.nr)
		write_strings(writer, "notices", &comparison->notices);
	json_begin(writer, "sides", '[');
	array_for_each(side, points->nr ? points : &comparison->sides)
		write_side(writer, side);
	json_end(writer, ']');
	if (points->nr)
		changes_write_json(writer, report);
	if (comparison->keys.ledger.is_kept)
		write_pairs(writer, &comparison->keys.ledger);
	if (comparison->causes.table)
		write_causes(writer, &comparison->causes);
	json_begin(writer, "tables", '[');
	/* A table has one unit here, so a comparison tree gets the comparator's fields instead. */
	for (size_t i = 0; i < report->nr_tables; i++)
		if (!tree || report->tables[i] != tree->table)
			write_table(&exporter, report->tables[i], report->options);
	json_end(writer, ']');
	if (tree)
		comparator_write_json(writer, tree, report->answer->effort.seconds);
	json_end(writer, '}');
	json_finish(writer);
	strbuf_release(&exporter.scratch);
}
