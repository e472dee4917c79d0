/* Turns the command line into the options of a view, and the tables to put them to. */
#ifndef TOOLS_DFT_DIFF_QUESTION_H
#define TOOLS_DFT_DIFF_QUESTION_H

#include "tools/dft-diff/arguments.h"
#include "ui/view/options.h"

typedef ARRAY(struct table *) table_list;

/* Registers the user's own columns. */
int question_define(const struct arguments *args, struct registry *registry, struct error *err);

/* Does all that needs no input, so that a typing error shows before a long load. */
int question_parse(struct view_options *options, const struct arguments *args,
		   struct registry *registry, struct error *err);

/* Adds the tables that --metric names, or else the usual ones. */
int question_tables(table_list *tables, const struct arguments *args, bool all_by_default,
		    const struct comparison *comparison, struct error *err);

/* Does the rest, once the keys, sides and metrics are known. */
int question_resolve(struct view_options *options, table_list *tables, const struct arguments *args,
		     const struct comparison *comparison, struct error *err);

/* Returns 1 with the pair of sides that a report on `table` shows, or 0 if it shows them all. */
int question_pair(struct side_pair *pair, const struct arguments *args, const struct table *table,
		  struct error *err);

#endif
