/* The scripts that run and record a command: with perf, or with the user's template. */
#ifndef TOOLS_DFT_RECORD_RECORDER_H
#define TOOLS_DFT_RECORD_RECORDER_H

#include "tools/dft-record/plan.h"
#include "util/base/strbuf.h"

#include <sys/types.h>

/* What this machine's perf can do. */
struct perf {
	bool works;
	bool knows_no_bpf_event;
};

/*
 * Adds a script that pauses at HOLD, and then becomes `command`. If the plan has a recorder's
 * template, the script runs the template instead, which records the command at `path`.
 */
void recorder_command_script(const struct plan *plan, const char *command, const char *path,
			     struct strbuf *out);

/*
 * Adds a script that starts perf recording `pid` at `path`, and then pauses at HOLD. When the
 * script is released, it stops perf.
 */
void recorder_perf_script(const struct plan *plan, const struct perf *perf, pid_t pid,
			  const char *path, struct strbuf *out);

#endif
