#include "util/compare/nets.h"

static const char *const *labelled_key(struct key_set *keys, uint32_t key_id, const char *label)
{
	size_t size = keys->layout.nr * sizeof(const char *);
	const char **values = arena_alloc(&keys->storage, size);
	int place = key_layout_name(&keys->layout);
	struct strbuf name = { 0 };

	memcpy(values, keys->keys.at[key_id].values, size);
	strbuf_addf(&name, "%s [%s]", values[place], label);
	values[place] = dict_string(&keys->strings, strbuf_span(&name));
	strbuf_release(&name);
	return values;
}

static void add_member(struct row *net, struct row *member)
{
	array_push(&row_links(net)->below[RELATION_MEMBERS], member);
	row_links(member)->net = net;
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
	array_for_each(id, &family->keys) {
		struct row *part = table_find_entry(table, *id);

		if (part) {
			add_member(net, part);
			row_add_row(net, part);
		}
	}
	if (table->calls)
		call_tree_add_net(net);
	array_push(&table->nets, net);
}

void comparison_add_nets(struct comparison *comparison)
{
	array_for_each(family, &comparison->families) {
		const char *const *key =
			labelled_key(&comparison->keys, family->keys.at[0], family->label);

		array_for_each(table, &comparison->tables)
			if ((*table)->metric.kind == METRIC_ADDITIVE)
				add_net(*table, family, key);
	}
}

void table_add_path(struct row *entry, const row_list *enclosing)
{
	struct table *table = entry->table;
	struct row *net = table_new_row(table, entry->key_id, ROW_GROUP);
	int name = key_layout_name(&table->keys->layout);
	struct strbuf text = { 0 };

	strbuf_addstr(&text, "in ");
	number_format_count(&text, enclosing->nr, "span");
	net->key = labelled_key(&table->comparison->keys, entry->key_id, text.at);
	strbuf_reset(&text);
	array_for_each(span, enclosing) {
		add_member(net, *span);
		strbuf_addf(&text, "%s%s", text.len ? " > " : "in ", (*span)->key[name]);
	}
	row_add_row(net, entry);
	row_links(entry)->net = net;
	row_links(net)->principal = entry;
	row_links(net)->caption = arena_copy(&table->storage, strbuf_span(&text));
	array_push(&table->nets, net);
	strbuf_release(&text);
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
