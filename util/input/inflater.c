#include "util/input/inflater.h"

#include "util/base/alloc.h"

#include <stdlib.h>

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>

struct inflater {
	struct inflate_state state;
};

struct inflater *inflater_new(void)
{
	struct inflater *inflater = must_calloc(1, sizeof(*inflater));

	isal_inflate_init(&inflater->state);
	inflater->state.crc_flag = ISAL_GZIP;
	return inflater;
}

enum inflated inflater_run(struct inflater *inflater, struct bytes *in, struct bytes *out)
{
	struct inflate_state *state = &inflater->state;

	state->next_in = in->at;
	state->avail_in = in->len;
	state->next_out = out->at;
	state->avail_out = out->len;
	int code = isal_inflate(state);

	*in = (struct bytes){ state->next_in, state->avail_in };
	*out = (struct bytes){ state->next_out, state->avail_out };
	if (code != ISAL_DECOMP_OK)
		return INFLATED_CORRUPT;
	if (state->block_state != ISAL_BLOCK_FINISH)
		return INFLATED_PART;
	isal_inflate_reset(state);
	state->crc_flag = ISAL_GZIP;
	return INFLATED_MEMBER;
}

void inflater_free(struct inflater *inflater)
{
	free(inflater);
}

#else
#include <zlib.h>

#define GZIP_ONLY (MAX_WBITS + 16)

struct inflater {
	z_stream stream;
};

struct inflater *inflater_new(void)
{
	struct inflater *inflater = must_calloc(1, sizeof(*inflater));

	if (inflateInit2(&inflater->stream, GZIP_ONLY) != Z_OK)
		out_of_memory();
	return inflater;
}

enum inflated inflater_run(struct inflater *inflater, struct bytes *in, struct bytes *out)
{
	z_stream *stream = &inflater->stream;

	stream->next_in = in->at;
	stream->avail_in = in->len;
	stream->next_out = out->at;
	stream->avail_out = out->len;
	int code = inflate(stream, Z_NO_FLUSH);

	*in = (struct bytes){ stream->next_in, stream->avail_in };
	*out = (struct bytes){ stream->next_out, stream->avail_out };
	if (code == Z_MEM_ERROR)
		out_of_memory();
	if (code != Z_STREAM_END)
		return code == Z_OK || code == Z_BUF_ERROR ? INFLATED_PART : INFLATED_CORRUPT;
	inflateReset(stream);
	return INFLATED_MEMBER;
}

void inflater_free(struct inflater *inflater)
{
	if (inflater)
		inflateEnd(&inflater->stream);
	free(inflater);
}
#endif
