#include "util/io/unpacker.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (64 << 10)

/*
 * Real data packs up to some 50 times, copies of idle stacks 300 times, and a bomb a thousand. The
 * allowance lets any file have a stretch of padding.
 */
#define LARGEST_RATIO 500
#define RATIO_ALLOWANCE ((int64_t)8 << 20)

enum state {
	AT_START,
	PLAIN,
	IN_MEMBER,
	AFTER_MEMBER,
	AT_END,
};

struct decoder {
	enum state state;
	off_t size;	    /* of a regular file, when it was opened */
	uint64_t piece_end; /* 0 unless it reads a piece */
	void *codec_state;
	struct bytes unread; /* of `block` */
	int64_t excess;	     /* bytes lately inflated beyond LARGEST_RATIO */
	unsigned char *block;
};

static off_t size_of(int fd)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

struct unpacker *unpacker_open(int fd)
{
	struct unpacker *unpacker = must_calloc(1, sizeof(*unpacker));

	unpacker->fd = fd;
	unpacker->decoder = must_calloc(1, sizeof(*unpacker->decoder));
	unpacker->decoder->size = size_of(fd);
	/* The kernel copies faster to the start of a cache line. */
	unpacker->decoder->block = must_alloc(aligned_alloc(CACHE_LINE, BLOCK_SIZE));
	return unpacker;
}

struct unpacker *unpacker_open_piece(const struct unpacker *file, uint64_t start, uint64_t end)
{
	struct unpacker *piece = unpacker_open(file->fd);

	piece->codec = file->codec;
	piece->position.stored = start;
	piece->decoder->piece_end = end;
	piece->decoder->size = file->decoder->size;
	piece->decoder->state = file->codec ? AT_START : PLAIN;
	return piece;
}

static ssize_t read_once(struct unpacker *unpacker, void *out, size_t size)
{
	uint64_t at = unpacker->position.stored, end = unpacker->decoder->piece_end;

	return end ? pread(unpacker->fd, out, MIN(size, end - at), (off_t)at)
		   : read(unpacker->fd, out, size);
}

/* Gives fewer than `size` bytes only at the end. */
static ssize_t read_stored(struct unpacker *unpacker, void *out, size_t size, struct error *err)
{
	size_t done = 0;

	while (done < size) {
		ssize_t len = read_once(unpacker, (char *)out + done, size - done);

		if (len < 0 && errno != EINTR)
			return error_set(err, "%s", strerror(errno));
		if (!len && size_of(unpacker->fd) < unpacker->decoder->size)
			return error_set(err, "it shrank while it was being read");
		if (!len)
			break;
		done += (size_t)MAX(len, 0);
		unpacker->position.stored += (size_t)MAX(len, 0);
	}
	return (ssize_t)done;
}

static int refill(struct unpacker *unpacker, struct error *err)
{
	struct decoder *decoder = unpacker->decoder;
	ssize_t len = read_stored(unpacker, decoder->block, BLOCK_SIZE, err);

	decoder->unread = (struct bytes){ decoder->block, (uint32_t)MAX(len, 0) };
	return len < 0 ? -1 : 0;
}

static void end_codec(struct unpacker *unpacker)
{
	if (unpacker->decoder->codec_state)
		unpacker->codec->end(unpacker->decoder->codec_state);
}

static int detect(struct unpacker *unpacker, struct error *err)
{
	struct decoder *decoder = unpacker->decoder;

	if (refill(unpacker, err) < 0)
		return -1;
	end_codec(unpacker);
	if (!unpacker->codec)
		unpacker->codec =
			codec_detect((struct span){ (char *)decoder->block, decoder->unread.len });
	decoder->codec_state = unpacker->codec ? unpacker->codec->start() : NULL;
	decoder->state = unpacker->codec ? AFTER_MEMBER : PLAIN;
	return 0;
}

static ssize_t read_plain(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
	struct bytes *unread = &unpacker->decoder->unread;
	size_t held = MIN(size, unread->len);

	if (held) {
		memcpy(out, unread->at, held);
		*unread = (struct bytes){ unread->at + held, unread->len - (uint32_t)held };
	}
	ssize_t len = read_stored(unpacker, out + held, size - held, err);

	return len < 0 ? -1 : len + (ssize_t)held;
}

static void stop(struct unpacker *unpacker, const char *damage)
{
	unpacker->decoder->state = AT_END;
	unpacker->position.damage = damage;
}

/* Uses some of the input that is at hand. With none, the file has ended. */
static void inflate_some(struct unpacker *unpacker, struct bytes *out)
{
	struct decoder *decoder = unpacker->decoder;
	struct bytes *in = &decoder->unread;
	uint32_t room = out->len, at_hand = in->len;

	if (decoder->state == AFTER_MEMBER) {
		for (; in->len && !*in->at; in->len--)
			in->at++;
		if (!in->len)
			return;
		decoder->state = IN_MEMBER;
	}
	enum inflated result = unpacker->codec->run(decoder->codec_state, in, out);

	decoder->excess += room - out->len - (int64_t)LARGEST_RATIO * (at_hand - in->len);
	decoder->excess = MAX(decoder->excess, 0);
	if (result == INFLATED_MEMBER)
		decoder->state = AFTER_MEMBER;
	else if (result == INFLATED_CORRUPT)
		stop(unpacker, unpacker->codec->corrupt);
	else if (result == INFLATED_TOO_LARGE)
		stop(unpacker,
		     "it takes more than the limit of 128 MiB to unpack; unpack it first");
	else if (!at_hand && out->len == room)
		stop(unpacker, unpacker->codec->cut_short);
}

static ssize_t read_packed(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
	struct decoder *decoder = unpacker->decoder;
	struct bytes room = { (unsigned char *)out, (uint32_t)size };

	while (room.len && decoder->state != AT_END) {
		if (!decoder->unread.len && refill(unpacker, err) < 0)
			return -1;
		if (!decoder->unread.len && decoder->state == AFTER_MEMBER)
			stop(unpacker, NULL);
		else
			inflate_some(unpacker, &room);
		if (decoder->excess > RATIO_ALLOWANCE)
			return error_set(err,
					 "the %s data expands beyond the limit of %d times; "
					 "if it is a real recording, unpack it first",
					 unpacker->codec->name, LARGEST_RATIO);
	}
	return (ssize_t)(size - room.len);
}

ssize_t unpacker_read(struct unpacker *unpacker, char *out, size_t size, struct error *err)
{
	if (unpacker->decoder->state == AT_START && detect(unpacker, err) < 0)
		return -1;
	ssize_t len = unpacker->decoder->state == PLAIN ? read_plain(unpacker, out, size, err)
							: read_packed(unpacker, out, size, err);

	unpacker->position.offset += (uint64_t)MAX(len, 0);
	return len;
}

/* Past what a file can hold, it is at the end. */
static int move_to(struct unpacker *unpacker, uint64_t stored)
{
	struct decoder *decoder = unpacker->decoder;
	bool moved = lseek(unpacker->fd, (off_t)stored, SEEK_SET) >= 0;

	decoder->state = !moved ? AT_END : unpacker->codec ? AT_START : PLAIN;
	decoder->unread.len = 0;
	decoder->excess = 0;
	unpacker->position = (struct unpacker_position){ stored, stored };
	return moved ? 0 : -1;
}

int unpacker_seek(struct unpacker *unpacker, uint64_t offset, struct error *err)
{
	const uint64_t *reached = &unpacker->position.offset;
	char skipped[4096];
	ssize_t len = 1;

	if ((!unpacker->codec || offset < *reached) &&
	    move_to(unpacker, unpacker->codec ? 0 : offset) < 0 && errno == ESPIPE)
		return error_set(err, "a pipe cannot be read twice; save it to a file");
	while (*reached < offset && len > 0)
		len = unpacker_read(unpacker, skipped, MIN(sizeof(skipped), offset - *reached),
				    err);
	return len < 0 ? -1 : 0;
}

void unpacker_resume(struct unpacker *unpacker, uint64_t stored)
{
	move_to(unpacker, stored);
}

void unpacker_close(struct unpacker *unpacker)
{
	end_codec(unpacker);
	if (!unpacker->decoder->piece_end)
		close(unpacker->fd);
	free(unpacker->decoder->block);
	free(unpacker->decoder);
	free(unpacker);
}
