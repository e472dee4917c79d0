#include "util/input/file-name.h"

#include <strings.h>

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
