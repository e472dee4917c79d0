/*
 * The ledger records what pairing did: which spellings got one name, and by which rules. It is kept
 * only on request. Its strings belong to the key set.
 */
#ifndef UTIL_PAIR_LEDGER_H
#define UTIL_PAIR_LEDGER_H

#include "util/base/dict.h"
#include "util/pair/rule.h"

/* What one side calls something, and how that became the shared name. */
struct spelling {
	const char *name;
	const char *alias; /* with RULE_ALIAS, as REGEX=NAME; or else NULL */
	rule_set rules;	   /* none if it is the shared name already */
	uint32_t side;
};

/* A name after pairing. */
struct shared_name {
	const char *field; /* the name of the key's field that holds it */
	const char *name;
	const char *object; /* for a symbol, its object; or NULL */
	const char *symbol; /* for an object, the symbol that moved to or from it; or NULL */
};

/* A name that stands for several spellings. */
struct name_match {
	struct shared_name shared;
	rule_set rules;			  /* of all its spellings */
	ARRAY(struct spelling) spellings; /* equal names are together, in order of side */
};

/* A zeroed ledger is empty. */
struct ledger {
	bool is_kept;
	ARRAY(struct name_match) matches; /* equal sets of rules are together */

	/* Each row counts in one of these. The first two count the rows that several sides have. */
	size_t nr_rows_by_rule, nr_equal_rows, nr_lone_rows;

	/* Private, and empty once the ledger is closed. */
	struct dict match_ids, spellings_seen;
	ARRAY(struct ledger_row) rows;
};

/* Changed or not, every spelling must be noted, side after side. Repeats are ignored. */
void ledger_note_spelling(struct ledger *ledger, struct shared_name shared,
			  struct spelling spelling);

/* Notes that a run's `key`, which must stay until the ledger is closed, went to row `id`. */
void ledger_note_row(struct ledger *ledger, uint32_t id, size_t side, struct span key);

/* Counts the rows, drops the names that needed no rule, and orders the rest. */
void ledger_close(struct ledger *ledger);

/* Are these two symbols that moved between the same objects? Such matches are together. */
bool name_matches_are_one_move(const struct name_match *a, const struct name_match *b);

void ledger_release(struct ledger *ledger);

#endif
