/*
 * A revision's tree is a repository of its own in the scratch folder. It borrows the user's objects
 * and is registered nowhere, so not even SIGKILL leaves a trace in the user's repository.
 */
#ifndef TOOLS_DFT_RECORD_GIT_TREE_H
#define TOOLS_DFT_RECORD_GIT_TREE_H

#include "tools/dft-record/git/repository.h"
#include "tools/dft-record/plan.h"

/* Checks the revision out, with the tags and with the submodules that the user has checked out. */
int tree_check_out(const struct repository *repository, struct revision *revision,
		   struct error *err);

/* Runs the plan's build, if it has one, and keeps its log in the plan's folder. */
int tree_build(const struct revision *revision, const struct plan *plan, struct error *err);

/* Runs the plan's command once, to see that it succeeds. */
int tree_try(const struct revision *revision, const struct plan *plan, struct error *err);

/* Makes these two revisions the sides of the plan. They must outlive the recording. */
void trees_take_sides(struct plan *plan, const struct revision *old, const struct revision *new);
void trees_leave_sides(struct plan *plan);

void tree_remove(struct revision *revision);

#endif
