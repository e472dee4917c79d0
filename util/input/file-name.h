/* What the name of a file says of its content. Extensions match in either case. */
#ifndef UTIL_INPUT_FILE_NAME_H
#define UTIL_INPUT_FILE_NAME_H

#include "util/input/reader.h"

/* Takes ".EXTENSION" off `path`, for the first of the comma-separated extensions that it has. */
bool strip_extension(struct span *path, const char *extensions);

/* Without the extensions of compression and of archives. */
struct span unpacked_name(const char *path);

/* Without a usual extension of the format either. Copies of the same data share it. */
struct span stem_of(const char *path, const struct reader *reader);

bool has_extension_of(const char *path, const struct reader *reader);

/* Do the two have the same extension, or both none, once they are unpacked? */
bool is_named_like(const char *path, const char *model);

#endif
