/*
 * The source files of one build. A file is trusted only if it can be what was compiled: it was
 * kept or served for this very build, or it has not been modified since the binary was built.
 */
#ifndef UTIL_SYMBOL_DEBUG_SOURCES_H
#define UTIL_SYMBOL_DEBUG_SOURCES_H

#include "util/symbol/locate.h"

struct source_file {
	struct span text;
	ARRAY(struct span) lines; /* without their ends; line 1 is at 0 */
};

struct sources;

/* For `code`, which was recorded as `path`. `search` must outlive them. */
struct sources *sources_new(const struct search_path *search, const char *path,
			    const struct located *code);
void sources_free(struct sources *sources);

/* NULL if it cannot be found or trusted. Each is read once. Threads may call this at once. */
const struct source_file *sources_find(struct sources *sources, const char *path);

#endif
