/*
 * A source is a window that slides over the bytes of a file or of standard input, after compression
 * has been undone. Text comes without colour codes and a CI log's time stamps. If the first window
 * has no such markup, only source_line() notices markup that starts later. A zeroed source is
 * closed.
 */
#ifndef UTIL_IO_SOURCE_H
#define UTIL_IO_SOURCE_H

#include "util/base/error.h"
#include "util/base/strbuf.h"
#include "util/io/log-text.h"
#include "util/io/unpacker.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>

/* The longest line or record. Real ones reach a few hundred KiB. */
#define SOURCE_WINDOW_LIMIT ((size_t)16 << 20)

struct source {
	const char *path;
	struct span window; /* read but not yet consumed */
	bool at_end;	    /* nothing follows the window */
	const char *damage; /* why the data ended early, or NULL */
	uint64_t line;	    /* the number of the line that source_line() gave last */

	/* If set, grows by the bytes taken from the file, so that another thread can watch. */
	atomic_uint_fast64_t *progress;

	size_t nr_threads; /* how many threads may work on it; with two, one inflates ahead */

	struct unpacker *file;
	struct read_ahead *ahead;
	struct unpacker_position position; /* of the window's end */
	char *buffer;
	size_t capacity;
	size_t nr_blanks; /* in a row, up to the window's end */
	uint64_t reported;

	bool is_text;
	bool is_log;		  /* markup was seen, and is taken out from there on */
	bool is_within_line;	  /* at the window's end, in a log */
	struct strbuf unfinished; /* what follows the window, and may be the start of markup */
};

/* "-" is standard input. `path` must outlive the source. The first bytes are in the window. */
int source_open(struct source *source, const char *path, struct error *err);

/* Reads a regular file from one cut (cuts.h) to another. Threads may do so at once. */
int source_open_piece(struct source *piece, const struct source *file, uint64_t start, uint64_t end,
		      struct error *err);

/* Goes on at a cut, after `nr_lines` that were read in pieces. Offsets then mean nothing. */
int source_resume(struct source *source, uint64_t cut, uint64_t nr_lines, struct error *err);

/* Says that so many stored bytes of the file have been read. */
void source_report_progress(struct source *source, uint64_t stored);

/* For a source that was just opened: why no reader could use it, or NULL. */
const char *source_why_unusable(const struct source *source);

/* Extends the window, which may move. Returns 1, or 0 at the end, or -1 with err set. */
int source_more(struct source *source, struct error *err);

/* Extends the window to `len` bytes, or to the end. Returns 0, or -1 with err set. */
static inline int source_need(struct source *source, size_t len, struct error *err)
{
	while (source->window.len < len && !source->at_end)
		if (source_more(source, err) < 0)
			return -1;
	return 0;
}

static inline void source_consume(struct source *source, size_t len)
{
	source->window = span_skip(source->window, len);
}

/*
 * Gives the next line, without its newline, valid until the next call. Returns 1, or 0 at the
 * end, or -1 with err set.
 */
int source_line(struct source *source, struct span *line, struct error *err);

/* Moves all that is left into `out`. More than `limit` bytes are an error. */
int source_read_all(struct source *source, struct strbuf *out, size_t limit, struct error *err);

/* Starts again. This fails on a pipe. */
int source_rewind(struct source *source, struct error *err);

/* Is it a regular file, in which one can seek? */
bool source_is_file(const struct source *source, struct stat *status);

/* Where the window starts. */
uint64_t source_offset(const struct source *source);

/* Moves the window within a file, and leaves it empty past the end. Slow if compressed. */
int source_seek(struct source *source, uint64_t offset, struct error *err);

void source_close(struct source *source);

#endif
