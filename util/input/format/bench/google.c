#include "util/input/format/bench/google.h"

struct quantity google_time(size_t column, number nanoseconds)
{
	return (struct quantity){ column ? "cpu_time" : "real_time", "ns", nanoseconds,
				  LOWER_IS_BETTER };
}

struct quantity google_counter(const char *name)
{
	static const struct quantity known[] = {
		{ GOOGLE_BYTE_RATE, "bytes/s", 1, HIGHER_IS_BETTER },
		{ GOOGLE_ITEM_RATE, "items/s", 1, HIGHER_IS_BETTER },
		/* These come from a registered MemoryManager. */
		{ "allocs_per_iter", "count", 1, LOWER_IS_BETTER },
		{ "max_bytes_used", "bytes", 1, LOWER_IS_BETTER },
		{ "total_allocated_bytes", "bytes", 1, LOWER_IS_BETTER },
		{ "net_heap_growth", "bytes", 1, LOWER_IS_BETTER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(known[i].name, name))
			return known[i];
	return (struct quantity){ name, "count", 1, NO_DIRECTION };
}

void google_set_name(struct bench *bench, struct span name)
{
	bench->sink->recorded[FIELD_NAME] = name;
	bench_set_name(bench, name, span_of(""), ':');
}

void google_leave_out(struct bench *bench, struct span name, const struct quantity *quantity)
{
	struct strbuf why = { 0 };

	strbuf_addf(&why, "%s is not a finite number", quantity->name);
	bench_leave_out(bench, name, strbuf_span(&why));
	strbuf_release(&why);
}

void google_warn_of_mean(struct sink *sink)
{
	sink_warn(sink,
		  "'%s' has means without their repetitions, and each counts as one run; "
		  "record without --benchmark_report_aggregates_only",
		  sink->path);
}
