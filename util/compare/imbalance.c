#include "util/compare/imbalance.h"

#include "util/base/alloc.h"
#include "util/compare/nets.h"

/* One row, over the ranks of one side. */
struct tally {
	number sum, most;
	const char *rank;
};

struct finder {
	const struct comparison *by_rank;
	size_t place;	    /* of the rank in its key */
	struct dict groups; /* its keys without the rank */
	uint32_t *group_of; /* by its key ids */
};

static uint32_t group_of_key(struct finder *finder, const struct key_set *keys, uint32_t id)
{
	struct strbuf name = { 0 };

	for (size_t i = 0; i < keys->layout.nr; i++) {
		if (i == finder->place)
			continue;
		strbuf_addstr(&name, keys->keys.at[id].values[i]);
		strbuf_addch(&name, '\0');
	}
	uint32_t group = dict_intern(&finder->groups, strbuf_span(&name));

	strbuf_release(&name);
	return group;
}

static void list_ranks(const struct finder *finder, size_t side, struct dict *ranks)
{
	array_for_each(table, &finder->by_rank->tables)
		array_for_each(row, &(*table)->entries)
			if (*(*row)->key[finder->place] && row_measure(*row, side, SCOPE_SELF))
				dict_intern(ranks, span_of((*row)->key[finder->place]));
}

static void tally_add(struct tally *tally, const char *rank, number value)
{
	if (!(value > 0))
		return;
	tally->sum += value;
	if (value > tally->most || (value == tally->most && strverscmp(rank, tally->rank) < 0)) {
		tally->most = value;
		tally->rank = rank;
	}
}

/* The total's comes after those of the keys. */
static struct imbalance *imbalance_at(const struct table *table, size_t key, size_t side,
				      enum scope scope)
{
	return &table->imbalances[(key * table->nr_sides + side) * NR_SCOPES + scope];
}

static struct imbalance conclude(struct table *table, struct tally tally, size_t nr_ranks)
{
	if (!tally.rank || nr_ranks < 2)
		return (struct imbalance){ 0 };
	char *words = must_asprintf("(rank %s)", tally.rank);
	struct imbalance imbalance = {
		tally.most * nr_ranks / tally.sum,
		arena_copy(&table->storage, span_of(tally.rank)),
		arena_copy(&table->storage, span_of(words)),
	};

	free(words);
	return imbalance;
}

static void find_in_entries(struct finder *finder, struct table *table, const struct table *parts,
			    size_t side, enum scope scope, size_t nr_ranks)
{
	uint32_t nr_groups = dict_size(&finder->groups);
	struct tally *tallies = must_calloc(nr_groups, sizeof(*tallies));

	array_for_each(part, &parts->entries)
		if (*(*part)->key[finder->place])
			tally_add(&tallies[finder->group_of[(*part)->key_id]],
				  (*part)->key[finder->place], row_value(*part, side, scope));
	array_for_each(row, &table->entries) {
		uint32_t group = group_of_key(finder, table->keys, (*row)->key_id);

		if (group < nr_groups && row_measure(*row, side, scope))
			*imbalance_at(table, (*row)->key_id, side, scope) =
				conclude(table, tallies[group], nr_ranks);
	}
	free(tallies);
}

static struct tally tally_total(const struct finder *finder, const struct table *parts, size_t side,
				const struct dict *ranks)
{
	number *sums = must_calloc(dict_size(ranks), sizeof(*sums));
	struct tally tally = { 0 };

	array_for_each(part, &parts->entries) {
		uint32_t rank = dict_find(ranks, span_of((*part)->key[finder->place]));

		if (rank != NO_ID)
			sums[rank] += row_value(*part, side, SCOPE_SELF);
	}
	for (uint32_t rank = 0; rank < dict_size(ranks); rank++)
		tally_add(&tally, dict_key(ranks, rank).at, sums[rank]);
	free(sums);
	return tally;
}

static void find_in_table(struct finder *finder, struct table *table, const struct table *parts)
{
	size_t nr_keys = table->keys->keys.nr;

	table->imbalances =
		arena_alloc(&table->storage,
			    (nr_keys + 1) * table->nr_sides * NR_SCOPES * sizeof(struct imbalance));
	for (size_t side = 0; side < table->nr_sides; side++) {
		struct dict ranks = { 0 };

		list_ranks(finder, side, &ranks);
		for (enum scope scope = 0; scope < NR_SCOPES; scope++) {
			find_in_entries(finder, table, parts, side, scope, dict_size(&ranks));
			*imbalance_at(table, nr_keys, side, scope) = conclude(
				table, tally_total(finder, parts, side, &ranks), dict_size(&ranks));
		}
		dict_release(&ranks);
	}
}

void find_imbalances(struct comparison *comparison, const struct comparison *by_rank)
{
	const struct key_set *keys = &by_rank->keys;
	struct finder finder = {
		.by_rank = by_rank,
		.place = (size_t)key_layout_find(&keys->layout, FIELD_RANK),
		.group_of = must_calloc(keys->keys.nr, sizeof(uint32_t)),
	};

	for (uint32_t id = 0; id < keys->keys.nr; id++)
		finder.group_of[id] = group_of_key(&finder, keys, id);
	array_for_each(table, &comparison->tables) {
		const struct table *parts = comparison_find_table(by_rank, (*table)->metric.name);

		if (parts && table_is_by_key(*table))
			find_in_table(&finder, *table, parts);
	}
	dict_release(&finder.groups);
	free(finder.group_of);
}

const struct imbalance *row_imbalance(const struct row *row, size_t side, enum scope scope)
{
	const struct table *table = row->table;

	row = row_principal(row);
	if (!table->imbalances || (row->role != ROW_ENTRY && row->role != ROW_TOTAL))
		return NULL;
	const struct imbalance *imbalance = imbalance_at(
		table, row->role == ROW_TOTAL ? table->keys->keys.nr : row->key_id, side, scope);

	return imbalance->rank ? imbalance : NULL;
}
