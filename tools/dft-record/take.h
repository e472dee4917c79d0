/*
 * A take runs one command, or both of a duet, and measures it. perf is attached from outside, so
 * that the command is a child of this process and its costs are not mixed with perf's.
 */
#ifndef TOOLS_DFT_RECORD_TAKE_H
#define TOOLS_DFT_RECORD_TAKE_H

#include "tools/dft-record/process.h"
#include "tools/dft-record/recorder.h"
#include "util/engine/record-folder.h"

/* One command's part in a take. Set the first four, and zero the rest. */
struct part {
	const char *command;
	const char *path; /* for the recording; with a template, a folder that exists */
	const char *log;
	const char *directory; /* to run in, or NULL */

	number costs[NR_RUN_COSTS]; /* NAN if not measured */
	struct child runner, perf;
};

/*
 * Runs the parts. If there are several, they share one CPU and start together. If a part fails, the
 * others are ended, and the failed part is returned with err set. Otherwise returns NULL. No child
 * process is left either way.
 */
const struct part *take_run(const struct plan *plan, const struct perf *perf, struct part *parts,
			    size_t nr_parts, struct error *err);

#endif
