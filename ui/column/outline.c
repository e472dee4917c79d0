#include "ui/column/outline.h"

#include "util/base/alloc.h"

#include <math.h>

struct builder {
	const struct selection *selection;
	column_list order;
};

/* A row with its rank in each column of the order, worked out once. */
struct ranked_row {
	struct row *row;
	const double *ranks;
};

bool outline_has_side(const struct view_options *options, const struct row *row, size_t side)
{
	if (row_measure(row, side, options->scope))
		return true;

	/* A function with no cost of its own belongs in a report only beside its inclusive cost. */
	array_for_each(choice, &options->columns)
		if ((choice->type->needs & NEEDS_STACKS) && row_measure(row, side, SCOPE_INCLUSIVE))
			return true;
	return false;
}

static bool passes_filter(const struct view_options *options, const struct row *row, size_t base,
			  size_t side)
{
	number growth = row_value(row, side, options->scope) - row_value(row, base, options->scope);

	if (options->paired_only &&
	    (!outline_has_side(options, row, base) || !outline_has_side(options, row, side)))
		return false;
	if (row->table->metric.direction == HIGHER_IS_BETTER)
		growth = -growth;
	switch (options->only) {
	case ONLY_SLOWER:
		return growth > 0;
	case ONLY_FASTER:
		return growth < 0;
	case ONLY_ALL:
		break;
	}
	return true;
}

/* Filters choose entries. What lies below one is shown whole, so that it adds up. */
static bool is_shown(const struct selection *selection, const struct row *row, bool is_entry)
{
	const side_choice *sides = selection->sides;
	bool present = false, passes = !is_entry || sides->nr == 1;

	for (size_t i = 0; i < sides->nr; i++) {
		present |= outline_has_side(selection->options, row, sides->at[i]);
		passes = passes ||
			 (i && passes_filter(selection->options, row, sides->at[0], sides->at[i]));
	}
	return present && passes;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct ranked_row *a = left, *b = right;
	const struct builder *builder = context;

	for (size_t i = 0; i < builder->order.nr; i++) {
		const struct column *column = &builder->order.at[i];
		int order;

		if (column->type == &column_key)
			order = (column->style->perf ? strcmp : strverscmp)(
				a->row->key[column->field], b->row->key[column->field]);
		else if (isnan(a->ranks[i]) != isnan(b->ranks[i]))
			return isnan(a->ranks[i]) ? 1 : -1;
		else
			order = COMPARE(b->ranks[i], a->ranks[i]);
		if (order)
			return builder->selection->options->reverse ? -order : order;
	}
	return 0;
}

static row_list sorted_rows(struct builder *builder, const row_list *rows, bool are_entries)
{
	size_t nr_ranks = builder->order.nr;
	double *ranks = must_calloc(rows->nr * nr_ranks, sizeof(*ranks));
	ARRAY(struct ranked_row) ranked = { 0 };
	row_list sorted = { 0 };

	array_for_each(row, rows) {
		double *own = ranks + ranked.nr * nr_ranks;

		if (!is_shown(builder->selection, *row, are_entries))
			continue;
		for (size_t i = 0; i < nr_ranks; i++)
			if (builder->order.at[i].type != &column_key)
				own[i] = (double)column_rank(&builder->order.at[i], *row);
		array_push(&ranked, (struct ranked_row){ *row, own });
	}
	array_sort(&ranked, compare_rows, builder);
	array_for_each(item, &ranked)
		array_push(&sorted, item->row);
	array_release(&ranked);
	free(ranks);
	return sorted;
}

/* Stacks the lines for `rows` so that the first comes off first. Returns how many it left out. */
static size_t push_level(struct builder *builder, line_list *pending, const row_list *rows,
			 uint32_t parent, uint32_t depth)
{
	size_t top = builder->selection->options->top;
	row_list sorted = sorted_rows(builder, rows, !depth);
	size_t count = top && !depth ? MIN(top, sorted.nr) : sorted.nr,
	       left_out = sorted.nr - count;

	for (size_t i = count; i--;)
		array_push(pending,
			   (struct line){ sorted.at[i], parent, depth, .is_last = i + 1 == count });
	array_release(&sorted);
	return left_out;
}

void outline_build(struct outline *outline, const struct selection *selection)
{
	const struct view_options *options = selection->options;
	struct builder builder = { .selection = selection };
	line_list pending = { 0 };

	select_order(selection, &builder.order);
	array_for_each(column, &builder.order)
		column_prepare(column, selection->table);

	outline->nr_left_out =
		push_level(&builder, &pending, &selection->table->entries, NO_LINE, 0);
	while (pending.nr) {
		struct line line = pending.at[--pending.nr];

		line.unfolded = line.depth < options->depth;
		if (line.unfolded)
			push_level(&builder, &pending, row_children(line.row, options->relation),
				   (uint32_t)outline->lines.nr, line.depth + 1);
		array_push(&outline->lines, line);
	}
	array_release(&pending);
	column_list_release(&builder.order);
}

void outline_release(struct outline *outline)
{
	array_release(&outline->lines);
	*outline = (struct outline){ 0 };
}
