/* Notes in a hist's activity when a job was in I/O and when it computed, for requests that ask. */
#ifndef UTIL_INPUT_FORMAT_DFTRACER_JOB_IO_H
#define UTIL_INPUT_FORMAT_DFTRACER_JOB_IO_H

#include "util/input/format/trace/member.h"

/*
 * Adds a call. A key of NO_ID means that the filters rejected it; a rejected call that computes
 * still hides I/O.
 */
void job_io_add_call(struct sink *sink, const struct trace_record *call, uint32_t key);

/* Adds the bytes that the call moved. */
void job_io_add_bytes(struct sink *sink, const struct trace_record *call, uint32_t key,
		      number bytes);

/* An aggregate does not say when its calls ran, so this only warns. */
void job_io_add_aggregate(struct sink *sink, const struct trace_event *event, uint32_t key);

#endif
