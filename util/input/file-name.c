#include "util/input/file-name.h"

#include <ctype.h>
#include <strings.h>

#define DIGITS "0123456789"

static bool strip_one(struct span *path, struct span extension)
{
	if (path->len <= extension.len || path->at[path->len - extension.len - 1] != '.' ||
	    strncasecmp(path->at + path->len - extension.len, extension.at, extension.len) != 0)
		return false;
	path->len -= extension.len + 1;
	return true;
}

bool strip_extension(struct span *path, const char *extensions)
{
	struct span rest = span_of(extensions), extension;

	while (span_next(&rest, ',', &extension))
		if (strip_one(path, extension))
			return true;
	return false;
}

struct span unpacked_name(const char *path)
{
	struct span name = span_of(path);

	while (strip_extension(&name, "gz,zst,zstd,xz,bz2,lz4,tar,tgz,txz,tzst,tbz2,zip,7z"))
		;
	return name;
}

struct span stem_of(const char *path, const struct reader *reader)
{
	struct span stem = unpacked_name(path);

	strip_extension(&stem, reader->extensions);
	return stem;
}

bool has_extension_of(const char *path, const struct reader *reader)
{
	return stem_of(path, reader).len < unpacked_name(path).len;
}

bool is_named_like(const char *path, const char *model)
{
	struct span name = unpacked_name(basename(model)), other = unpacked_name(basename(path));
	const char *dot = memrchr(name.at, '.', name.len);

	if (!dot)
		return !memchr(other.at, '.', other.len);
	return strip_one(&other, span_between(dot + 1, span_end(name)));
}

struct span name_within(const char *path, const char *run)
{
	size_t len = strlen(run);

	if (strncmp(path, run, len) != 0 ||
	    (path[len] != '/' && !span_ends_with(span_of(run), "/")))
		return span_of(basename(path));
	path += len;
	return span_of(path + strspn(path, "/"));
}

static struct span number_at(const char *text)
{
	struct span digits = { text, strspn(text, DIGITS) };

	while (digits.len > 1 && *digits.at == '0')
		digits = span_skip(digits, 1);
	return digits;
}

struct span rank_in_name(const char *path)
{
	const char *name = basename(path);

	for (const char *word = name; (word = strcasestr(word, "rank")); word++) {
		const char *after = word + strlen("rank");
		struct span rank = number_at(after + (*after == '-' || *after == '_'));

		if (rank.len && (word == name || !isalpha((unsigned char)word[-1])))
			return rank;
	}
	for (const char *at = name; *(at += strcspn(at, DIGITS));) {
		struct span rank = number_at(at);

		at = span_end(rank);
		if (span_starts_with(span_of(at), "-of-") && number_at(at + strlen("-of-")).len)
			return rank;
	}
	return span_of("");
}
