#include "util/io/cuts.h"

#include "util/base/compiler.h"

#include <unistd.h>

#define MEMBER_START "\x1f\x8b\x08"

/* The first place of `mark` that starts before `until`, or else `until`. */
static uint64_t find_mark(int fd, struct span mark, uint64_t from, uint64_t until)
{
	char block[32 << 10];
	ssize_t len;

	while (from < until &&
	       (len = pread(fd, block, sizeof(block), (off_t)from)) >= (ssize_t)mark.len) {
		const char *found = memmem(block, (size_t)len, mark.at, mark.len);

		if (found)
			return MIN(from + (uint64_t)(found - block), until);
		from += (size_t)len - mark.len + 1;
	}
	return until;
}

/* Compressed data holds the bytes that start a member by chance, once in 16 MiB. */
static bool inflates(const struct source *file, uint64_t offset)
{
	struct source piece;
	struct error err;
	bool good = source_open_piece(&piece, file, offset, UINT64_MAX, &err) == 0 &&
		    piece.window.len && !piece.damage;

	source_close(&piece);
	return good;
}

uint64_t find_cut(const struct source *file, uint64_t from, uint64_t until)
{
	int fd = file->file->fd;

	if (!from || from >= until)
		return MIN(from, until);
	if (file->is_log || (file->file->codec && file->file->codec != &codec_gzip))
		return until;
	if (!file->file->codec)
		return find_mark(fd, span_of("\n"), from - 1, until - 1) + 1;
	while ((from = find_mark(fd, span_of(MEMBER_START), from, until)) < until &&
	       !inflates(file, from))
		from++;
	return from;
}
