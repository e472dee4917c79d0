/* What Google Benchmark's JSON and its console table share, so that the two compare. */
#ifndef UTIL_INPUT_FORMAT_BENCH_GOOGLE_H
#define UTIL_INPUT_FORMAT_BENCH_GOOGLE_H

#include "util/input/format/bench/bench.h"

#define GOOGLE_BYTE_RATE "bytes_per_second"
#define GOOGLE_ITEM_RATE "items_per_second"
#define GOOGLE_NR_TIMES 2

/* One of a row's times, in the order of the table's columns, in a unit of so many nanoseconds. */
struct quantity google_time(size_t column, number nanoseconds);

/* `name` must last until bench_end(). */
struct quantity google_counter(const char *name);

void google_set_name(struct bench *bench, struct span name);

/* Notes a figure of the benchmark `name` that is infinite or no number. */
void google_leave_out(struct bench *bench, struct span name, const struct quantity *quantity);

/* Warns that a mean was used in place of the repetitions behind it. */
void google_warn_of_mean(struct sink *sink);

#endif
