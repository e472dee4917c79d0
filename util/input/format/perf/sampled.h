/* What perf.data and the text of perf script have in common, so that the two compare. */
#ifndef UTIL_INPUT_FORMAT_PERF_SAMPLED_H
#define UTIL_INPUT_FORMAT_PERF_SAMPLED_H

#include "util/input/format/perf/sample-filter.h"

#include <linux/perf_event.h>

#define SAMPLED_STACK_ADVICE "record with perf record -g or dft-record -g"
#define SAMPLED_KEY "dso,symbol"
#define SAMPLED_FIELDS                                                            \
	(FIELD_BIT(FIELD_COMM) | FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) |    \
	 FIELD_BIT(FIELD_PROCESS) | FIELD_BIT(FIELD_CPU) | FIELD_BIT(FIELD_DSO) | \
	 FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_PARENT))

/* Who was running, and where. */
struct task {
	uint32_t pid, tid, cpu;
	struct span comm;
	struct span thread_name; /* for perf's TID:comm */
};

/* Holds the text of a task's fields. Zeroed, it is empty. */
struct task_fields {
	struct strbuf texts[FIELD_CPU + 1];
};

/* Sets those of the sink's fields that it wants. They last until the next call. */
void task_fields_set(struct task_fields *fields, struct sink *sink, const struct task *task);
void task_fields_release(struct task_fields *fields);

/*
 * Adds a metric for an event. Each call makes a new one, so that an event that was recorded twice
 * is not summed. `attr` may be NULL. Without periods, a sample weighs 1.
 */
size_t sampled_add_metric(struct sink *sink, struct span name, const struct perf_event_attr *attr,
			  bool has_periods);

/* The same for an event in a summary, which an earlier release may have understood less well. */
size_t sampled_restore_metric(struct sink *sink, const struct metric *stored);

static inline bool sampled_wants_callers(const struct sink *sink)
{
	return sink->request->stacks || sink_wants(sink, FIELD_PARENT);
}

struct sample_counts {
	uint64_t kept, rejected;
	uint64_t with_chain, broken; /* of those kept */
};

/* Warns of missing or broken stacks. Fails if the filter left nothing. */
int sampled_conclude(struct sink *sink, const struct sample_counts *counts, bool were_unwound,
		     struct error *err);

/* Adds "Linux 6.1" for the release "6.1.0-18-amd64". */
void sampled_note_release(struct sink *sink, struct span release);
void sampled_note_version(struct sink *sink, struct span perf_version);

#endif
