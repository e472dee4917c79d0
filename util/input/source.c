#include "util/input/source.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
	FIRST_CAPACITY = 256 << 10,
	ZLIB_BUFFER = 32 << 10,
};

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

static void report_progress(struct source *source)
{
	z_off_t offset = source->progress ? gzoffset(source->file) : -1;

	if (offset > 0 && (uint64_t)offset > source->reported) {
		atomic_fetch_add(source->progress, (uint64_t)offset - source->reported);
		source->reported = (uint64_t)offset;
	}
}

/* Says why zlib gave less than was asked for. */
static int note_end(struct source *source, struct error *err)
{
	int cause = errno, code;

	gzerror(source->file, &code);
	source->at_end = true;
	if (code == Z_ERRNO)
		return error_set(err, "%s", strerror(cause));
	if (code == Z_MEM_ERROR)
		out_of_memory();
	if (code != Z_OK)
		source->damage = code == Z_BUF_ERROR ? "the gzip data is cut short"
						     : "the gzip data is corrupt";
	return 0;
}

int source_more(struct source *source, struct error *err)
{
	if (source->at_end)
		return 0;
	if (make_room(source, err) < 0)
		return -1;
	size_t room = source->capacity - source->window.len;
	size_t got = gzfread(source->buffer + source->window.len, 1, room, source->file);

	source->window.len += got;
	if (got < room && note_end(source, err) < 0)
		return -1;
	report_progress(source);
	return got > 0;
}

static int read_start(struct source *source, struct error *err)
{
	if (source_more(source, err) < 0)
		return -1;
	if (span_starts_with(source->window, BYTE_ORDER_MARK))
		source_consume(source, strlen(BYTE_ORDER_MARK));
	return 0;
}

int source_open(struct source *source, const char *path, struct error *err)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
				   : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);

	*source = (struct source){ .path = path, .fd = fd };
	if (fd < 0)
		return error_set(err, "%s", strerror(errno));
	source->file = must_alloc(gzdopen(fd, "rb"));
	gzbuffer(source->file, ZLIB_BUFFER);
	return read_start(source, err);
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

int source_rewind(struct source *source, struct error *err)
{
	if (gzrewind(source->file) < 0)
		return error_set(err, "a pipe cannot be read twice; save it to a file");
	source->window.len = 0;
	source->at_end = false;
	source->damage = NULL;
	source->line = 0;
	return read_start(source, err);
}

bool source_is_file(const struct source *source, struct stat *status)
{
	return fstat(source->fd, status) == 0 && S_ISREG(status->st_mode);
}

uint64_t source_offset(const struct source *source)
{
	return (uint64_t)gztell(source->file) - source->window.len;
}

int source_seek(struct source *source, uint64_t offset, struct error *err)
{
	uint64_t end = (uint64_t)gztell(source->file);
	size_t buffered = (size_t)(source->window.at - source->buffer) + source->window.len;

	if (offset <= end && end - offset <= buffered) {
		source->window =
			(struct span){ source->buffer + buffered - (end - offset), end - offset };
		return 0;
	}
	source->window = (struct span){ source->buffer, 0 };
	gzclearerr(source->file);
	source->at_end = offset > INT64_MAX || gzseek(source->file, (z_off_t)offset, SEEK_SET) < 0;
	return source_need(source, 1, err);
}

void source_close(struct source *source)
{
	if (source->file)
		gzclose(source->file);
	free(source->buffer);
	*source = (struct source){ 0 };
}
