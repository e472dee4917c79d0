#include "util/input/format/rapidsmpf/catalog.h"

#include <fnmatch.h>

static const struct {
	const char *name;
	enum formatter units_like;
} formatters[] = {
	[FORMATTER_DEFAULT] = { "Default", FORMATTER_DEFAULT },
	[FORMATTER_BYTES] = { "Bytes", FORMATTER_BYTES },
	[FORMATTER_DURATION] = { "Duration", FORMATTER_DURATION },
	[FORMATTER_HIT_RATE] = { "HitRate", FORMATTER_HIT_RATE },
	[FORMATTER_THROUGHPUT] = { "MemoryThroughput", FORMATTER_BYTES },
	[FORMATTER_GAUGE] = { "Gauge", FORMATTER_DEFAULT },
	[FORMATTER_BYTES_GAUGE] = { "a gauge of bytes", FORMATTER_BYTES },
	[FORMATTER_MEAN_BYTES] = { "a mean of bytes", FORMATTER_BYTES },
	[FORMATTER_UNKNOWN] = { "unknown", FORMATTER_UNKNOWN },
};

/* The first match decides: "metadata-payload-exchange-send-messages" is a time. */
static const struct {
	const char *pattern;
	enum formatter formatter;
} conventions[] = {
	{ "*-bytes", FORMATTER_BYTES },
	{ "*-time", FORMATTER_DURATION },
	{ "*-stream-delay", FORMATTER_DURATION },
	{ "event-loop-*", FORMATTER_DURATION },
	{ "metadata-payload-exchange-*", FORMATTER_DURATION },
	{ "comms-interface-*", FORMATTER_DURATION },
	{ "spill-time-*", FORMATTER_DURATION },
	{ "*-payload-send", FORMATTER_BYTES },
	{ "*-payload-recv", FORMATTER_BYTES },
	{ "all-to-all-send", FORMATTER_BYTES },
	{ "all-to-all-recv", FORMATTER_BYTES },
	{ "recv-into-host-memory", FORMATTER_BYTES },
	{ "copy-*-to-*", FORMATTER_BYTES },
	{ "spill-bytes-*", FORMATTER_BYTES },
	{ "spill-breach-device-limit", FORMATTER_BYTES },
	{ "spill-manager-limit-breach", FORMATTER_BYTES_GAUGE },
	{ "reserve-*-wait-avoided", FORMATTER_HIT_RATE },
	{ "reserve-*-wait-timeout", FORMATTER_HIT_RATE },
	{ "reserve-*-waiting-requests", FORMATTER_GAUGE },
};

static int check_agreement(const struct entry *known, const struct entry *entry,
			   enum agreement agreement, struct error *err)
{
	bool exactly = agreement == AGREE_EXACTLY;

	if (exactly ? known->formatter != entry->formatter
		    : formatters[known->formatter].units_like !=
			      formatters[entry->formatter].units_like)
		return error_set(err, "the entry '%.*s' has conflicting formatters, %s and %s",
				 SPAN_ARGS(entry->label), formatters[known->formatter].name,
				 formatters[entry->formatter].name);
	for (size_t i = 0; exactly && i < MOST_ENTRY_STATS; i++)
		if (!span_equal(known->stats[i], entry->stats[i]))
			return error_set(
				err,
				"the entry '%.*s' has conflicting stats for its formatter, "
				"'%.*s' and '%.*s'",
				SPAN_ARGS(entry->label), SPAN_ARGS(known->stats[i]),
				SPAN_ARGS(entry->stats[i]));
	return 0;
}

static void note_stat(struct catalog *catalog, struct span stat, uint32_t user)
{
	uint32_t id = dict_intern(&catalog->stats, stat);

	if (id == catalog->users.nr)
		array_push(&catalog->users, user);
	else if (catalog->users.at[id] == NO_ID)
		catalog->users.at[id] = user;
}

static int add_entry(struct catalog *catalog, struct entry entry, enum agreement agreement,
		     struct error *err)
{
	if (entry.formatter == FORMATTER_UNKNOWN)
		return 0;
	uint32_t id = dict_intern(&catalog->labels, entry.label);

	if (id < catalog->entries.nr)
		return check_agreement(&catalog->entries.at[id], &entry, agreement, err);
	array_push(&catalog->entries, entry);
	for (size_t i = 0; i < formatter_nr_stats(entry.formatter); i++)
		note_stat(catalog, entry.stats[i], id);
	return 0;
}

int catalog_add(struct catalog *catalog, const struct ledger *ledger, enum agreement agreement,
		struct error *err)
{
	array_for_each(account, &ledger->accounts)
		if (account->declared)
			note_stat(catalog, account->name, NO_ID);
	array_for_each(definition, &ledger->definitions)
		if (add_entry(catalog, definition->entry, agreement, err) < 0)
			return -1;
	return 0;
}

static const struct entry *entry_at(const struct catalog *catalog, uint32_t id)
{
	return id == NO_ID ? NULL : &catalog->entries.at[id];
}

const struct entry *catalog_find(const struct catalog *catalog, struct span label)
{
	return entry_at(catalog, dict_find(&catalog->labels, label));
}

const struct entry *catalog_user(const struct catalog *catalog, struct span stat)
{
	uint32_t id = dict_find(&catalog->stats, stat);

	return id == NO_ID ? NULL : entry_at(catalog, catalog->users.at[id]);
}

enum formatter catalog_guess(const struct catalog *catalog, struct span stat)
{
	if (dict_find(&catalog->stats, stat) != NO_ID && !catalog_user(catalog, stat))
		return FORMATTER_DEFAULT;
	for (size_t i = 0; i < ARRAY_SIZE(conventions); i++)
		if (!fnmatch(conventions[i].pattern, stat.at, 0))
			return conventions[i].formatter;
	return FORMATTER_DEFAULT;
}

void catalog_release(struct catalog *catalog)
{
	dict_release(&catalog->labels);
	array_release(&catalog->entries);
	dict_release(&catalog->stats);
	array_release(&catalog->users);
}
