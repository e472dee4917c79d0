#include "util/input/format/rapidsmpf/ledger.h"

#include "util/base/alloc.h"

#include <ctype.h>
#include <math.h>

#define DIGITS "0123456789"

/* Far enough below the limits of the types that no merging overflows. */
#define LARGEST_COUNT 1e15
#define LARGEST_FIGURE 1e100

const char *const throughput_suffixes[MOST_ENTRY_STATS] = { "-bytes", "-time", "-stream-delay" };

/* What tells accounts apart, and what tells definitions apart. Texts are ids in `texts`. */
struct account_id {
	uint32_t rank, name;
};

struct definition_id {
	uint32_t rank, label, formatter, stats[MOST_ENTRY_STATS];
};

/* Points `text` at the ledger's own copy, and returns its id. */
static uint32_t keep_text(struct ledger *ledger, struct span *text)
{
	uint32_t id = dict_intern(&ledger->texts, *text);

	*text = dict_key(&ledger->texts, id);
	return id;
}

static struct account *open_account(struct ledger *ledger, struct span rank, struct span name)
{
	struct account_id id = { keep_text(ledger, &rank), keep_text(ledger, &name) };
	uint32_t index = dict_intern(&ledger->account_ids, BYTES_OF(id));

	if (index == ledger->accounts.nr)
		array_push(&ledger->accounts, (struct account){ .rank = rank, .name = name });
	return &ledger->accounts.at[index];
}

uint32_t ledger_find(const struct ledger *ledger, struct span rank, struct span name)
{
	struct account_id id = { dict_find(&ledger->texts, rank), dict_find(&ledger->texts, name) };

	return dict_find(&ledger->account_ids, BYTES_OF(id));
}

static struct accum *open_memory(struct account *account)
{
	if (!account->memory)
		account->memory = must_calloc(NR_MEMORY_FIELDS, sizeof(*account->memory));
	return account->memory;
}

static void define(struct ledger *ledger, struct span rank, const struct entry *entry)
{
	struct entry kept = { .label = entry->label, .formatter = entry->formatter };
	struct definition_id id = {
		.rank = keep_text(ledger, &rank),
		.label = keep_text(ledger, &kept.label),
		.formatter = entry->formatter,
	};

	for (size_t i = 0; i < formatter_nr_stats(entry->formatter); i++) {
		kept.stats[i] = entry->stats[i];
		id.stats[i] = keep_text(ledger, &kept.stats[i]);
	}
	if (dict_add(&ledger->definition_ids, BYTES_OF(id)))
		array_push(&ledger->definitions, (struct definition){ rank, kept });
}

static bool ledger_is_empty(const void *draft)
{
	const struct ledger *ledger = draft;

	return !ledger->accounts.nr && !ledger->definitions.nr && !ledger->disabled;
}

static void ledger_merge(void *draft, const void *later)
{
	struct ledger *into = draft;
	const struct ledger *from = later;

	array_for_each(account, &from->accounts) {
		struct account *sum = open_account(into, account->rank, account->name);

		accum_merge(&sum->stat, &account->stat);
		sum->divisor += account->divisor;
		sum->declared |= account->declared;
		for (size_t i = 0; account->memory && i < NR_MEMORY_FIELDS; i++)
			accum_merge(&open_memory(sum)[i], &account->memory[i]);
	}
	array_for_each(definition, &from->definitions)
		define(into, definition->rank, &definition->entry);
	into->disabled |= from->disabled;
}

static void ledger_release(void *draft)
{
	struct ledger *ledger = draft;

	array_for_each(account, &ledger->accounts) {
		accum_release(&account->stat);
		for (size_t i = 0; account->memory && i < NR_MEMORY_FIELDS; i++)
			accum_release(&account->memory[i]);
		free(account->memory);
	}
	array_release(&ledger->accounts);
	array_release(&ledger->definitions);
	dict_release(&ledger->texts);
	dict_release(&ledger->account_ids);
	dict_release(&ledger->definition_ids);
}

struct ledger *ledger_of(struct profile *profile)
{
	static const struct draft_type type = {
		.size = sizeof(struct ledger),
		.is_empty = ledger_is_empty,
		.merge = ledger_merge,
		.release = ledger_release,
	};

	return profile_draft(profile, &type);
}

/* Without leading zeros. */
static struct span number_at(const char *text)
{
	while (text[0] == '0' && isdigit((unsigned char)text[1]))
		text++;
	return (struct span){ text, strspn(text, DIGITS) };
}

/* The N of the last "rankN", "rank-N" or "rank_N". */
static struct span stated_rank(const char *path)
{
	struct span rank = { 0 };

	while ((path = strcasestr(path, "rank"))) {
		path += strlen("rank");
		path += strspn(path, "-_.=");
		if (isdigit((unsigned char)*path))
			rank = number_at(path);
	}
	return rank;
}

/* The last number in the file's name, or else its stem. */
static struct span implied_rank(const char *path)
{
	const char *name = basename(path);
	struct span rank = { name, strcspn(name, ".") };

	while ((name = strpbrk(name, DIGITS))) {
		rank = number_at(name);
		name = rank.at + rank.len;
	}
	return rank;
}

void ledger_writer_init(struct ledger_writer *writer, struct sink *sink)
{
	struct span rank = stated_rank(sink->path);

	*writer = (struct ledger_writer){ .sink = sink, .ledger = ledger_of(&sink->profile) };
	strbuf_add(&writer->rank, rank.len ? rank : implied_rank(sink->path));
}

static struct span current_rank(const struct ledger_writer *writer)
{
	return sink_wants(writer->sink, FIELD_RANK) ? strbuf_span(&writer->rank) : span_of("");
}

static bool is_count(number count)
{
	return number_is_whole(count) && count >= 0 && count <= LARGEST_COUNT;
}

bool ledger_add_stat(struct ledger_writer *writer, struct span name, struct stat_figures stat)
{
	if (!is_count(stat.count) || !(fabsl(stat.sum) < LARGEST_FIGURE))
		return false;
	if (!stat.count)
		return stat.sum == 0;
	struct account *account = open_account(writer->ledger, current_rank(writer), name);

	accum_add_bounded(&account->stat, (uint64_t)stat.count, stat.sum, NAN,
			  fabsl(stat.max) < LARGEST_FIGURE ? (double)stat.max : NAN);
	if (stat.divisor > 0)
		account->divisor += stat.divisor;
	account->declared |= stat.declared;
	return true;
}

bool ledger_add_memory(struct ledger_writer *writer, struct span name,
		       const number fields[NR_MEMORY_FIELDS])
{
	if (!is_count(fields[MEMORY_CALLS]) || isnan(fields[MEMORY_PEAK]) ||
	    isnan(fields[MEMORY_TOTAL]))
		return false;
	struct accum *memory =
		open_memory(open_account(writer->ledger, current_rank(writer), name));

	for (size_t i = 0; i < NR_MEMORY_FIELDS; i++)
		if (!isnan(fields[i]))
			accum_add(&memory[i], fields[i], false);
	return true;
}

void ledger_add_entry(struct ledger_writer *writer, const struct entry *entry)
{
	define(writer->ledger, current_rank(writer), entry);
}

void ledger_add_disabled(struct ledger_writer *writer)
{
	writer->ledger->disabled = true;
}

void ledger_writer_release(struct ledger_writer *writer)
{
	strbuf_release(&writer->rank);
}
