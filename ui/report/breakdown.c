#include "ui/report/breakdown.h"

#include "util/pair/names.h"

#include <math.h>

#define MOST_OBJECTS 4

number breakdown_coverage(const struct view *view, const char *lead, struct strbuf *out)
{
	int symbol = key_layout_find(&view->table->keys->layout, FIELD_SYMBOL);
	number paired = 0, one_sided = 0, unresolved = 0;

	array_for_each(row, &view->table->entries) {
		size_t nr_present = 0;
		number cost = 0;

		array_for_each(side, &view->sides) {
			if (row_measure(*row, *side, SCOPE_SELF)) {
				nr_present++;
				cost += row_value(*row, *side, SCOPE_SELF);
			}
		}
		if (symbol >= 0 && !strcmp((*row)->key[symbol], UNRESOLVED))
			unresolved += cost;
		else if (nr_present > 1)
			paired += cost;
		else
			one_sided += cost;
	}
	number percent = (paired + one_sided + unresolved) / 100;

	if (percent <= 0 || (view->sides.nr == 1 && symbol < 0))
		return 0;
	strbuf_addstr(out, lead);
	if (view->sides.nr > 1)
		strbuf_addf(out, "%.0Lf%% paired, %.0Lf%% on one side%s", paired / percent,
			    one_sided / percent, symbol >= 0 ? ", " : "");
	if (symbol >= 0)
		strbuf_addf(out, "%.0Lf%% unresolved", unresolved / percent);
	return (unresolved + (view->sides.nr > 1 ? one_sided : 0)) / percent;
}

struct object_change {
	const char *name;
	number diff;
};

static int by_size(const void *left, const void *right, void *context)
{
	const struct object_change *a = left, *b = right;
	int order = COMPARE(fabsl(b->diff), fabsl(a->diff));

	(void)context;
	return order ? order : strcmp(a->name, b->name);
}

/* Objects that code moved between count as one, under the name of the one that it left. */
static const char *home_of(const struct key_set *keys, const char *object)
{
	array_for_each(migration, &keys->migrations)
		if (!strcmp(migration->to, object))
			object = migration->from;
	return object;
}

static void add_family(const struct key_set *keys, const char *home, struct strbuf *out)
{
	strbuf_addstr(out, home);
	array_for_each(migration, &keys->migrations)
		if (strcmp(migration->to, home) != 0 && !strcmp(home_of(keys, migration->to), home))
			strbuf_addf(out, " and %s", migration->to);
}

void breakdown_by_object(const struct view *view, size_t side, struct strbuf *out)
{
	const struct key_layout *layout = &view->table->keys->layout;
	const struct style readable = { 0 };
	int field = key_layout_find(layout, FIELD_DSO);
	ARRAY(struct object_change) changes = { 0 };
	struct dict ids = { 0 };

	if (field < 0 || layout->nr == 1 || !view->table->sides[side].nr_runs)
		return;
	array_for_each(row, &view->table->entries) {
		const char *name = home_of(view->table->keys, (*row)->key[field]);
		uint32_t id = dict_intern(&ids, span_of(name));

		array_extend(&changes, (size_t)id + 1);
		changes.at[id].name = name;
		changes.at[id].diff += row_value(*row, side, SCOPE_SELF) -
				       row_value(*row, view->sides.at[0], SCOPE_SELF);
	}
	array_sort(&changes, by_size, NULL);
	for (size_t i = 0; i < MIN(changes.nr, MOST_OBJECTS) && fabsl(changes.at[i].diff) > 0;
	     i++) {
		strbuf_addstr(out, i ? ", " : "");
		add_family(view->table->keys, changes.at[i].name, out);
		strbuf_addch(out, ' ');
		unit_format(out, unit_named(view->table->metric.unit), changes.at[i].diff, true,
			    &readable);
	}
	array_release(&changes);
	dict_release(&ids);
}
