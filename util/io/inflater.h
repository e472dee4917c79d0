/* Inflates one gzip member after another: with ISA-L where the build has it, or else with zlib. */
#ifndef UTIL_IO_INFLATER_H
#define UTIL_IO_INFLATER_H

#include <stdint.h>

struct bytes {
	unsigned char *at;
	uint32_t len;
};

enum inflated {
	INFLATED_PART,
	INFLATED_MEMBER, /* the next call starts another */
	INFLATED_CORRUPT,
	INFLATED_TOO_LARGE, /* for CODEC_MEMORY_BITS; never with gzip */
};

extern const char inflater_library[];

struct inflater *inflater_new(void);

/* Moves `in` and `out` past what it takes and gives. */
enum inflated inflater_run(struct inflater *inflater, struct bytes *in, struct bytes *out);

void inflater_free(struct inflater *inflater);

#endif
