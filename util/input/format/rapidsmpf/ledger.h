/*
 * A ledger holds what rapidsmpf's files say, as they say it: stats, the entries that word them, and
 * memory records. Rows are made only once all files are read (rows.h), because one rank may define
 * an entry for another's stats. It is kept in the sink's hist, so the loader's merging of a
 * directory is rapidsmpf's merging of ranks.
 */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_LEDGER_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_LEDGER_H

#include "util/hist/formatter.h"
#include "util/input/sink.h"

#define MOST_ENTRY_STATS 3

/* The series of the hist. A key is a rank, which is empty unless it is wanted, and a name. */
enum ledger_series {
	LEDGER_STAT,	 /* in bytes and seconds */
	LEDGER_DIVISOR,	 /* where text implies one that is finer than the stat's count or time */
	LEDGER_DECLARED, /* the stat's file defines entries, so its name need not be interpreted */
	LEDGER_ENTRY,	 /* the key goes on with the formatter and the names of the stats */
	LEDGER_DISABLED, /* never read: it keeps such a run from being refused as merely empty */
	LEDGER_MEMORY,	 /* one series for each memory_field */
};

enum memory_field {
	MEMORY_CALLS,
	MEMORY_PEAK,
	MEMORY_GLOBAL_PEAK,
	MEMORY_TOTAL,
	MEMORY_LARGEST,
	NR_MEMORY_FIELDS,
};

struct ledger {
	struct sink *sink;
	struct strbuf rank; /* of what is added next; at first, what the file's name suggests */
	struct strbuf key;
};

struct stat_figures {
	number count, sum;
	number max;	/* NAN if unknown */
	number divisor; /* 0 unless LEDGER_DIVISOR applies */
	bool declared;
};

struct entry {
	struct span label;
	enum formatter formatter;
	struct span stats[MOST_ENTRY_STATS]; /* as many as formatter_nr_stats() */
};

/* What rapidsmpf appends to a label to name the stats of a throughput. */
extern const char *const throughput_suffixes[MOST_ENTRY_STATS];

static inline size_t formatter_nr_stats(enum formatter formatter)
{
	return formatter == FORMATTER_THROUGHPUT ? MOST_ENTRY_STATS : 1;
}

void ledger_init(struct ledger *ledger, struct sink *sink);

/* These two return false, and add nothing, if a figure is impossible. Names must hold no NUL. */
bool ledger_add_stat(struct ledger *ledger, struct span name, struct stat_figures stat);
bool ledger_add_memory(struct ledger *ledger, struct span name,
		       const number fields[NR_MEMORY_FIELDS]); /* NAN where absent */

void ledger_add_entry(struct ledger *ledger, const struct entry *entry);
void ledger_add_disabled(struct ledger *ledger);
void ledger_release(struct ledger *ledger);

/* The rest read the hist of a ledger. This one gives NULL if the series lacks the key. */
const struct accum *ledger_figures(const struct hist *hist, size_t series, uint32_t key);

uint32_t ledger_find(const struct hist *hist, struct span rank, struct span name);
struct span ledger_rank(const struct hist *hist, uint32_t key);
struct span ledger_name(const struct hist *hist, uint32_t key);
struct entry ledger_entry(const struct hist *hist, uint32_t key);

#endif
