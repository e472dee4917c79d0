#include "util/compare/nets.h"

static const char *const *labelled_key(struct key_set *keys, const struct family *family)
{
	size_t size = keys->layout.nr * sizeof(const char *);
	const char **values = arena_alloc(&keys->storage, size);
	int symbol = key_layout_find(&keys->layout, FIELD_SYMBOL);
	struct strbuf name = { 0 };

	memcpy(values, keys->keys.at[family->keys.at[0]].values, size);
	strbuf_addf(&name, "%s [%s]", values[symbol], family->label);
	values[symbol] = dict_string(&keys->strings, strbuf_span(&name));
	strbuf_release(&name);
	return values;
}

static void add_part(struct row *net, struct row *part)
{
	struct table *table = net->table;

	array_push(&row_links(net)->below[RELATION_MEMBERS], part);
	row_links(part)->net = net;
	for (size_t side = 0; side < table->nr_sides; side++) {
		const struct measure *own = row_measure(part, side, SCOPE_SELF);
		struct measure *sum = &net->measures[SCOPE_SELF][side];
		size_t nr_runs = table->sides[side].nr_runs;

		if (!own)
			continue;
		if (!sum->runs)
			sum->runs = arena_alloc(&table->storage, nr_runs * sizeof(number));
		for (size_t run = 0; run < nr_runs; run++)
			sum->runs[run] += own->runs[run];
		accum_merge(&sum->pooled, &own->pooled);
	}
}

static void add_net(struct table *table, const struct family *family, const char *const *key)
{
	size_t nr_parts = 0;

	array_for_each(id, &family->keys)
		nr_parts += table_find_entry(table, *id) != NULL;
	if (nr_parts < 2)
		return;
	struct row *net = table_new_row(table, family->keys.at[0], ROW_GROUP);

	net->key = key;
	array_for_each(id, &family->keys)
		if (table_find_entry(table, *id))
			add_part(net, table_find_entry(table, *id));
	if (table->calls)
		call_tree_add_net(net);
	array_push(&table->nets, net);
}

void comparison_add_nets(struct comparison *comparison)
{
	array_for_each(family, &comparison->families) {
		const char *const *key = labelled_key(&comparison->keys, family);

		array_for_each(table, &comparison->tables)
			if ((*table)->metric.kind == METRIC_ADDITIVE)
				add_net(*table, family, key);
	}
}

static bool is_among(const struct row *net, const row_list *nets)
{
	array_for_each(other, nets)
		if (*other == net)
			return true;
	return false;
}

row_list table_outer_rows(const struct table *table, const row_list *nets)
{
	row_list rows = *nets;

	array_duplicate(&rows);
	array_reserve(&rows, table->entries.nr);
	array_for_each(entry, &table->entries)
		if (!nets->nr || !is_among(row_net(*entry), nets))
			array_push(&rows, *entry);
	return rows;
}
