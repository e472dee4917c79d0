/* Turns a view that the user has shaped in the browser back into a command line. */
#ifndef TOOLS_DFT_DIFF_REPRODUCE_H
#define TOOLS_DFT_DIFF_REPRODUCE_H

#include "tools/dft-diff/arguments.h"
#include "ui/tui/host.h"
#include "ui/view/view.h"

/* The view's options with its folds written into them. The caller releases them. */
struct view_options reproduce_options(const struct view *view);

/* Adds the command, quoted for a shell, that prints `table` as `options` show it. */
void reproduce_command(const struct arguments *args, const struct table *table,
		       const struct view_options *options, const struct focus *focus,
		       struct strbuf *out);

#endif
