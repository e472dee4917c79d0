/* What the name of a file says of its content. Extensions match in either case. */
#ifndef UTIL_INPUT_FILE_NAME_H
#define UTIL_INPUT_FILE_NAME_H

#include "util/input/reader.h"

/* Takes ".EXTENSION" off `path`, for the first of the comma-separated extensions that it has. */
bool strip_extension(struct span *path, const char *extensions);

/* The name without the extensions of compression and of archives. */
struct span unpacked_name(const char *path);

/*
 * The unpacked name, also without the format's usual extension. Copies of the same data have the
 * same stem.
 */
struct span stem_of(const char *path, const struct reader *reader);

bool has_extension_of(const char *path, const struct reader *reader);

/* Do the two have the same extension, or both none, once they are unpacked? */
bool is_named_like(const char *path, const char *model);

/* The path of a run's file below the run's directory; the base name, if the run is that file. */
struct span name_within(const char *path, const char *run);

/* The N of "rankN" or else of "N-of-M" in the base name, without leading zeros; or empty. */
struct span rank_in_name(const char *path);

#endif
