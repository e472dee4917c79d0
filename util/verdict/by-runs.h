/*
 * The rule for three or more runs a side: a t-test, then other tests that may find what it missed.
 */
#ifndef UTIL_VERDICT_BY_RUNS_H
#define UTIL_VERDICT_BY_RUNS_H

#include "util/verdict/trial.h"

/* `rows` each have RUNS_FOR_A_VERDICT runs on both sides. */
void judge_by_runs(struct trial *trial, const row_list *rows);
void judge_total_by_runs(struct trial *trial);

#endif
