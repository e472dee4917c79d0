#include "util/input/gunzip.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE (64 << 10)
#define GZIP_ONLY (MAX_WBITS + 16)
#define MAGIC "\x1f\x8b"

enum state {
	AT_START,
	PLAIN,
	IN_MEMBER,
	AFTER_MEMBER,
	AT_END,
};

struct inflater {
	enum state state;
	bool is_gzip;
	z_stream stream; /* its input is the unread part of `block`, in any state */
	unsigned char block[BLOCK_SIZE];
};

struct gunzip *gunzip_open(int fd)
{
	struct gunzip *gunzip = must_calloc(1, sizeof(*gunzip));

	gunzip->fd = fd;
	gunzip->inflater = must_calloc(1, sizeof(*gunzip->inflater));
	return gunzip;
}

/* Gives fewer than `size` bytes only at the end. */
static ssize_t read_stored(struct gunzip *gunzip, void *out, size_t size, struct error *err)
{
	size_t done = 0;

	while (done < size) {
		ssize_t len = read(gunzip->fd, (char *)out + done, size - done);

		if (len < 0 && errno != EINTR)
			return error_set(err, "%s", strerror(errno));
		if (!len)
			break;
		done += (size_t)MAX(len, 0);
	}
	gunzip->stored += done;
	return (ssize_t)done;
}

static int refill(struct gunzip *gunzip, struct error *err)
{
	struct inflater *inflater = gunzip->inflater;
	ssize_t len = read_stored(gunzip, inflater->block, BLOCK_SIZE, err);

	inflater->stream.next_in = inflater->block;
	inflater->stream.avail_in = (uInt)MAX(len, 0);
	return len < 0 ? -1 : 0;
}

static int detect(struct gunzip *gunzip, struct error *err)
{
	struct inflater *inflater = gunzip->inflater;

	if (refill(gunzip, err) < 0)
		return -1;
	if (!inflater->is_gzip && inflater->stream.avail_in >= strlen(MAGIC) &&
	    !memcmp(inflater->block, MAGIC, strlen(MAGIC))) {
		if (inflateInit2(&inflater->stream, GZIP_ONLY) != Z_OK)
			out_of_memory();
		inflater->is_gzip = true;
	}
	inflater->state = inflater->is_gzip ? AFTER_MEMBER : PLAIN;
	return 0;
}

static ssize_t read_plain(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	z_stream *stream = &gunzip->inflater->stream;
	size_t held = MIN(size, stream->avail_in);

	memcpy(out, stream->next_in, held);
	stream->next_in += held;
	stream->avail_in -= (uInt)held;
	ssize_t len = read_stored(gunzip, out + held, size - held, err);

	return len < 0 ? -1 : len + (ssize_t)held;
}

static void stop(struct gunzip *gunzip, const char *damage)
{
	gunzip->inflater->state = AT_END;
	gunzip->damage = damage;
}

/* Uses some of the input that is at hand. */
static void inflate_some(struct gunzip *gunzip)
{
	struct inflater *inflater = gunzip->inflater;
	z_stream *stream = &inflater->stream;

	if (inflater->state == AFTER_MEMBER) {
		for (; stream->avail_in && !*stream->next_in; stream->avail_in--)
			stream->next_in++;
		if (!stream->avail_in)
			return;
		inflateReset(stream);
		inflater->state = IN_MEMBER;
	}
	int code = inflate(stream, Z_NO_FLUSH);

	if (code == Z_MEM_ERROR)
		out_of_memory();
	if (code == Z_STREAM_END)
		inflater->state = AFTER_MEMBER;
	else if (code == Z_BUF_ERROR)
		stop(gunzip, "the gzip data is cut short");
	else if (code != Z_OK)
		stop(gunzip, "the gzip data is corrupt");
}

static ssize_t read_gzip(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	struct inflater *inflater = gunzip->inflater;
	z_stream *stream = &inflater->stream;

	stream->next_out = (Bytef *)out;
	stream->avail_out = (uInt)size;
	while (stream->avail_out && inflater->state != AT_END) {
		if (!stream->avail_in && refill(gunzip, err) < 0)
			return -1;
		if (!stream->avail_in && inflater->state == AFTER_MEMBER)
			stop(gunzip, NULL);
		else
			inflate_some(gunzip);
	}
	return (ssize_t)(size - stream->avail_out);
}

ssize_t gunzip_read(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	if (gunzip->inflater->state == AT_START && detect(gunzip, err) < 0)
		return -1;
	ssize_t len = gunzip->inflater->state == PLAIN ? read_plain(gunzip, out, size, err)
						       : read_gzip(gunzip, out, size, err);

	gunzip->offset += (uint64_t)MAX(len, 0);
	return len;
}

int gunzip_seek(struct gunzip *gunzip, uint64_t offset, struct error *err)
{
	struct inflater *inflater = gunzip->inflater;
	char skipped[4096];
	ssize_t len = 1;

	if (!inflater->is_gzip || offset < gunzip->offset) {
		gunzip->offset = inflater->is_gzip ? 0 : offset;
		bool moved = lseek(gunzip->fd, (off_t)gunzip->offset, SEEK_SET) >= 0;

		if (!moved && errno == ESPIPE)
			return error_set(err, "a pipe cannot be read twice; save it to a file");
		inflater->state = !moved ? AT_END : inflater->is_gzip ? AT_START : PLAIN;
		inflater->stream.avail_in = 0;
		gunzip->damage = NULL;
	}
	while (gunzip->offset < offset && len > 0)
		len = gunzip_read(gunzip, skipped, MIN(sizeof(skipped), offset - gunzip->offset),
				  err);
	return len < 0 ? -1 : 0;
}

void gunzip_close(struct gunzip *gunzip)
{
	if (gunzip->inflater->is_gzip)
		inflateEnd(&gunzip->inflater->stream);
	close(gunzip->fd);
	free(gunzip->inflater);
	free(gunzip);
}
