/* The program that records a run: perf, or the one in the user's template. */
#ifndef TOOLS_DFT_RECORD_RECORDER_H
#define TOOLS_DFT_RECORD_RECORDER_H

#include "tools/dft-record/plan.h"
#include "util/base/strbuf.h"

/* Adds the shell command that records `command` at `path`. */
void recorder_command(const struct plan *plan, const char *command, const char *path,
		      struct strbuf *out);

/* Adds the dft-diff options that reading its recordings needs. */
void recorder_diff_options(const struct plan *plan, strlist *words);

/* Records a program that does nothing, to tell perf's troubles from the command's. */
int recorder_check_perf(const struct plan *plan, struct error *err);

#endif
