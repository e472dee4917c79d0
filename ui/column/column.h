/*
 * A column type describes a figure once. Its cells, sort order, width, colour, formula, JSON
 * field and help all derive from that. A column is a type bound to its sides and scope.
 */
#ifndef UI_COLUMN_COLUMN_H
#define UI_COLUMN_COLUMN_H

#include "ui/column/cell.h"
#include "util/engine/needs.h"
#include "util/verdict/verdict.h"

#define MOST_ARGUMENTS 2

enum arity {
	FOR_EACH_VARIANT, /* compares `v` with the baseline `b` */
	FOR_EACH_SIDE,	  /* describes one side, which is both `b` and `v` */
	FOR_BASELINE,	  /* as FOR_EACH_SIDE, but a table shows only the baseline's */
};

/* A table that is too wide drops the columns of the lowest priority first. */
enum priority {
	PRIORITY_EXTRA, /* of a type that sets none */
	PRIORITY_LOWEST,
	PRIORITY_LOW,
	PRIORITY_MEDIUM,
	PRIORITY_HIGH,
	PRIORITY_HIGHER,
	PRIORITY_HIGHEST,
	PRIORITY_ABOVE_ALL,
};

struct column;

struct column_type {
	const char *name;
	const char *header; /* NULL for what the metric counts: "Calls", "Samples" */

	const char *short_header; /* for a narrow table; may be NULL */
	const char *help;
	const char *json; /* its field; NULL to stay out of JSON */
	enum arity arity;
	enum priority priority;
	enum priority level_priority; /* replaces `priority` for a level metric, if it is higher */
	struct unit unit;

	/* The value is that of `expr`, which `finish` may then change. Either may be NULL. */
	const char *expr;
	const char *parameters[MOST_ARGUMENTS]; /* named in `expr`; each defaults to 1 */
	void (*finish)(struct cell *cell, const struct column *column, const struct row *row);

	/*
	 * Works out what depends on all rows. The result becomes the column's `state`, and is freed
	 * with free().
	 */
	void *(*prepare)(const struct column *column, const struct table *table);

	bool sign;	  /* it is a difference, so it shows a '+' */
	bool directional; /* above `neutral` means more of the metric, and is coloured so */
	double neutral;
	bool by_magnitude; /* it sorts without its sign */
	bool ascending;	   /* it sorts smallest first */
	bool over_runs;	   /* mean and stdev are over runs, where both sides have several */
	bool needs_entry;  /* absent, not 0, where the side lacks the row */
	bool left_aligned;
	bool no_formula;      /* what it shows is not the result of `expr` */
	bool is_picture;      /* of no use outside a terminal or a page */
	bool on_request;      /* JSON has it only if it is among the chosen columns */
	bool has_bounds;      /* its cells are ranges or intervals */
	bool names_side;      /* a side that has a name of its own uses that as the header */
	bool perf_result;     /* it is one of those that perf diff's -c chooses among */
	bool of_all_variants; /* it covers all variants at once, so its title names no side */
	bool judges;	      /* it says whether a change is real */

	enum needs needs; /* the registry adds those of `expr` */

	/* The registry sets these. */
	struct expr *compiled;
	bool defined; /* by the user */
};

/* A type with its arguments, as the user names it: "wdiff:2,3". */
struct column_choice {
	const struct column_type *type;
	number arguments[MOST_ARGUMENTS];
};

struct column {
	const struct column_type *type;
	number arguments[MOST_ARGUMENTS];
	size_t base, side;
	enum scope scope;
	const struct style *style;
	bool is_baseline;   /* `side` is the one that the others are compared with */
	bool pinned;	    /* asked for by name, so never dropped */
	bool formula;	    /* it shows how the value is computed, not the value */
	bool has_lookalike; /* another column would have the same header */
	size_t field;	    /* for a column of the key, which field it shows */
	void *state;
};

/* Shows one field of the key. */
extern const struct column_type column_key;

static inline struct side_pair column_sides(const struct column *column)
{
	return (struct side_pair){ column->base, column->side, column->scope };
}

struct column_choice column_choice_of(const struct column *column);

/* Call before the first cell, and column_release() after the last. */
void column_prepare(struct column *column, const struct table *table);
void column_release(struct column *column);

/* Adds the title, or a `brief` one. `nr_sides` is how many the table shows. */
void column_header(const struct column *column, const struct table *table, size_t nr_sides,
		   bool brief, struct strbuf *out);

/* Does it do arithmetic, so that it has a formula to show? */
bool column_type_is_computed(const struct column_type *type);

/* How an increase by `difference` looks in this metric. */
enum tone tone_of_change(const struct metric *metric, number difference);

#endif
