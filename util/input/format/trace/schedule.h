/*
 * The phases of one run, made from the surveys of its files, and the times that --time keeps.
 * Threads share it, read-only. A zeroed schedule has no phases, and keeps all times.
 *
 * Each process numbers its own phases from 1. A process without phases, such as a GPU or a data
 * loader, uses those of another process. That is the only process with phases in its rank, or else
 * the only one in its file.
 */
#ifndef UTIL_INPUT_FORMAT_TRACE_SCHEDULE_H
#define UTIL_INPUT_FORMAT_TRACE_SCHEDULE_H

#include "util/input/format/perf/sample-filter.h"
#include "util/input/reader.h"

struct phase {
	number start, end;
};

struct phase_owner {
	ARRAY(struct phase) phases; /* in order; none lies within another */
	bool has_rank;
};

struct schedule {
	const struct input *input;
	enum phase_kind kind;
	ARRAY(struct phase_owner) owners;
	struct dict ties;	   /* what a process can share with an owner */
	ARRAY(uint32_t) tied_to;   /* by id in `ties`; NO_ID if several owners share it */
	struct sample_filter kept; /* in nanoseconds from the run's start */
};

/* The input must have been surveyed, and outlive the schedule. */
void schedule_build(struct schedule *schedule, const struct input *input);

/* Adds how many phases the run has, and what they are called. */
void schedule_describe(const struct schedule *schedule, struct facts *facts);

/*
 * The owner of the phases that a process uses, or NO_ID. `file` must be one of the input's files.
 */
uint32_t schedule_owner(const struct schedule *schedule, const struct input_file *file,
			struct process_name process);

/* The number of the owner's phase that holds this time, or 0. */
size_t schedule_phase(const struct schedule *schedule, uint32_t owner, number time);

bool schedule_keeps(const struct schedule *schedule, number time);

void schedule_release(struct schedule *schedule);

#endif
