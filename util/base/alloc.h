/* Allocation that does not return failure. The customary x* names are taken by libiberty. */
#ifndef UTIL_BASE_ALLOC_H
#define UTIL_BASE_ALLOC_H

#include "util/base/compiler.h"

#include <stddef.h>

/* Defined by each program, since util/ neither prints nor exits. Any thread may call it. */
_Noreturn void out_of_memory(void);

/* Returns what a library allocated, unless it is NULL. */
void *must_alloc(void *allocated) __attribute__((returns_nonnull));

void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *must_reallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *must_strdup(const char *text) __attribute__((returns_nonnull));
char *must_strndup(const char *text, size_t len) __attribute__((returns_nonnull));
char *must_asprintf(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));

/* Returns freed pages to the system. The allocator keeps those that lie between blocks in use. */
void give_back_memory(void);

#endif
