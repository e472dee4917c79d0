#include "ui/view/sort.h"

#include "ui/column/evaluate.h"
#include "util/base/alloc.h"
#include "util/stats/radix.h"

#include <math.h>

/* One column of the order. */
struct ordering {
	const struct column *column;
	bool reverse;
};

/* What a name sorts by, with the row that has it. */
struct named_row {
	struct keyed *row;
	char sort_key[];
};

static void key_by_name(struct keyed *rows, size_t count, const struct ordering *ordering)
{
	const struct column *column = ordering->column;
	struct keyed *names = must_calloc(count, sizeof(*names));
	struct arena storage = { 0 };
	struct strbuf key = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct row *row = rows[i].item;

		strbuf_reset(&key);
		style_preset(column->style)->add_sort_key(&key, row->key[column->field]);

		struct named_row *named = arena_alloc(&storage, sizeof(*named) + key.len + 1);

		named->row = &rows[i];
		names[i].item = memcpy(named->sort_key, strbuf_str(&key), key.len + 1);
	}
	radix_sort_strings(names, count);
	for (size_t i = 0; i < count; i++) {
		const struct named_row *named =
			(void *)((char *)names[i].item - offsetof(struct named_row, sort_key));

		named->row->key = ordering->reverse ? count - names[i].key : names[i].key;
	}
	strbuf_release(&key);
	arena_release(&storage);
	free(names);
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
