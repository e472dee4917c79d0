/*
 * A survey notes where a trace file's phases lie, and which process each belongs to. Every reading
 * makes one. A span is written when it ends, after the calls within it, so only a later reading can
 * use the survey. A zeroed survey is empty.
 */
#ifndef UTIL_INPUT_SURVEY_H
#define UTIL_INPUT_SURVEY_H

#include "util/hist/hist.h"

/* A run with spans of several kinds takes the last of these that it has. */
enum phase_kind {
	PHASE_NONE,
	PHASE_NAMED,
	PHASE_STEP,
	PHASE_EPOCH,
};

/* As the file writes it. The host may be a hash, or empty. */
struct process_name {
	struct span host, pid;
};

struct surveyed_process {
	struct process_name name;
	struct span rank; /* empty unless it declared one */
};

struct phase_span {
	number start, end; /* in nanoseconds from the file's epoch */
	uint32_t process;
	enum phase_kind kind;
};

struct trace_survey {
	struct dict texts, names;
	ARRAY(struct surveyed_process) processes; /* by id in `names` */
	ARRAY(struct phase_span) spans;
	struct span rank; /* that the file declares for all its processes */
	number epoch;	  /* the time that the file's own times count from */
};

/* The kind of phase that a span of this name is. `chosen` is --phase, or NULL. */
enum phase_kind phase_kind_of(struct span name, const char *chosen);

void survey_add_span(struct trace_survey *survey, struct process_name process, enum phase_kind kind,
		     number start, number end);
void survey_set_rank(struct trace_survey *survey, struct process_name process, struct span rank);
void survey_set_file(struct trace_survey *survey, struct span rank, number epoch);

/* Adds bytes that tell the process from any other. */
void process_name_format(struct process_name process, struct strbuf *out);

/* The rank that the process declared, or else the rank of its file. Empty if there is neither. */
struct span survey_rank(const struct trace_survey *survey, struct process_name process);

/* `from` is of a later part of the same file. */
void survey_merge(struct trace_survey *into, const struct trace_survey *from);

void survey_release(struct trace_survey *survey);

#endif
