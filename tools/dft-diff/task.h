/* All that a command line asks for, in the terms of the engine, the view and the gate. */
#ifndef TOOLS_DFT_DIFF_TASK_H
#define TOOLS_DFT_DIFF_TASK_H

#include "tools/dft-diff/arguments.h"
#include "tools/dft-diff/gate.h"
#include "util/engine/engine.h"

#define NR_NAME_FILTERS 5

/* A zeroed task is empty. It borrows from its arguments, and must not move. */
struct task {
	const struct arguments *args;
	struct source_options sources;
	struct question question;
	struct view_options view;
	struct gate gate;
	bool browses;
	bool paths_are_implied; /* as perf diff's are when none is named */

	/* What the members above borrow. */
	struct arguments completed;
	struct record_folder folder;
	struct config comparator;
	struct preset preset;
	strlist names[NR_NAME_FILTERS];
	char *configured_cache;
};

/*
 * Reads the files that flags name, and checks all that can be checked without the runs, so that a
 * typing error is reported before a long load. The task needs releasing even after an error.
 */
int task_prepare(struct task *task, const struct arguments *args, struct registry *registry,
		 bool browses, struct error *err);

/*
 * Opens the runs. Settings that the flags left open are taken from a folder of dft-record and then,
 * for perf recordings, from ~/.perfconfig.
 */
int task_open(struct task *task, struct engine *engine, struct error *err);

void task_release(struct task *task);

#endif
