/* Runs the interactive browser, and does its reading and writing for it. */
#ifndef TOOLS_DFT_DIFF_BROWSE_H
#define TOOLS_DFT_DIFF_BROWSE_H

#include "tools/dft-diff/session.h"
#include "ui/view/options.h"

int browse(struct session *session, struct table *table, const struct view_options *options,
	   bool colour, struct error *err);

#endif
