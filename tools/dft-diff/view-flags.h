/* Turns the command line into the options of a view. */
#ifndef TOOLS_DFT_DIFF_VIEW_FLAGS_H
#define TOOLS_DFT_DIFF_VIEW_FLAGS_H

#include "tools/dft-diff/arguments.h"
#include "ui/view/options.h"
#include "util/engine/answer.h"

/* Registers the user's own columns. */
int view_flags_define(const struct arguments *args, struct registry *registry, struct error *err);

/* Sets the options that do not depend on the runs. They need releasing even after an error. */
int view_flags_parse(struct view_options *options, const struct arguments *args,
		     struct registry *registry, struct error *err);

/* Refuses options that this many sides cannot honour. */
int view_flags_check(const struct view_options *options, size_t nr_sides, struct error *err);

/* Sets the remaining options, for the tables that will be shown. `tables` must not be empty. */
int view_flags_resolve(struct view_options *options, const struct arguments *args,
		       const struct answer *answer, const table_list *tables, struct error *err);

#endif
