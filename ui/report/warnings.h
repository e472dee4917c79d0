/* Warnings as people read them: a problem that many runs share is stated once, and counted. */
#ifndef UI_REPORT_WARNINGS_H
#define UI_REPORT_WARNINGS_H

#include "util/base/strlist.h"

/*
 * Warnings are of one kind if they differ only in quoted names, paths and numbers. The first of
 * three or more stands for the rest, unless `verbose`. The caller releases the list.
 */
strlist warnings_grouped(const strlist *warnings, bool verbose);

#endif
