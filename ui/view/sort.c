#include "ui/view/sort.h"

#include "ui/column/evaluate.h"
#include "util/base/alloc.h"
#include "util/base/radix.h"

#include <math.h>

/* One column of the order. */
struct ordering {
	const struct column *column;
	bool reverse;
};

struct named_row {
	const char *name;
	struct keyed *place;
};

static int compare_names(const struct ordering *ordering, const char *a, const char *b)
{
	int order = a == b ? 0 : style_preset(ordering->column->style)->compare_names(a, b);

	return ordering->reverse ? -order : order;
}

static int compare_named_rows(const void *left, const void *right, void *ordering)
{
	const struct named_row *a = left, *b = right;

	return compare_names(ordering, a->name, b->name);
}

/* Gives each row its name's position among the names. */
static void key_by_name(struct keyed *rows, size_t count, struct ordering *ordering)
{
	struct named_row *named = must_calloc(count, sizeof(*named));
	uint64_t key = 0;

	for (size_t i = 0; i < count; i++) {
		const struct row *row = rows[i].item;

		named[i] = (struct named_row){ row->key[ordering->column->field], &rows[i] };
	}
	array_sort_items(named, count, sizeof(*named), compare_named_rows, ordering);
	for (size_t i = 0; i < count; i++) {
		key += i && compare_names(ordering, named[i - 1].name, named[i].name);
		named[i].place->key = key;
	}
	free(named);
}

static void key_by_figure(struct keyed *rows, size_t count, const struct ordering *ordering)
{
	for (size_t i = 0; i < count; i++) {
		double rank = (double)column_rank(ordering->column, rows[i].item);

		rows[i].key =
			isnan(rank) ? UINT64_MAX : radix_key(ordering->reverse ? rank : -rank);
	}
}

/* Only the rows that tie are ranked in the next column. */
static void sort_by(struct keyed *rows, size_t count, struct ordering ordering, size_t nr_columns,
		    size_t most)
{
	if (count < 2 || !nr_columns)
		return;
	if (ordering.column->type == &column_key)
		key_by_name(rows, count, &ordering);
	else
		key_by_figure(rows, count, &ordering);
	radix_sort(rows, count);

	ordering.column++;
	for (size_t first = 0, end; first < MIN(count, most); first = end) {
		for (end = first + 1; end < count && rows[end].key == rows[first].key;)
			end++;
		sort_by(rows + first, end - first, ordering, nr_columns - 1, most - first);
	}
}

void sort_rows(row_list *rows, const column_list *order, bool reverse, size_t most)
{
	ARRAY(struct keyed) keyed = { 0 };

	array_reserve(&keyed, rows->nr);
	array_for_each(row, rows)
		array_push(&keyed, (struct keyed){ .item = *row });
	sort_by(keyed.at, keyed.nr, (struct ordering){ order->at, reverse }, order->nr, most);
	for (size_t i = 0; i < keyed.nr; i++)
		rows->at[i] = keyed.at[i].item;
	array_release(&keyed);
}
