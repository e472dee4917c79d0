/*
 * What running out of memory does to a program: it ends with a message, wherever that happens.
 *
 * Left to themselves, the libraries would call a good file damaged, leave a name mangled or a stack
 * short without a word, exit with the gate's status, or crash. So the program has allocation
 * functions of its own, which they use too, and which pass each call on to the real ones.
 */
#include "tools/common/message.h"
#include "util/base/alloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void out_of_memory(void)
{
	/* Leaving may itself need memory, and so lead back here. */
	static atomic_flag has_left = ATOMIC_FLAG_INIT;

	if (leave_screen && !atomic_flag_test_and_set(&has_left))
		leave_screen();
	fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
	quick_exit(STATUS_ERROR);
}

/* With a sanitizer, or in a static program, they cannot be replaced. */
#ifndef FIXED_ALLOCATOR

#define EXPORTED __attribute__((visibility("default")))

/* The first call, which sets these, comes before the first thread. */
static void *(*next_malloc)(size_t size);
static void *(*next_calloc)(size_t count, size_t size);
static void *(*next_realloc)(void *old, size_t size);

static void find_allocator(void)
{
	if (next_realloc)
		return;
	next_malloc = dlsym(RTLD_NEXT, "malloc");
	next_calloc = dlsym(RTLD_NEXT, "calloc");
	next_realloc = dlsym(RTLD_NEXT, "realloc");
}

EXPORTED void *malloc(size_t size)
{
	find_allocator();
	return must_alloc(next_malloc(size));
}

EXPORTED void *calloc(size_t count, size_t size)
{
	find_allocator();
	return must_alloc(next_calloc(count, size));
}

EXPORTED void *realloc(void *old, size_t size)
{
	find_allocator();
	return size ? must_alloc(next_realloc(old, size)) : next_realloc(old, size);
}

#endif
