#include "ui/export/export.h"

#include "ui/report/flame.h"
#include "util/base/text.h"

#include <math.h>

struct pending_row {
	struct row *row;
	size_t stack_len; /* of its callers' text */
};

/* The format has no escapes, so a semicolon becomes a colon, as in stackcollapse-perf.pl. */
static void add_frame(struct strbuf *stack, const char *name)
{
	if (stack->len)
		strbuf_addch(stack, ';');
	size_t start = stack->len;

	text_escape(stack, span_of(*name ? name : "-"));
	for (size_t i = start; i < stack->len; i++)
		if (stack->at[i] == ';')
			stack->at[i] = ':';
}

static void put_line(FILE *out, const struct strbuf *stack, const struct row *row,
		     const side_choice *sides)
{
	size_t nr_sides = MIN(sides->nr, 2);

	if (!row_measure(row, sides->at[0], SCOPE_SELF) &&
	    !row_measure(row, sides->at[nr_sides - 1], SCOPE_SELF))
		return;
	fputs(strbuf_str(stack), out);
	for (size_t i = 0; i < nr_sides; i++) {
		number value = fmaxl(row_value(row, sides->at[i], SCOPE_SELF), 0);

		/* flamegraph.pl takes fractions, but no exponents. */
		fprintf(out, " %.*Lf", number_is_whole(value) ? 0 : 6, value);
	}
	putc('\n', out);
}

static void put_stacks(FILE *out, const struct view *view)
{
	ARRAY(struct pending_row) pending = { 0 };
	struct strbuf stack = { 0 };

	array_push(&pending, (struct pending_row){ view->table->total });
	while (pending.nr && !ferror(out)) {
		struct pending_row next = pending.at[--pending.nr];

		strbuf_truncate(&stack, next.stack_len);
		if (next.row->key) {
			add_frame(&stack, flame_row_name(next.row));
			put_line(out, &stack, next.row, &view->sides);
		}
		const row_list *callees = row_children(next.row, RELATION_CALLEES);

		for (size_t i = callees->nr; i--;)
			array_push(&pending, (struct pending_row){ callees->at[i], stack.len });
	}
	array_release(&pending);
	strbuf_release(&stack);
}

/* Without call stacks, the fields of the key make one. */
static void put_keys(FILE *out, const struct view *view)
{
	struct strbuf stack = { 0 };

	array_for_each(line, view_lines(view)) {
		strbuf_reset(&stack);
		for (size_t field = 0; field < view->table->keys->layout.nr; field++)
			add_frame(&stack, line->row->key[field]);
		put_line(out, &stack, line->row, &view->sides);
	}
	strbuf_release(&stack);
}

void export_folded(FILE *out, const struct report *report)
{
	struct table *table = report_stacks(report);
	struct view view;

	view_init(&view, table ? table : report->tables[0]->total->table, report->options, NULL);
	if (table)
		put_stacks(out, &view);
	else
		put_keys(out, &view);
	view_release(&view);
}
