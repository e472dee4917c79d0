/*
 * The source files of one build. A file is trusted only if it can be what was compiled: it was
 * kept or served for this very build, or it has not been modified since the binary was built.
 */
#ifndef UTIL_SYMBOL_DEBUG_SOURCE_TREE_H
#define UTIL_SYMBOL_DEBUG_SOURCE_TREE_H

#include "util/symbol/locate.h"

struct source_file {
	struct span text;
	ARRAY(struct span) lines; /* without their ends; line 1 is at 0 */
};

struct source_tree;

/* The sources of `code`, which was recorded as `path`. `search` must outlive the tree. */
struct source_tree *source_tree_new(const struct search_path *search, const char *path,
				    const struct located *code);
void source_tree_free(struct source_tree *tree);

/* A last test for a file that would otherwise be trusted only because of its date. */
struct source_test {
	bool (*passes)(void *context, const char *path, const struct source_file *file);
	void *context;
};

/* NULL if it cannot be found or trusted. Each is read once. Threads may call this at once. */
const struct source_file *source_tree_find(struct source_tree *tree, const char *path,
					   struct source_test test);

/* Where a copy of the file belongs, which the caller frees; NULL if none are kept. */
char *source_tree_kept_path(const struct source_tree *tree, const char *path);

#endif
