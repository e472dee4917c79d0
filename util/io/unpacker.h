/*
 * Reads a file descriptor, and undoes the compression that the data starts with, if any. Unlike
 * zlib's gzread(), it reads on past zeros between members, and says so if anything else follows
 * one.
 */
#ifndef UTIL_IO_UNPACKER_H
#define UTIL_IO_UNPACKER_H

#include "util/base/error.h"
#include "util/io/codec.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct unpacker_position {
	uint64_t stored;    /* of the next byte to take from the file */
	uint64_t offset;    /* of the next byte that it gives */
	const char *damage; /* why the data ended early, or NULL */
};

struct unpacker {
	int fd;
	const struct codec *codec; /* NULL for plain data; known after the first read */
	struct unpacker_position position;
	struct decoder *decoder;
};

/* Takes over `fd`. */
struct unpacker *unpacker_open(int fd);

/* Reads the stored bytes from `start` to `end` as a file, without a descriptor of its own. */
struct unpacker *unpacker_open_piece(const struct unpacker *file, uint64_t start, uint64_t end);

/* Gives fewer than `size` bytes only at the end. Returns -1 with err set if the file fails. */
ssize_t unpacker_read(struct unpacker *unpacker, char *out, size_t size, struct error *err);

/*
 * Fails on a pipe. In compressed data, it reads up to the offset. After a seek past the end, reads
 * give nothing.
 */
int unpacker_seek(struct unpacker *unpacker, uint64_t offset, struct error *err);

/* Goes on at a stored offset of a regular file; in gzip data, at the start of a member. */
void unpacker_resume(struct unpacker *unpacker, uint64_t stored);

void unpacker_close(struct unpacker *unpacker);

#endif
