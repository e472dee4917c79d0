#include "util/io/source.h"

#include "util/base/alloc.h"
#include "util/io/content.h"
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
	if (len + source->unfinished.len >= SOURCE_WINDOW_LIMIT)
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

	if (!source->ahead && source->nr_threads > 1 && source->file->codec &&
	    source_is_file(source, &status))
		source->ahead = read_ahead_start(source->file);
	if (source->ahead)
		return read_ahead_read(source->ahead, out, size, &source->position, err);
	ssize_t got = unpacker_read(source->file, out, size, err);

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
	source->is_within_line = false;
	strbuf_reset(&source->unfinished);
}

/* Blank lines cost each reader time, and pack too well for unpacker's own limit to be enough. */
static int count_blanks(struct source *source, struct span added, struct error *err)
{
	source->nr_blanks = span_trim(added).len ? 0 : source->nr_blanks + added.len;
	if (source->nr_blanks > SOURCE_WINDOW_LIMIT)
		return error_set(err,
				 "a stretch of white space is longer than the limit of %zu MiB",
				 SOURCE_WINDOW_LIMIT >> 20);
	return 0;
}

/* Takes the markup out of the window, from its byte `start` on. */
static void strip_markup(struct source *source, size_t start)
{
	struct span raw = span_skip(source->window, start);
	char *text = source->buffer + (raw.at - source->buffer);
	size_t len = raw.len - (source->at_end ? 0 : log_unfinished(raw));
	bool starts_line = !source->is_within_line;

	strbuf_reset(&source->unfinished);
	strbuf_add(&source->unfinished, span_skip(raw, len));
	if (len)
		source->is_within_line = text[len - 1] != '\n';
	source->window.len = start + log_strip_markup(text, len, starts_line);
}

/* The window must start a line. */
static void look_for_markup(struct source *source)
{
	if (source->is_log || !source->is_text || !log_has_markup(source->window))
		return;
	source->is_log = true;
	strip_markup(source, 0);
}

static int read_block(struct source *source, struct error *err)
{
	ASAN_UNPOISON_MEMORY_REGION(source->buffer, source->capacity);
	if (make_room(source, err) < 0)
		return -1;
	size_t old_len = source->window.len, held = source->unfinished.len;
	size_t room = source->capacity - old_len - held;
	ssize_t got = read_bytes(source, source->buffer + old_len + held, room, err);

	if (got < 0)
		return -1;
	memcpy(source->buffer + old_len, strbuf_str(&source->unfinished), held);
	source->window.len += held + (size_t)got;
	source->at_end = (size_t)got < room;
	if (source->is_log)
		strip_markup(source, old_len);
	ASAN_POISON_MEMORY_REGION(span_end(source->window), source->capacity - source->window.len);
	source->damage = source->position.damage;
	source_report_progress(source, source->position.stored);
	return count_blanks(source, span_skip(source->window, old_len), err);
}

int source_more(struct source *source, struct error *err)
{
	size_t old_len = source->window.len;

	while (source->window.len == old_len && !source->at_end)
		if (read_block(source, err) < 0)
			return -1;
	return source->window.len > old_len;
}

/* Fills the window, from the stored offset `start`. */
static int read_from(struct source *source, uint64_t start, struct error *err)
{
	if (source_more(source, err) < 0)
		return -1;
	if (start)
		return 0;
	if (span_starts_with(source->window, BYTE_ORDER_MARK))
		source_consume(source, strlen(BYTE_ORDER_MARK));
	source->is_text = content_is_text(source->window);
	look_for_markup(source);
	return source_need(source, 1, err);
}

int source_open(struct source *source, const char *path, struct error *err)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
				   : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

	*source = (struct source){ .path = path };
	if (fd < 0)
		return error_set(err, "%s", strerror(errno));
	source->file = unpacker_open(fd);
	return read_from(source, 0, err);
}

int source_open_piece(struct source *piece, const struct source *file, uint64_t start, uint64_t end,
		      struct error *err)
{
	*piece = (struct source){ .path = file->path };
	piece->file = unpacker_open_piece(file->file, start, end);
	return read_from(piece, start, err);
}

int source_resume(struct source *source, uint64_t cut, uint64_t nr_lines, struct error *err)
{
	drop_window(source);
	unpacker_resume(source->file, cut);
	source->line = nr_lines;
	return read_from(source, cut, err);
}

const char *source_why_unusable(const struct source *source)
{
	struct span head = source->window;

	if (!span_trim(head).len)
		return source->damage ? source->damage : "it is empty";
	const char *cause = content_why_packed(head);

	return cause ? cause : content_why_wide(head);
}

int source_line(struct source *source, struct span *line, struct error *err)
{
	const char *newline;

	while (!(newline = memchr(source->window.at, '\n', source->window.len)) &&
	       !source->at_end) {
		if (source_more(source, err) < 0)
			return -1;
		look_for_markup(source);
	}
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
	return unpacker_seek(source->file, 0, err) < 0 ? -1 : read_from(source, 0, err);
}

bool source_is_file(const struct source *source, struct stat *status)
{
	return fstat(source->file->fd, status) == 0 && S_ISREG(status->st_mode);
}

uint64_t source_offset(const struct source *source)
{
	return source->position.offset - source->unfinished.len - source->window.len;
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
	return unpacker_seek(source->file, offset, err) < 0 ? -1 : source_need(source, 1, err);
}

void source_close(struct source *source)
{
	read_ahead_stop(source->ahead);
	if (source->file)
		unpacker_close(source->file);
	free(source->buffer);
	strbuf_release(&source->unfinished);
	*source = (struct source){ 0 };
}
