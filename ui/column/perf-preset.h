/* perf diff's table: shares, results in base units with no scaling, and perf's own titles. */
#ifndef UI_COLUMN_PERF_PRESET_H
#define UI_COLUMN_PERF_PRESET_H

#include "ui/column/style.h"

extern const struct preset perf_preset;

#endif
