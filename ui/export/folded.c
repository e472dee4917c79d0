#include "ui/export/export.h"

#include "ui/report/flame.h"
#include "util/base/text.h"

#include <math.h>

struct stack_writer {
	FILE *out;
	bool has_variant;
	struct strbuf stack;
	ARRAY(size_t) ends; /* of the text of each frame in `stack` */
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

static void put_line(const struct stack_writer *writer, const number *values)
{
	fputs(strbuf_str(&writer->stack), writer->out);
	for (size_t i = 0; i <= writer->has_variant; i++) {
		number value = fmaxl(values[i], 0);

		/* flamegraph.pl takes fractions, but no exponents. */
		fprintf(writer->out, " %.*Lf", number_is_whole(value) ? 0 : 6, value);
	}
	putc('\n', writer->out);
}

static bool put_stack(void *context, const struct row *innermost, size_t nr_callers,
		      const number *values)
{
	struct stack_writer *writer = context;

	writer->ends.nr = nr_callers;
	strbuf_truncate(&writer->stack, nr_callers ? array_last(&writer->ends) : 0);
	add_frame(&writer->stack, flame_row_name(innermost));
	array_push(&writer->ends, writer->stack.len);
	if (values)
		put_line(writer, values);
	return !ferror(writer->out);
}

/* Without call stacks, the fields of the key make one. */
static void put_keys(struct stack_writer *writer, const struct view *view, struct side_pair pair)
{
	array_for_each(line, view_lines(view)) {
		const struct row *row = line->row;

		strbuf_reset(&writer->stack);
		for (size_t field = 0; field < view->table->keys->layout.nr; field++)
			add_frame(&writer->stack, row->key[field]);
		if (row_measure(row, pair.base, SCOPE_SELF) ||
		    row_measure(row, pair.variant, SCOPE_SELF))
			put_line(writer, (number[]){ row_value(row, pair.base, SCOPE_SELF),
						     row_value(row, pair.variant, SCOPE_SELF) });
	}
}

void export_folded(FILE *out, const struct report *report)
{
	struct table *table = report_stacks(report);
	struct view view;

	view_init(&view, table ? table : report->tables[0]->total->table, report->options, NULL);

	struct stack_writer writer = { out, view.sides.nr > 1 };
	struct side_pair pair = { view.sides.at[0], view.sides.at[writer.has_variant] };

	if (table)
		call_tree_walk(table, pair, put_stack, &writer);
	else
		put_keys(&writer, &view, pair);
	strbuf_release(&writer.stack);
	array_release(&writer.ends);
	view_release(&view);
}
