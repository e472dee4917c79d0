#include "util/io/codec.h"

#include "util/base/alloc.h"

#include <lzma.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define NAMED(name) name, "the " name " data is corrupt", "the " name " data is cut short"

static void advance(struct bytes *bytes, size_t len)
{
	*bytes = (struct bytes){ bytes->at + len, bytes->len - (uint32_t)len };
}

static void *start_gzip(void)
{
	return inflater_new();
}

static enum inflated run_gzip(void *state, struct bytes *in, struct bytes *out)
{
	return inflater_run(state, in, out);
}

static void end_gzip(void *state)
{
	inflater_free(state);
}

static void *start_zstd(void)
{
	ZSTD_DStream *stream = must_alloc(ZSTD_createDStream());

	ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax, CODEC_MEMORY_BITS);
	return stream;
}

static enum inflated run_zstd(void *state, struct bytes *in, struct bytes *out)
{
	ZSTD_inBuffer from = { in->at, in->len, 0 };
	ZSTD_outBuffer to = { out->at, out->len, 0 };
	size_t code = ZSTD_decompressStream(state, &to, &from);

	advance(in, from.pos);
	advance(out, to.pos);
	if (ZSTD_getErrorCode(code) == ZSTD_error_memory_allocation)
		out_of_memory();
	if (ZSTD_getErrorCode(code) == ZSTD_error_frameParameter_windowTooLarge)
		return INFLATED_TOO_LARGE;
	return ZSTD_isError(code) ? INFLATED_CORRUPT : code ? INFLATED_PART : INFLATED_MEMBER;
}

static void end_zstd(void *state)
{
	ZSTD_freeDStream(state);
}

static void *expect_xz_stream(lzma_stream *stream)
{
	if (lzma_stream_decoder(stream, 1 << CODEC_MEMORY_BITS, 0) != LZMA_OK)
		out_of_memory();
	return stream;
}

static void *start_xz(void)
{
	return expect_xz_stream(must_calloc(1, sizeof(lzma_stream)));
}

static enum inflated run_xz(void *state, struct bytes *in, struct bytes *out)
{
	lzma_stream *stream = state;

	stream->next_in = in->at;
	stream->avail_in = in->len;
	stream->next_out = out->at;
	stream->avail_out = out->len;
	lzma_ret code = lzma_code(stream, LZMA_RUN);

	advance(in, in->len - stream->avail_in);
	advance(out, out->len - stream->avail_out);
	if (code == LZMA_MEM_ERROR)
		out_of_memory();
	if (code == LZMA_MEMLIMIT_ERROR)
		return INFLATED_TOO_LARGE;
	if (code != LZMA_STREAM_END)
		return code == LZMA_OK || code == LZMA_BUF_ERROR ? INFLATED_PART : INFLATED_CORRUPT;
	expect_xz_stream(stream);
	return INFLATED_MEMBER;
}

static void end_xz(void *state)
{
	lzma_end(state);
	free(state);
}

const struct codec codec_gzip = { NAMED("gzip"), start_gzip, run_gzip, end_gzip };
static const struct codec codec_zstd = { NAMED("zstd"), start_zstd, run_zstd, end_zstd };
static const struct codec codec_xz = { NAMED("xz"), start_xz, run_xz, end_xz };

const struct codec *codec_detect(struct span head)
{
	if (span_starts_with(head, "\x1f\x8b"))
		return &codec_gzip;
	/* pzstd starts with a frame that is to be skipped. */
	if (span_starts_with(head, "\x28\xb5\x2f\xfd") || span_starts_with(head, "P*M\x18"))
		return &codec_zstd;
	return span_starts_with(head, "\3757zXZ") ? &codec_xz : NULL;
}
