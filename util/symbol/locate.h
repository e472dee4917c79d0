/* Finds the files that hold a binary's code and its symbols, and refuses those of other builds. */
#ifndef UTIL_SYMBOL_LOCATE_H
#define UTIL_SYMBOL_LOCATE_H

#include "util/symbol/elf-file.h"

#include <time.h>

struct search_path {
	char *root;  /* before every path; empty for none */
	char *cache; /* perf's build-id cache, or NULL */
	bool flat;   /* binaries lie in `root` itself, without their directories */

	/* As in struct symbol_options, from which they are borrowed. */
	const char *copies, *sources;
	bool gathers_sources;
};

/* `symfs` is NULL, "DIR", "DIR,hierarchy" or "DIR,flat". */
void search_path_init(struct search_path *search, const char *symfs, const char *cache);
void search_path_release(struct search_path *search);

/* Where the file recorded as `path` should be. The caller frees the result of these three. */
char *search_path_file(const struct search_path *search, const char *path);

/* Its trusted copy, or NULL if there is none. */
char *search_path_copy(const struct search_path *search, const char *path);

/* A file in the cache's entry for a build-id, such as "/elf". NULL without a cache or an id. */
char *search_path_cached(const struct search_path *search, const char *build_id, const char *name);

/* A file that was found, and is open if `path` is set. A zeroed one was not found. */
struct located {
	struct elf_file file;
	char *path;
	bool was_fetched; /* from a debuginfod server */
};

/* Unless something was found already, tries `path`, which it frees. An empty id accepts any. */
void locate_at(struct located *found, char *path, const char *build_id);

/* The file that was mapped. If what lies at its path had to be refused, `problem` says why. */
void locate_code(struct located *found, const struct search_path *search, const char *path,
		 const char *build_id, struct strbuf *problem);

/*
 * Finds the best file with a symbol table for `code`, which was recorded as `path`. If there is no
 * separate file, it takes the file of `code` itself.
 */
void locate_symbols(struct located *found, const struct search_path *search, const char *path,
		    const struct located *code);

/*
 * Finds the DWARF of a build whose symbols are at `path`. If that file has none, it tries
 * debuginfod, and failing that keeps the file at `path`.
 */
void locate_dwarf(struct located *found, const char *path, const char *build_id);

void located_release(struct located *found);

static inline bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

#endif
