/*
 * A ledger holds what rapidsmpf's files say, as they say it: stats, the entries that word them, and
 * memory records. Rows are made only once all files are read (rows.h), because one rank may define
 * an entry for another's stats. It is the profile's draft, so the loader's merging of a
 * directory is rapidsmpf's merging of ranks.
 */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_LEDGER_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_LEDGER_H

#include "util/hist/formatter.h"
#include "util/input/sink.h"

#define MOST_ENTRY_STATS 3

enum memory_field {
	MEMORY_CALLS,
	MEMORY_PEAK,
	MEMORY_GLOBAL_PEAK,
	MEMORY_TOTAL,
	MEMORY_LARGEST,
	NR_MEMORY_FIELDS,
};

struct stat_figures {
	number count, sum;
	number max;	/* NAN if unknown */
	number divisor; /* 0 unless text implies one that is finer than the count or time */
	bool declared;	/* its file defines entries, so its name need not be interpreted */
};

struct entry {
	struct span label;
	enum formatter formatter;
	struct span stats[MOST_ENTRY_STATS]; /* as many as formatter_nr_stats() */
};

/* All that one rank has under one name. A rank is empty unless the request wants ranks. */
struct account {
	struct span rank, name;
	struct accum stat; /* in bytes and seconds; its count is 0 if there is no such stat */
	number divisor;	   /* these two are as in stat_figures */
	bool declared;
	struct accum *memory; /* by memory_field; NULL if there is no such record */
};

struct definition {
	struct span rank;
	struct entry entry;
};

/* Both lists are in order of first appearance. Their texts end in NUL. */
struct ledger {
	ARRAY(struct account) accounts;
	ARRAY(struct definition) definitions;
	bool disabled; /* a file says that statistics were disabled, so the ledger is not empty */
	struct dict texts, account_ids, definition_ids;
};

/* Adds what one file says to the ledger of its sink. */
struct ledger_writer {
	struct sink *sink;
	struct ledger *ledger;
	struct strbuf rank; /* of what is added next; at first, what the file's name suggests */
};

/* What rapidsmpf appends to a label to name the stats of a throughput. */
extern const char *const throughput_suffixes[MOST_ENTRY_STATS];

static inline size_t formatter_nr_stats(enum formatter formatter)
{
	return formatter == FORMATTER_THROUGHPUT ? MOST_ENTRY_STATS : 1;
}

/* The profile's ledger, which is added if it has none. */
struct ledger *ledger_of(struct profile *profile);

/* The index of an account, or NO_ID. */
uint32_t ledger_find(const struct ledger *ledger, struct span rank, struct span name);

void ledger_writer_init(struct ledger_writer *writer, struct sink *sink);

/* These two return false, and add nothing, if a figure is impossible. Names must hold no NUL. */
bool ledger_add_stat(struct ledger_writer *writer, struct span name, struct stat_figures stat);
bool ledger_add_memory(struct ledger_writer *writer, struct span name,
		       const number fields[NR_MEMORY_FIELDS]); /* NAN where absent */

void ledger_add_entry(struct ledger_writer *writer, const struct entry *entry);
void ledger_add_disabled(struct ledger_writer *writer);
void ledger_writer_release(struct ledger_writer *writer);

#endif
