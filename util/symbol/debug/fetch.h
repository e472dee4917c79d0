/*
 * Asks the debuginfod servers in DEBUGINFOD_URLS for a build's files. Without that variable, or
 * without libdebuginfod, nothing is loaded and nothing is asked. Threads may fetch at once.
 */
#ifndef UTIL_SYMBOL_DEBUG_FETCH_H
#define UTIL_SYMBOL_DEBUG_FETCH_H

/* Each takes a build-id in hex, and gives a path in the library's cache, to be freed; or NULL. */
char *fetch_binary(const char *build_id);
char *fetch_debug_file(const char *build_id);
char *fetch_source(const char *build_id, const char *path);

#endif
