#include "util/input/format/rapidsmpf/metrics.h"

#define SUM(kind_, direction_) .kind = (kind_), .direction = (direction_), .records = RECORD_CALL
#define LEVEL(direction_) .kind = METRIC_LEVEL, .direction = (direction_), .records = RECORD_RUN
#define AUXILIARY .unit = "count", .prominence = METRIC_AUXILIARY

/* Spilled bytes are bad and shuffled bytes are not; hit rates, too, go both ways. */
const struct metric figure_metrics[NR_FIGURES] = {
	[FIGURE_BYTES] = { METRIC_BYTES, .unit = "bytes", SUM(METRIC_ADDITIVE, NO_DIRECTION) },
	[FIGURE_TIME] = { METRIC_TIME, METRIC_DURATION, "ns",
			  SUM(METRIC_OVERLAPPING, LOWER_IS_BETTER) },
	[FIGURE_STREAM_DELAY] = { METRIC_STREAM_DELAY, .unit = "ns", LEVEL(LOWER_IS_BETTER) },
	[FIGURE_HIT_RATE] = { METRIC_HIT_RATE, .unit = "%", LEVEL(NO_DIRECTION) },
	[FIGURE_VALUE] = { METRIC_VALUE, .unit = "count", SUM(METRIC_ADDITIVE, NO_DIRECTION) },
	[FIGURE_MEAN_BYTES] = { METRIC_MEAN_BYTES, .unit = "bytes", LEVEL(NO_DIRECTION) },
	[FIGURE_MEMORY + MEMORY_CALLS] = { "num_calls", .unit = "count",
					   SUM(METRIC_ADDITIVE, NO_DIRECTION) },
	[FIGURE_MEMORY + MEMORY_PEAK] = { "peak_bytes", .unit = "bytes", LEVEL(LOWER_IS_BETTER) },
	[FIGURE_MEMORY + MEMORY_GLOBAL_PEAK] = { "global_peak_bytes", .unit = "bytes",
						 LEVEL(LOWER_IS_BETTER) },
	[FIGURE_MEMORY + MEMORY_TOTAL] = { "total_bytes", .unit = "bytes",
					   SUM(METRIC_OVERLAPPING, LOWER_IS_BETTER) },
	[FIGURE_MEMORY + MEMORY_LARGEST] = { "max_bytes", .unit = "bytes", LEVEL(LOWER_IS_BETTER) },
	[FIGURE_FORMATTER] = { METRIC_FORMATTER, AUXILIARY },
	[FIGURE_AMOUNT] = { METRIC_AMOUNT, AUXILIARY },
	[FIGURE_DIVISOR] = { METRIC_DIVISOR, AUXILIARY },
	[FIGURE_ENTRIES] = { METRIC_ENTRIES, AUXILIARY, .direction = NO_DIRECTION,
			     .records = RECORD_CALL },
};

static enum figure figure_of(const struct series *series)
{
	enum figure figure = 0;

	while (figure + 1 < NR_FIGURES && !metric_same(&figure_metrics[figure], &series->metric))
		figure++;
	return figure;
}

static int compare_series(const void *a, const void *b, void *unused)
{
	(void)unused;
	return COMPARE(figure_of(a), figure_of(b));
}

/* A stat exists only once added to, so its absence means 0. Memory profiling can be off. */
static bool is_always_recorded(enum figure figure)
{
	return figure < FIGURE_MEMORY || figure >= FIGURE_FORMATTER;
}

void align_metrics(struct profile *const *profiles, size_t nr_profiles)
{
	bool used[NR_FIGURES] = { 0 };

	for (size_t i = 0; i < nr_profiles; i++)
		array_for_each(part, &profiles[i]->parts)
			array_for_each(series, &(*part)->hist.series)
				used[figure_of(series)] = true;
	for (size_t i = 0; i < nr_profiles; i++) {
		array_for_each(part, &profiles[i]->parts) {
			for (enum figure figure = 0; figure < NR_FIGURES; figure++)
				if (used[figure] && is_always_recorded(figure))
					hist_add_metric(&(*part)->hist, &figure_metrics[figure]);
			array_sort(&(*part)->hist.series, compare_series, NULL);
		}
	}
}
