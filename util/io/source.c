#include "util/io/source.h"

#include "util/base/alloc.h"
#include "util/io/read-ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* A read past the window is a fault even within the buffer, so the sanitizer is told. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#define FIRST_CAPACITY (256 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static int make_room(struct source *source, struct error *err)
{
	size_t len = source->window.len;

	if (len)
		memmove(source->buffer, source->window.at, len);
	source->window.at = source->buffer;
	if (len < source->capacity / 2)
		return 0;
	if (len >= SOURCE_WINDOW_LIMIT)
		return error_set(err, "a line or record is longer than the limit of %zu MiB",
				 SOURCE_WINDOW_LIMIT >> 20);
	source->capacity =
		MIN(MAX(2 * source->capacity, (size_t)FIRST_CAPACITY), SOURCE_WINDOW_LIMIT);
	source->window.at = source->buffer = must_reallocarray(source->buffer, source->capacity, 1);
	return 0;
}

void source_report_progress(struct source *source, uint64_t stored)
{
	if (!source->progress || stored <= source->reported)
		return;
	atomic_fetch_add(source->progress, stored - source->reported);
	source->reported = stored;
}

/* Never from a pipe, where a thread that waits for input could not be stopped. */
static ssize_t read_bytes(struct source *source, char *out, size_t size, struct error *err)
{
	struct stat status;

	if (!source->ahead && source->nr_threads > 1 && source->file->is_gzip &&
	    source_is_file(source, &status))
		source->ahead = read_ahead_start(source->file);
	if (source->ahead)
		return read_ahead_read(source->ahead, out, size, &source->position, err);
	ssize_t got = gunzip_read(source->file, out, size, err);

	source->position = source->file->position;
	return got;
}

/* Before the file moves. */
static void drop_window(struct source *source)
{
	read_ahead_stop(source->ahead);
	source->ahead = NULL;
	source->window = (struct span){ source->buffer, 0 };
	source->at_end = false;
	source->nr_blanks = 0;
}

/* Blank lines cost each reader time, and pack too well for gunzip's own limit to be enough. */
static int count_blanks(struct source *source, struct span added, struct error *err)
{
	source->nr_blanks = span_trim(added).len ? 0 : source->nr_blanks + added.len;
	if (source->nr_blanks > SOURCE_WINDOW_LIMIT)
		return error_set(err,
				 "a stretch of white space is longer than the limit of %zu MiB",
				 SOURCE_WINDOW_LIMIT >> 20);
	return 0;
}

int source_more(struct source *source, struct error *err)
{
	if (source->at_end)
		return 0;
	ASAN_UNPOISON_MEMORY_REGION(source->buffer, source->capacity);
	if (make_room(source, err) < 0)
		return -1;
	size_t room = source->capacity - source->window.len;
	char *end = source->buffer + source->window.len;
	ssize_t got = read_bytes(source, end, room, err);

	if (got < 0 || count_blanks(source, span_between(end, end + got), err) < 0)
		return -1;
	source->window.len += (size_t)got;
	ASAN_POISON_MEMORY_REGION(source->buffer + source->window.len, room - (size_t)got);
	source->at_end = (size_t)got < room;
	source->damage = source->position.damage;
	source_report_progress(source, source->position.stored);
	return got > 0;
}

/* Fills the window, from the stored offset `start`. */
static int read_from(struct source *source, uint64_t start, struct error *err)
{
	if (source_more(source, err) < 0)
		return -1;
	if (!start && span_starts_with(source->window, BYTE_ORDER_MARK))
		source_consume(source, strlen(BYTE_ORDER_MARK));
	return 0;
}

int source_open(struct source *source, const char *path, struct error *err)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
				   : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

	*source = (struct source){ .path = path };
	if (fd < 0)
		return error_set(err, "%s", strerror(errno));
	source->file = gunzip_open(fd);
	return read_from(source, 0, err);
}

int source_open_piece(struct source *piece, const struct source *file, uint64_t start, uint64_t end,
		      struct error *err)
{
	*piece = (struct source){ .path = file->path };
	piece->file = gunzip_open_piece(file->file, start, end);
	return read_from(piece, start, err);
}

int source_resume(struct source *source, uint64_t cut, uint64_t nr_lines, struct error *err)
{
	drop_window(source);
	gunzip_resume(source->file, cut);
	source->line = nr_lines;
	return read_from(source, cut, err);
}

const char *source_why_unusable(const struct source *source)
{
	struct span head = source->window;

	if (!span_trim(head).len)
		return source->damage ? source->damage : "it is empty";
	if (span_starts_with(head, "\xff\xfe") || span_starts_with(head, "\xfe\xff"))
		return "it is UTF-16 text; save it as UTF-8";
	return NULL;
}

int source_line(struct source *source, struct span *line, struct error *err)
{
	const char *newline;

	while (!(newline = memchr(source->window.at, '\n', source->window.len)) && !source->at_end)
		if (source_more(source, err) < 0)
			return -1;
	if (!source->window.len)
		return 0;
	*line = newline ? span_between(source->window.at, newline) : source->window;
	source_consume(source, line->len + (newline != NULL));
	source->line++;
	return 1;
}

int source_read_all(struct source *source, struct strbuf *out, size_t limit, struct error *err)
{
	int ret;

	do {
		if (out->len + source->window.len > limit)
			return error_set(err, "it holds more than the limit of %zu MiB",
					 limit >> 20);
		strbuf_add(out, source->window);
		source_consume(source, source->window.len);
	} while ((ret = source_more(source, err)) > 0);
	return ret;
}

int source_rewind(struct source *source, struct error *err)
{
	drop_window(source);
	source->line = 0;
	return gunzip_seek(source->file, 0, err) < 0 ? -1 : read_from(source, 0, err);
}

bool source_is_file(const struct source *source, struct stat *status)
{
	return fstat(source->file->fd, status) == 0 && S_ISREG(status->st_mode);
}

uint64_t source_offset(const struct source *source)
{
	return source->position.offset - source->window.len;
}

int source_seek(struct source *source, uint64_t offset, struct error *err)
{
	uint64_t end = source->position.offset;
	size_t buffered = (size_t)(source->window.at - source->buffer) + source->window.len;

	if (offset <= end && end - offset <= buffered) {
		source->window =
			(struct span){ source->buffer + buffered - (end - offset), end - offset };
		return 0;
	}
	drop_window(source);
	return gunzip_seek(source->file, offset, err) < 0 ? -1 : source_need(source, 1, err);
}

void source_close(struct source *source)
{
	read_ahead_stop(source->ahead);
	if (source->file)
		gunzip_close(source->file);
	free(source->buffer);
	*source = (struct source){ 0 };
}
