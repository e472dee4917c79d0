/*
 * The rules for fewer than three runs a side. They know the error of sampling, or the spread of
 * calls, but not how runs differ, so the most that they say is "suspect".
 */
#ifndef UTIL_VERDICT_BY_RECORDS_H
#define UTIL_VERDICT_BY_RECORDS_H

#include "util/verdict/trial.h"

void judge_by_samples(struct trial *trial);
void judge_by_calls(struct trial *trial);

#endif
