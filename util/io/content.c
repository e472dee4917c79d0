#include "util/io/content.h"

#include "util/base/compiler.h"
#include "util/io/codec.h"

#include <ctype.h>

#define JUDGED_BYTES ((size_t)256)
#define TAR_MAGIC_AT 257

#define ARCHIVE(kind) "it is a " kind " archive; unpack it, and name its files or their directory"
#define PACKED(kind) "it is compressed with " kind "; unpack it, or use gzip, zstd or xz"
#define WIDE(kind) "it is " kind " text; save it as UTF-8"
#define MAGIC(bytes)                     \
	{                                \
		bytes, sizeof(bytes) - 1 \
	}

struct signature {
	size_t offset;
	struct span magic;
	const char *cause;
};

static const struct signature packings[] = {
	{ TAR_MAGIC_AT, MAGIC("ustar\0"), ARCHIVE("tar") },
	{ TAR_MAGIC_AT, MAGIC("ustar  \0"), ARCHIVE("tar") },
	{ 0, MAGIC("PK\3\4"), ARCHIVE("zip") },
	{ 0, MAGIC("7z\xbc\xaf\x27\x1c"), ARCHIVE("7z") },
	{ 4, MAGIC("1AY&SY"), PACKED("bzip2") },
	{ 0, MAGIC("\x04\x22\x4d\x18"), PACKED("lz4") },
};

static const struct signature byte_order_marks[] = {
	{ 0, MAGIC("\xff\xfe\0\0"), WIDE("UTF-32") },
	{ 0, MAGIC("\0\0\xfe\xff"), WIDE("UTF-32") },
	{ 0, MAGIC("\xff\xfe"), WIDE("UTF-16") },
	{ 0, MAGIC("\xfe\xff"), WIDE("UTF-16") },
};

static const char *find_cause(struct span head, const struct signature *signatures, size_t count)
{
	for (const struct signature *at = signatures; at < signatures + count; at++)
		if (head.len >= at->offset + at->magic.len &&
		    !memcmp(head.at + at->offset, at->magic.at, at->magic.len))
			return at->cause;
	return NULL;
}

static bool is_text_byte(char c)
{
	return (unsigned char)c >= ' ' || isspace(c) || c == '\033' || c == '\a' || c == '\b';
}

bool content_is_text(struct span head)
{
	for (size_t i = 0; i < MIN(head.len, JUDGED_BYTES); i++)
		if (!is_text_byte(head.at[i]))
			return false;
	return true;
}

const char *content_why_packed(struct span head)
{
	return codec_detect(head) ? "it is compressed twice; unpack it once"
				  : find_cause(head, packings, ARRAY_SIZE(packings));
}

/* Without a mark, UTF-16 shows by the NUL beside each of its first characters. */
static bool has_alternate_nuls(struct span head)
{
	size_t len = MIN(head.len, (size_t)12), first_nul = len && head.at[0];

	for (size_t i = 0; i < len; i++)
		if (i % 2 == first_nul ? head.at[i] != '\0' : !is_text_byte(head.at[i]))
			return false;
	return len >= 8;
}

const char *content_why_wide(struct span head)
{
	return has_alternate_nuls(head)
		       ? WIDE("UTF-16")
		       : find_cause(head, byte_order_marks, ARRAY_SIZE(byte_order_marks));
}
