/*
 * Reads a file descriptor, and undoes gzip if the data starts as gzip does. Unlike zlib's gzread(),
 * it reads on past zeros between members, and says so if anything else follows a member.
 */
#ifndef UTIL_INPUT_GUNZIP_H
#define UTIL_INPUT_GUNZIP_H

#include "util/base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct gunzip {
	int fd;
	uint64_t stored;    /* bytes taken from the file so far */
	uint64_t offset;    /* of the next byte that it gives */
	const char *damage; /* why the data ended early, or NULL */
	struct decoder *decoder;
};

/* Takes over `fd`. */
struct gunzip *gunzip_open(int fd);

/* Gives fewer than `size` bytes only at the end. Returns -1 with err set if the file fails. */
ssize_t gunzip_read(struct gunzip *gunzip, char *out, size_t size, struct error *err);

/* Fails on a pipe. Within gzip data it reads its way there. Past the end, reads give nothing. */
int gunzip_seek(struct gunzip *gunzip, uint64_t offset, struct error *err);

void gunzip_close(struct gunzip *gunzip);

#endif
