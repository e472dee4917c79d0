#include "ui/column/column.h"

#include "util/base/text.h"
#include "util/expr/expr.h"

#include <ctype.h>
#include <math.h>

static void finish_key(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct key_set *keys = row->table->keys;

	if (!row->key || !*row->key[column->field])
		return;
	*cell = cell_text(row->key[column->field]);
	if (style_preset(column->style)->marks_origin &&
	    keys->layout.fields[column->field].id == FIELD_SYMBOL)
		cell->mark = key_set_origin(keys, row->key_id);
}

const struct column_type column_key = {
	.name = "key",
	.help = "ascending",
	.arity = FOR_BASELINE,
	.finish = finish_key,
	.left_aligned = true,
};

struct column_choice column_choice_of(const struct column *column)
{
	struct column_choice choice = { .type = column->type };

	memcpy(choice.arguments, column->arguments, sizeof(choice.arguments));
	return choice;
}

void column_prepare(struct column *column, const struct table *table)
{
	if (column->type->prepare && !column->formula)
		column->state = column->type->prepare(column, table);
}

void column_release(struct column *column)
{
	free(column->state);
	column->state = NULL;
}

enum tone tone_of_change(const struct metric *metric, number difference)
{
	if (metric->direction == NO_DIRECTION || difference == 0 || isnan(difference))
		return TONE_PLAIN;
	return (difference > 0) == (metric->direction == LOWER_IS_BETTER) ? TONE_WORSE
									  : TONE_BETTER;
}

/* Adds "Base calls" for "Calls", but keeps the case of "P95" and "IPC". */
static void add_qualified(struct strbuf *out, const char *qualifier, const char *header)
{
	text_escape(out, span_of(qualifier));
	strbuf_addch(out, ' ');
	if (*header && islower((unsigned char)header[1]))
		strbuf_addch(out, (char)tolower((unsigned char)*header++));
	strbuf_addstr(out, header);
}

static const char *plain_header(const struct column *column, const struct table *table, bool brief)
{
	static const char *const counted[] = { "Stacks", "Samples", "Calls", "Runs" };
	const struct column_type *type = column->type;
	const char *header = brief && type->short_header ? type->short_header : type->header;

	if (type->defined)
		return header;
	return style_title(column->style, header ? header : counted[table->metric.records]);
}

/* The header, before it is qualified by a side. */
static const char *own_header(const struct column *column, const struct table *table, bool brief,
			      struct strbuf *out)
{
	if (column->formula && !column->has_lookalike)
		return "Formula";
	strbuf_addstr(out, plain_header(column, table, brief));
	for (int i = 0; column->has_lookalike && i < MOST_ARGUMENTS && column->type->parameters[i];
	     i++) {
		strbuf_addch(out, i ? ':' : ' ');
		number_format_exact(out, column->arguments[i]);
	}
	if (column->formula)
		strbuf_addstr(out, " formula");
	return strbuf_str(out);
}

void column_header(const struct column *column, const struct table *table, size_t nr_sides,
		   bool brief, struct strbuf *out)
{
	const struct column_type *type = column->type;
	const struct side *side = &table->comparison->sides.at[column->side];
	bool named = side->named && !brief && style_preset(column->style)->titles_name_sides;

	if (type == &column_key) {
		const char *usual = field_header(&table->keys->layout.fields[column->field]);

		text_escape(out, span_of(brief ? usual : style_title(column->style, usual)));
		return;
	}
	struct strbuf title = { 0 };
	const char *header = own_header(column, table, brief, &title);

	if (type->names_side && named) {
		text_escape(out, span_of(side->label));
	} else if (nr_sides == 1) {
		strbuf_addstr(out, type->names_side ? "Value" : header);
	} else if (type->arity == FOR_EACH_SIDE && named) {
		add_qualified(out, side->label, header);
	} else {
		if (type->arity == FOR_EACH_SIDE && column->is_baseline)
			add_qualified(out, "Base", header);
		else
			strbuf_addstr(out, header);
		if (nr_sides > 2 && *header && !type->of_all_variants)
			strbuf_addf(out, "/%zu", column->side);
	}
	strbuf_release(&title);
}

bool column_type_is_computed(const struct column_type *type)
{
	return type->compiled && expr_has_arithmetic(type->compiled) && !type->no_formula;
}
