/* The kinds of compression that can be undone, each by its own library. */
#ifndef UTIL_IO_CODEC_H
#define UTIL_IO_CODEC_H

#include "util/base/span.h"
#include "util/io/inflater.h"

struct codec {
	const char *name;
	const char *corrupt, *cut_short; /* the words for such damage */

	/* These work as those of inflater.h do. */
	void *(*start)(void);
	enum inflated (*run)(void *state, struct bytes *in, struct bytes *out);
	void (*end)(void *state);
};

/*
 * A stream may need up to 2^27 bytes of history. Only options such as `zstd --long=31` need more.
 */
#define CODEC_MEMORY_BITS 27

extern const struct codec codec_gzip;

/* The codec of data that starts with `head`, or NULL. */
const struct codec *codec_detect(struct span head);

#endif
