#include "util/input/format/rapidsmpf/ledger.h"

#include <ctype.h>
#include <math.h>

#define DIGITS "0123456789"

/* Far enough below the limits of the types that no merging overflows. */
#define LARGEST_COUNT 1e15
#define LARGEST_FIGURE 1e100

const char *const throughput_suffixes[MOST_ENTRY_STATS] = { "-bytes", "-time", "-stream-delay" };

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

void ledger_init(struct ledger *ledger, struct sink *sink)
{
	struct span rank = stated_rank(sink->path);

	*ledger = (struct ledger){ .sink = sink };
	strbuf_add(&ledger->rank, rank.len ? rank : implied_rank(sink->path));
	for (int series = 0; series < LEDGER_MEMORY + NR_MEMORY_FIELDS; series++) {
		char name[] = { (char)('a' + series), '\0' };

		hist_add_metric(sink->hist, &(struct metric){ .name = name, .unit = "" });
	}
}

static void add_part(struct strbuf *key, struct span part)
{
	strbuf_add(key, part);
	strbuf_addch(key, '\0');
}

static void start_key(struct ledger *ledger, struct span name)
{
	bool by_rank = sink_wants(ledger->sink, FIELD_RANK);

	strbuf_reset(&ledger->key);
	add_part(&ledger->key, by_rank ? strbuf_span(&ledger->rank) : span_of(""));
	add_part(&ledger->key, name);
}

static struct accum *figures_at_key(struct ledger *ledger, size_t series)
{
	struct hist *hist = ledger->sink->hist;

	return hist_entry(hist, series, dict_intern(&hist->keys, strbuf_span(&ledger->key)));
}

static bool is_count(number count)
{
	return number_is_whole(count) && count >= 0 && count <= LARGEST_COUNT;
}

bool ledger_add_stat(struct ledger *ledger, struct span name, struct stat_figures stat)
{
	if (!is_count(stat.count) || !(fabsl(stat.sum) < LARGEST_FIGURE))
		return false;
	if (!stat.count)
		return stat.sum == 0;
	start_key(ledger, name);
	accum_add_bounded(figures_at_key(ledger, LEDGER_STAT), (uint64_t)stat.count, stat.sum, NAN,
			  fabsl(stat.max) < LARGEST_FIGURE ? (double)stat.max : NAN);
	if (stat.divisor > 0)
		accum_add_weight(figures_at_key(ledger, LEDGER_DIVISOR), 1, stat.divisor);
	if (stat.declared)
		accum_add_weight(figures_at_key(ledger, LEDGER_DECLARED), 1, 0);
	return true;
}

bool ledger_add_memory(struct ledger *ledger, struct span name,
		       const number fields[NR_MEMORY_FIELDS])
{
	if (!is_count(fields[MEMORY_CALLS]) || isnan(fields[MEMORY_PEAK]) ||
	    isnan(fields[MEMORY_TOTAL]))
		return false;
	start_key(ledger, name);
	for (size_t i = 0; i < NR_MEMORY_FIELDS; i++)
		if (!isnan(fields[i]))
			accum_add(figures_at_key(ledger, LEDGER_MEMORY + i), fields[i], false);
	return true;
}

void ledger_add_entry(struct ledger *ledger, const struct entry *entry)
{
	char code = (char)('0' + entry->formatter);

	start_key(ledger, entry->label);
	add_part(&ledger->key, BYTES_OF(code));
	for (size_t i = 0; i < formatter_nr_stats(entry->formatter); i++)
		add_part(&ledger->key, entry->stats[i]);
	accum_add_weight(figures_at_key(ledger, LEDGER_ENTRY), 1, 0);
}

void ledger_add_disabled(struct ledger *ledger)
{
	accum_add_weight(hist_entry(ledger->sink->hist, LEDGER_DISABLED, NO_ID), 1, 0);
}

void ledger_release(struct ledger *ledger)
{
	strbuf_release(&ledger->rank);
	strbuf_release(&ledger->key);
}

const struct accum *ledger_figures(const struct hist *hist, size_t series, uint32_t key)
{
	const struct series *own = &hist->series.at[series];

	return key < own->by_key.nr && own->by_key.at[key].count ? &own->by_key.at[key] : NULL;
}

uint32_t ledger_find(const struct hist *hist, struct span rank, struct span name)
{
	struct strbuf key = { 0 };

	add_part(&key, rank);
	add_part(&key, name);
	uint32_t id = dict_find(&hist->keys, strbuf_span(&key));

	strbuf_release(&key);
	return id;
}

static struct span next_part(struct span part)
{
	const char *next = part.at + part.len + 1;

	return (struct span){ next, strlen(next) };
}

struct span ledger_rank(const struct hist *hist, uint32_t key)
{
	return span_of(dict_key(&hist->keys, key).at);
}

struct span ledger_name(const struct hist *hist, uint32_t key)
{
	return next_part(ledger_rank(hist, key));
}

struct entry ledger_entry(const struct hist *hist, uint32_t key)
{
	struct entry entry = { .label = ledger_name(hist, key) };
	struct span part = next_part(entry.label);

	entry.formatter = (enum formatter)(part.at[0] - '0');
	for (size_t i = 0; i < formatter_nr_stats(entry.formatter); i++)
		entry.stats[i] = part = next_part(part);
	return entry;
}
