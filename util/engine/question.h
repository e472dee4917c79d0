/*
 * A question is plain data that borrows all its strings and lists. With only `rules` set, it asks
 * for every record, by the format's default key. Errors name the parts of a question by dft-diff's
 * flags.
 */
#ifndef UTIL_ENGINE_QUESTION_H
#define UTIL_ENGINE_QUESTION_H

#include "util/comparator/config.h"
#include "util/compare/comparison.h"
#include "util/compare/slowest-table.h"
#include "util/engine/needs.h"
#include "util/input/request.h"
#include "util/symbol/store.h"

/* Which records count, and what they are called. */
struct record_choice {
	const char *query;
	const strlist *dsos, *comms, *symbols, *pids, *tids; /* if set, the only ones to keep */
	const char *cpus, *times;			     /* as perf diff's --cpu and --time */
	const char *phase; /* the span that is a trace's phase; NULL for the usual ones */
	const char *unit;  /* of weights whose format names none */
	struct symbol_options symbol_files;
	struct clustering clustering;
};

enum cause_search {
	CAUSES_UNASKED,
	CAUSES_IF_WORSE, /* reads the runs again, if that is possible and their binaries differ */
	CAUSES_OFFERED,	 /* what CAUSES_IF_WORSE becomes once something is worse */
	CAUSES_WANTED,
};

struct question {
	struct record_choice records;

	/* The rows. */
	const char *keys; /* "FIELD,FIELD"; a leading '+' adds to the format's own */
	strlist aliases;  /* each is REGEX=NAME */
	bool exact_names;
	bool explains_pairs;		 /* the answer's keys have a ledger */
	const struct config *comparator; /* if set, its tree is one more table */
	const char
		*annotate; /* if set, the rows are the lines of this function, whatever the keys */
	struct slowest_choice slowest; /* if any calls are wanted, their table is the default */

	/* The figures. */
	strlist metrics; /* "all", or the names of tables; with none, the usual ones */
	enum needs needs;
	bool is_terse; /* only rows are shown, so what a header or a note would say is not needed */
	bool by_stacks; /* the usual table is one that has call stacks */
	bool relative;	/* totals leave out the records that were not chosen */
	struct verdict_rules rules;
	enum cause_search causes;

	/* The sides. */
	const char *split; /* a field whose values divide the only side into several */
	bool series;	   /* they are points in order, and the rows are what shifts among them */
	strlist labels;
	const char *per;  /* "total", or each side's units of work: "100,200" */
	const char *pair; /* the two that matter: "0,2" */
};

#endif
