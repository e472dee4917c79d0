/*
 * Reads a file descriptor, and undoes gzip if the data starts as gzip does. Unlike zlib's gzread(),
 * it reads on past zeros between members, and says so if anything else follows a member.
 */
#ifndef UTIL_IO_GUNZIP_H
#define UTIL_IO_GUNZIP_H

#include "util/base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct gunzip_position {
	uint64_t stored;    /* of the next byte to take from the file */
	uint64_t offset;    /* of the next byte that it gives */
	const char *damage; /* why the data ended early, or NULL */
};

struct gunzip {
	int fd;
	bool is_gzip; /* known after the first read */
	struct gunzip_position position;
	struct decoder *decoder;
};

/* Takes over `fd`. */
struct gunzip *gunzip_open(int fd);

/* Reads the stored bytes from `start` to `end` as a file, without a descriptor of its own. */
struct gunzip *gunzip_open_piece(const struct gunzip *file, uint64_t start, uint64_t end);

/* Gives fewer than `size` bytes only at the end. Returns -1 with err set if the file fails. */
ssize_t gunzip_read(struct gunzip *gunzip, char *out, size_t size, struct error *err);

/* Fails on a pipe. Within gzip data it reads its way there. Past the end, reads give nothing. */
int gunzip_seek(struct gunzip *gunzip, uint64_t offset, struct error *err);

/* Goes on at a stored offset of a regular file; in gzip data, at the start of a member. */
void gunzip_resume(struct gunzip *gunzip, uint64_t stored);

void gunzip_close(struct gunzip *gunzip);

#endif
