/*
 * Streams the events of a Chrome trace: an object with a `traceEvents` array, or a bare array,
 * whose closing bracket is optional. Only one event at a time need fit in the source's window.
 */
#ifndef UTIL_INPUT_FORMAT_CHROME_DOCUMENT_H
#define UTIL_INPUT_FORMAT_CHROME_DOCUMENT_H

#include "util/input/format/trace/repeats.h"
#include "util/input/reader.h"

enum document_place {
	IN_MEMBERS,
	IN_EVENTS,
	AFTER_DOCUMENT,
};

struct document {
	struct source *source;
	struct sink *sink;
	struct repeats *repeats;

	/* What the members beside the events have said so far. */
	struct strbuf rank, host;
	number epoch; /* the time in nanoseconds that `ts` counts from */

	enum document_place place;
	bool is_bare;
	bool has_events;
};

enum match document_probe(struct span head);

/* Passes over any lines of a log before the trace. The document needs releasing either way. */
int document_open(struct document *document, struct source *source, struct sink *sink,
		  struct repeats *repeats, struct error *err);

/*
 * Gives the next event that is no repeat, valid until the next call. Damage goes to the sink.
 * Returns 1, or 0 at the end, or -1 with err set.
 */
int document_next(struct document *document, struct trace_event *event, struct error *err);

void document_release(struct document *document);

#endif
