#include "util/io/gunzip.h"

#include "util/base/alloc.h"
#include "util/io/inflater.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (64 << 10)
#define CACHE_LINE 64 /* the kernel copies faster to the start of one */
#define MAGIC "\x1f\x8b"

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
	off_t size;		   /* of a regular file, when it was opened */
	uint64_t piece_end;	   /* 0 unless it reads a piece */
	struct inflater *inflater; /* while in gzip data */
	struct bytes unread;	   /* of `block` */
	int64_t excess;		   /* bytes lately inflated beyond LARGEST_RATIO */
	unsigned char *block;
};

static off_t size_of(int fd)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

struct gunzip *gunzip_open(int fd)
{
	struct gunzip *gunzip = must_calloc(1, sizeof(*gunzip));

	gunzip->fd = fd;
	gunzip->decoder = must_calloc(1, sizeof(*gunzip->decoder));
	gunzip->decoder->size = size_of(fd);
	gunzip->decoder->block = must_alloc(aligned_alloc(CACHE_LINE, BLOCK_SIZE));
	return gunzip;
}

struct gunzip *gunzip_open_piece(const struct gunzip *file, uint64_t start, uint64_t end)
{
	struct gunzip *piece = gunzip_open(file->fd);

	piece->is_gzip = file->is_gzip;
	piece->position.stored = start;
	piece->decoder->piece_end = end;
	piece->decoder->size = file->decoder->size;
	piece->decoder->state = file->is_gzip ? AT_START : PLAIN;
	return piece;
}

static ssize_t read_once(struct gunzip *gunzip, void *out, size_t size)
{
	uint64_t at = gunzip->position.stored, end = gunzip->decoder->piece_end;

	return end ? pread(gunzip->fd, out, MIN(size, end - at), (off_t)at)
		   : read(gunzip->fd, out, size);
}

/* Gives fewer than `size` bytes only at the end. */
static ssize_t read_stored(struct gunzip *gunzip, void *out, size_t size, struct error *err)
{
	size_t done = 0;

	while (done < size) {
		ssize_t len = read_once(gunzip, (char *)out + done, size - done);

		if (len < 0 && errno != EINTR)
			return error_set(err, "%s", strerror(errno));
		if (!len && size_of(gunzip->fd) < gunzip->decoder->size)
			return error_set(err, "it shrank while it was being read");
		if (!len)
			break;
		done += (size_t)MAX(len, 0);
		gunzip->position.stored += (size_t)MAX(len, 0);
	}
	return (ssize_t)done;
}

static int refill(struct gunzip *gunzip, struct error *err)
{
	struct decoder *decoder = gunzip->decoder;
	ssize_t len = read_stored(gunzip, decoder->block, BLOCK_SIZE, err);

	decoder->unread = (struct bytes){ decoder->block, (uint32_t)MAX(len, 0) };
	return len < 0 ? -1 : 0;
}

static int detect(struct gunzip *gunzip, struct error *err)
{
	struct decoder *decoder = gunzip->decoder;

	if (refill(gunzip, err) < 0)
		return -1;
	gunzip->is_gzip |= decoder->unread.len >= strlen(MAGIC) &&
			   !memcmp(decoder->block, MAGIC, strlen(MAGIC));
	inflater_free(decoder->inflater);
	decoder->inflater = gunzip->is_gzip ? inflater_new() : NULL;
	decoder->state = gunzip->is_gzip ? AFTER_MEMBER : PLAIN;
	return 0;
}

static ssize_t read_plain(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	struct bytes *unread = &gunzip->decoder->unread;
	size_t held = MIN(size, unread->len);

	if (held) {
		memcpy(out, unread->at, held);
		*unread = (struct bytes){ unread->at + held, unread->len - (uint32_t)held };
	}
	ssize_t len = read_stored(gunzip, out + held, size - held, err);

	return len < 0 ? -1 : len + (ssize_t)held;
}

static void stop(struct gunzip *gunzip, const char *damage)
{
	gunzip->decoder->state = AT_END;
	gunzip->position.damage = damage;
}

/* Uses some of the input that is at hand. With none, the file has ended. */
static void inflate_some(struct gunzip *gunzip, struct bytes *out)
{
	struct decoder *decoder = gunzip->decoder;
	struct bytes *in = &decoder->unread;
	uint32_t room = out->len, at_hand = in->len;

	if (decoder->state == AFTER_MEMBER) {
		for (; in->len && !*in->at; in->len--)
			in->at++;
		if (!in->len)
			return;
		decoder->state = IN_MEMBER;
	}
	enum inflated result = inflater_run(decoder->inflater, in, out);

	decoder->excess += room - out->len - (int64_t)LARGEST_RATIO * (at_hand - in->len);
	decoder->excess = MAX(decoder->excess, 0);
	if (result == INFLATED_MEMBER)
		decoder->state = AFTER_MEMBER;
	else if (result == INFLATED_CORRUPT)
		stop(gunzip, "the gzip data is corrupt");
	else if (!at_hand && out->len == room)
		stop(gunzip, "the gzip data is cut short");
}

static ssize_t read_gzip(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	struct decoder *decoder = gunzip->decoder;
	struct bytes room = { (unsigned char *)out, (uint32_t)size };

	while (room.len && decoder->state != AT_END) {
		if (!decoder->unread.len && refill(gunzip, err) < 0)
			return -1;
		if (!decoder->unread.len && decoder->state == AFTER_MEMBER)
			stop(gunzip, NULL);
		else
			inflate_some(gunzip, &room);
		if (decoder->excess > RATIO_ALLOWANCE)
			return error_set(err,
					 "the gzip data expands beyond the limit of %d times; "
					 "if it is a real recording, unpack it first",
					 LARGEST_RATIO);
	}
	return (ssize_t)(size - room.len);
}

ssize_t gunzip_read(struct gunzip *gunzip, char *out, size_t size, struct error *err)
{
	if (gunzip->decoder->state == AT_START && detect(gunzip, err) < 0)
		return -1;
	ssize_t len = gunzip->decoder->state == PLAIN ? read_plain(gunzip, out, size, err)
						      : read_gzip(gunzip, out, size, err);

	gunzip->position.offset += (uint64_t)MAX(len, 0);
	return len;
}

/* Past what a file can hold, it is at the end. */
static int move_to(struct gunzip *gunzip, uint64_t stored)
{
	struct decoder *decoder = gunzip->decoder;
	bool moved = lseek(gunzip->fd, (off_t)stored, SEEK_SET) >= 0;

	decoder->state = !moved ? AT_END : gunzip->is_gzip ? AT_START : PLAIN;
	decoder->unread.len = 0;
	decoder->excess = 0;
	gunzip->position = (struct gunzip_position){ stored, stored };
	return moved ? 0 : -1;
}

int gunzip_seek(struct gunzip *gunzip, uint64_t offset, struct error *err)
{
	const uint64_t *reached = &gunzip->position.offset;
	char skipped[4096];
	ssize_t len = 1;

	if ((!gunzip->is_gzip || offset < *reached) &&
	    move_to(gunzip, gunzip->is_gzip ? 0 : offset) < 0 && errno == ESPIPE)
		return error_set(err, "a pipe cannot be read twice; save it to a file");
	while (*reached < offset && len > 0)
		len = gunzip_read(gunzip, skipped, MIN(sizeof(skipped), offset - *reached), err);
	return len < 0 ? -1 : 0;
}

void gunzip_resume(struct gunzip *gunzip, uint64_t stored)
{
	move_to(gunzip, stored);
}

void gunzip_close(struct gunzip *gunzip)
{
	inflater_free(gunzip->decoder->inflater);
	if (!gunzip->decoder->piece_end)
		close(gunzip->fd);
	free(gunzip->decoder->block);
	free(gunzip->decoder);
	free(gunzip);
}
