#include "util/io/inflater.h"

#include "util/base/alloc.h"
#include "util/base/compiler.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

#define GZIP_ONLY (MAX_WBITS + 16)
#define AT_BLOCK_START 128 /* in zlib's data_type */

struct inflater {
	z_stream stream;
#ifdef HAVE_ISAL
	bool is_past_header, has_failed;
	struct inflate_state state;
#endif
};

struct inflater *inflater_new(void)
{
	struct inflater *inflater = must_calloc(1, sizeof(*inflater));

	if (inflateInit2(&inflater->stream, GZIP_ONLY) != Z_OK)
		out_of_memory();
	return inflater;
}

static enum inflated run_zlib(z_stream *stream, struct bytes *in, struct bytes *out, int flush)
{
	stream->next_in = in->at;
	stream->avail_in = in->len;
	stream->next_out = out->at;
	stream->avail_out = out->len;
	int code = inflate(stream, flush);

	*in = (struct bytes){ stream->next_in, stream->avail_in };
	*out = (struct bytes){ stream->next_out, stream->avail_out };
	if (code == Z_MEM_ERROR)
		out_of_memory();
	if (code != Z_STREAM_END)
		return code == Z_OK || code == Z_BUF_ERROR ? INFLATED_PART : INFLATED_CORRUPT;
	inflateReset(stream);
	return INFLATED_MEMBER;
}

#ifdef HAVE_ISAL
const char inflater_library[] = "ISA-L";

/* zlib reads the header, since ISA-L misjudges the checksum of one that comes in pieces. */
static enum inflated read_header(struct inflater *inflater, struct bytes *in, struct bytes *out)
{
	enum inflated result = run_zlib(&inflater->stream, in, out, Z_BLOCK);

	if (result == INFLATED_PART && (inflater->stream.data_type & AT_BLOCK_START)) {
		inflateReset(&inflater->stream);
		isal_inflate_init(&inflater->state);
		inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
		inflater->is_past_header = true;
	}
	return result;
}

/* At a fault, ISA-L keeps to itself what it had inflated and `out` had no room for. */
static enum inflated give_what_is_held(struct inflate_state *state, struct bytes *out)
{
	uint32_t held = (uint32_t)(state->tmp_out_valid - state->tmp_out_processed);
	uint32_t len = MIN(held, out->len);

	memcpy(out->at, state->tmp_out_buffer + state->tmp_out_processed, len);
	state->tmp_out_processed += (int32_t)len;
	*out = (struct bytes){ out->at + len, out->len - len };
	return len < held ? INFLATED_PART : INFLATED_CORRUPT;
}

enum inflated inflater_run(struct inflater *inflater, struct bytes *in, struct bytes *out)
{
	struct inflate_state *state = &inflater->state;

	if (inflater->has_failed)
		return give_what_is_held(state, out);
	if (!inflater->is_past_header)
		return read_header(inflater, in, out);
	state->next_in = in->at;
	state->avail_in = in->len;
	state->next_out = out->at;
	state->avail_out = out->len;
	int code = isal_inflate(state);

	*in = (struct bytes){ state->next_in, state->avail_in };
	*out = (struct bytes){ state->next_out, state->avail_out };
	inflater->has_failed = code != ISAL_DECOMP_OK;
	if (inflater->has_failed)
		return give_what_is_held(state, out);
	inflater->is_past_header = state->block_state != ISAL_BLOCK_FINISH;
	return inflater->is_past_header ? INFLATED_PART : INFLATED_MEMBER;
}
#else
const char inflater_library[] = "zlib";

enum inflated inflater_run(struct inflater *inflater, struct bytes *in, struct bytes *out)
{
	return run_zlib(&inflater->stream, in, out, Z_NO_FLUSH);
}
#endif

void inflater_free(struct inflater *inflater)
{
	if (inflater)
		inflateEnd(&inflater->stream);
	free(inflater);
}
