/* Cuts a source into records, and unpacks the compressed ones. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_STREAM_H
#define UTIL_INPUT_FORMAT_PERF_DATA_STREAM_H

#include "util/input/format/perf/data/record.h"
#include "util/io/source.h"

#include <zstd.h>

#define UNTIL_END UINT64_MAX

/* Set `source` and `left`, and zero the rest. */
struct record_stream {
	struct source *source;
	uint64_t left;	  /* bytes of records, or UNTIL_END */
	char damage[128]; /* why it ended early, or empty */

	uint64_t payload; /* follows the last record, outside its size */
	ZSTD_DStream *zstd;
	ZSTD_inBuffer chunk;
	bool zstd_has_more;
	char *buffer;
	struct span unpacked;
	uint64_t nr_packed_bytes, nr_unpacked;
};

/* The record is valid until the next call. Returns 1, or 0 at the end, or -1 with err set. */
int record_stream_next(struct record_stream *stream, struct record *record, struct error *err);

void record_stream_release(struct record_stream *stream);

#endif
