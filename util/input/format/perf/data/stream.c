#include "util/input/format/perf/data/stream.h"

#include "util/base/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	HEADER_SIZE = sizeof(struct perf_event_header),
	UNPACKED_CAPACITY = 256 << 10, /* holds the largest record several times */
	HIGHEST_TYPE = 1023,	       /* far above any in use, and far below most garbage */

	/*
	 * Copies of idle stacks pack a thousandfold, so a bomb is told by its records. A real one
	 * takes bytes for its time alone.
	 */
	MOST_RECORDS_PER_BYTE = 4,
	RECORD_ALLOWANCE = 1 << 20,
};

static int stop(struct record_stream *stream, const char *cause)
{
	snprintf(stream->damage, sizeof(stream->damage), "byte %" PRIu64 ": %s",
		 source_offset(stream->source), cause);
	return 0;
}

static struct perf_event_header header_of(const struct span *bytes)
{
	struct perf_event_header header = { 0 };

	if (bytes->len >= HEADER_SIZE)
		memcpy(&header, bytes->at, HEADER_SIZE);
	return header;
}

static bool is_plausible(struct perf_event_header header)
{
	return header.size >= HEADER_SIZE && header.type && header.type <= HIGHEST_TYPE;
}

static void cut_record(struct span *bytes, struct perf_event_header header, struct record *record)
{
	*record = (struct record){ header.type,
				   header.misc,
				   { bytes->at + HEADER_SIZE, header.size - HEADER_SIZE } };
	*bytes = span_skip(*bytes, header.size);
}

/* `perf record -o - 2>&1` leaves its last words after the records. */
static bool is_closing_text(const struct record_stream *stream)
{
	struct span rest = stream->source->window;

	if (stream->left != UNTIL_END || !stream->source->at_end || !span_ends_with(rest, "\n"))
		return false;
	for (size_t i = 0; i < rest.len; i++)
		if (iscntrl((unsigned char)rest.at[i]) && !isspace((unsigned char)rest.at[i]))
			return false;
	return rest.len > 1;
}

static void count_taken(struct record_stream *stream, uint64_t len)
{
	if (stream->left != UNTIL_END)
		stream->left -= MIN(len, stream->left);
}

static int skip_payload(struct record_stream *stream, struct error *err)
{
	struct source *source = stream->source;

	while (stream->payload) {
		if (source_need(source, 1, err) < 0)
			return -1;
		if (!source->window.len)
			return stop(stream, "the recording is cut short");
		size_t len = MIN(stream->payload, source->window.len);

		source_consume(source, len);
		count_taken(stream, len);
		stream->payload -= len;
	}
	return 1;
}

static uint64_t payload_of(const struct record *record)
{
	if (record->type != RECORD_TRACING_DATA && record->type != RECORD_AUXTRACE)
		return 0;
	struct cursor body = { record->body };

	return record->type == RECORD_AUXTRACE ? take_u64(&body)
					       : roundup((uint64_t)take_u32(&body), 8);
}

static int next_stored(struct record_stream *stream, struct record *record, struct error *err)
{
	struct source *source = stream->source;
	int ret = skip_payload(stream, err);

	if (ret <= 0 || !stream->left)
		return MIN(ret, 0);
	struct perf_event_header header = header_of(&source->window);

	/* Filling the window before it is needed would move a quarter of all bytes. */
	if (!is_plausible(header) || header.size > source->window.len) {
		if (source_need(source, UINT16_MAX, err) < 0)
			return -1;
		header = header_of(&source->window);
	}
	if (!source->window.len && stream->left == UNTIL_END)
		return 0;
	if (!is_plausible(header) && is_closing_text(stream))
		return 0;
	if (source->window.len >= HEADER_SIZE &&
	    (!is_plausible(header) || header.size > stream->left))
		return stop(stream, "a record's header is corrupt");
	if (source->window.len < MAX(header.size, HEADER_SIZE))
		return stop(stream, "the recording is cut short");
	cut_record(&source->window, header, record);
	count_taken(stream, header.size);
	stream->payload = payload_of(record);
	return 1;
}

/* All the chunks of a file are one zstd stream, and a record may span two of them. */
static int next_unpacked(struct record_stream *stream, struct record *record)
{
	struct span *unpacked = &stream->unpacked;

	for (;;) {
		struct perf_event_header header = header_of(unpacked);

		if (unpacked->len >= HEADER_SIZE && !is_plausible(header))
			return stop(stream, "a compressed record is corrupt");
		if (unpacked->len >= MAX(header.size, HEADER_SIZE)) {
			cut_record(unpacked, header, record);
			return 1;
		}
		if (stream->chunk.pos == stream->chunk.size && !stream->zstd_has_more)
			return 0;
		ZSTD_outBuffer out = { stream->buffer, UNPACKED_CAPACITY, unpacked->len };

		memmove(stream->buffer, unpacked->at, unpacked->len);
		if (ZSTD_isError(ZSTD_decompressStream(stream->zstd, &out, &stream->chunk)))
			return stop(stream, "the zstd data is corrupt");
		*unpacked = (struct span){ stream->buffer, out.pos };
		stream->zstd_has_more = out.pos == out.size;
	}
}

static void start_chunk(struct record_stream *stream, const struct record *record)
{
	struct cursor body = { record->body };
	struct span packed = record->body;

	if (record->type == RECORD_COMPRESSED2)
		packed = take_bytes(&body, take_u64(&body));
	if (body.overrun)
		stop(stream, "a compressed record is corrupt");
	if (!stream->zstd) {
		stream->zstd = must_alloc(ZSTD_createDStream());
		stream->unpacked.at = stream->buffer = must_calloc(UNPACKED_CAPACITY, 1);
	}
	stream->chunk = (ZSTD_inBuffer){ packed.at, packed.len, 0 };
	stream->nr_packed_bytes += packed.len;
}

static int count_unpacked(struct record_stream *stream, struct error *err)
{
	if (++stream->nr_unpacked >
	    RECORD_ALLOWANCE + MOST_RECORDS_PER_BYTE * stream->nr_packed_bytes)
		return error_set(err, "the zstd data expands beyond the limit of %d records a byte",
				 MOST_RECORDS_PER_BYTE);
	return 1;
}

int record_stream_next(struct record_stream *stream, struct record *record, struct error *err)
{
	while (!stream->damage[0]) {
		if (stream->zstd && next_unpacked(stream, record))
			return count_unpacked(stream, err);
		int ret = stream->damage[0] ? 0 : next_stored(stream, record, err);

		if (ret == 0 && stream->unpacked.len && !stream->damage[0])
			return stop(stream, "the compressed data ends within a record");
		if (ret <= 0 ||
		    (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2))
			return ret;
		start_chunk(stream, record);
	}
	return 0;
}

void record_stream_release(struct record_stream *stream)
{
	ZSTD_freeDStream(stream->zstd);
	free(stream->buffer);
	*stream = (struct record_stream){ 0 };
}
