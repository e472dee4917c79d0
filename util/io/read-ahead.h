/* Inflates a file on a thread of its own, a few blocks ahead of whoever reads it. */
#ifndef UTIL_IO_READ_AHEAD_H
#define UTIL_IO_READ_AHEAD_H

#include "util/io/unpacker.h"

/* Nothing else may use `file` until read_ahead_stop(). NULL if no thread can be started. */
struct read_ahead *read_ahead_start(struct unpacker *file);

/* As unpacker_read(). `position` is set to where the file was just after these bytes. */
ssize_t read_ahead_read(struct read_ahead *ahead, char *out, size_t size,
			struct unpacker_position *position, struct error *err);

/* Leaves the file somewhere past what was read. Takes NULL too. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
