#include "util/base/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must_alloc(void *allocated)
{
	if (!allocated)
		out_of_memory();
	return allocated;
}

void *must_calloc(size_t count, size_t size)
{
	return must_alloc(calloc(MAX(count, 1), size));
}

void *must_reallocarray(void *old, size_t count, size_t size)
{
	return must_alloc(reallocarray(old, MAX(count, 1), size));
}

char *must_strdup(const char *text)
{
	return must_alloc(strdup(text));
}

char *must_strndup(const char *text, size_t len)
{
	return must_alloc(strndup(text, len));
}

void give_back_memory(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

char *must_asprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		out_of_memory();
	va_end(arguments);
	return text;
}
