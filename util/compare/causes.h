/* What made a variant slower, as plain data. util/cause/why/why.h finds it. */
#ifndef UTIL_COMPARE_CAUSES_H
#define UTIL_COMPARE_CAUSES_H

#include "util/base/arena.h"
#include "util/base/strlist.h"
#include "util/compare/table.h"

/* Some of the time that was added, and the function in which it is spent. */
struct spending {
	const char *function;
	number diff;
};

typedef ARRAY(struct spending) spending_list; /* the largest first */

struct edited_line {
	int number;
	bool is_removed; /* and so numbered as in the baseline */
	const char *text;
};

struct span_name {
	const char *category, *name;
};

struct cause {
	const char *function;  /* the edited function, which may be inlined */
	const char *symbol;    /* the symbol that holds the function */
	const char *file;      /* NULL without debug information */
	int line;	       /* the changed line that is nearest to the added time */
	bool line_is_in_doubt; /* that time is at no changed line, and they lie apart */
	number diff;
	const char *verdict;
	bool is_guess; /* it changed near the code that got slower, but no added time is its own */
	spending_list spent;
	ARRAY(struct edited_line) lines; /* none unless both sources were found */
	size_t nr_more_lines;

	/* In a trace, `function` and `symbol` are the name of a span. */
	const char *category;
	ARRAY(struct span_name) path; /* the spans around it, from the outermost */
	struct whereabouts {
		const char *rank, *phase, *file; /* each NULL unless it holds most of the change */
		const char *host;		 /* of that rank, if the variant ran on several */
	} where;
	bool is_waiting; /* for another thread, another rank or the GPU */
};

/* A zeroed struct means that no search for causes was made. */
struct causes {
	const struct table *table; /* whose added time they explain */
	struct side_pair pair;
	number whole; /* the baseline's total, if a cause can be a share of it; otherwise 0 */
	const char *phase_noun; /* set if the causes are spans of a trace */
	bool await_request;	/* there is a change to explain, but only --why would look */
	bool got_slower;
	bool is_sure; /* the first cause passed its test, and holds most of the added time */
	ARRAY(struct cause) list; /* the best first */
	spending_list unchanged;  /* what got slower although no edit led to it */
	bool knows_code;	  /* some binary was found for both sides */
	strlist advice;		  /* clauses on what would give a better answer */
	struct arena strings;
};

/* The first cause if it is sure and about this table; otherwise NULL. */
const struct cause *causes_sure(const struct causes *causes, const struct table *table,
				struct side_pair pair);

void causes_release(struct causes *causes);

#endif
