/* Notes in a hist's activity when a job was in I/O and when it computed, for requests that ask. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_JOB_IO_H
#define UTIL_INPUT_FORMAT_DFTRACER_JOB_IO_H

#include "util/input/format/trace/member.h"

/* Compute hides I/O even if the filters reject it, which a key of NO_ID says. */
void job_io_add_call(struct sink *sink, const struct trace_record *call, uint32_t key);

/* What that call moved. */
void job_io_add_bytes(struct sink *sink, const struct trace_record *call, uint32_t key,
		      number bytes);

/* An aggregate does not say when its calls ran, so this only warns. */
void job_io_add_aggregate(struct sink *sink, const struct trace_event *event, uint32_t key);

#endif
