/* Inflates a file on a thread of its own, a few blocks ahead of whoever reads it. */
#ifndef UTIL_IO_READ_AHEAD_H
#define UTIL_IO_READ_AHEAD_H

#include "util/io/unpacker.h"

/* Has `file` to itself until it is stopped. NULL if no thread can be had. */
struct read_ahead *read_ahead_start(struct unpacker *file);

/* As unpacker_read(). `position` becomes that of the file when it had given these bytes. */
ssize_t read_ahead_read(struct read_ahead *ahead, char *out, size_t size,
			struct unpacker_position *position, struct error *err);

/* Leaves the file somewhere past what was read. Takes NULL too. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
