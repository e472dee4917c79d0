/* The names that perf gives to code that is not an ordinary file. */
#ifndef UTIL_INPUT_FORMAT_PERF_OBJECT_NAME_H
#define UTIL_INPUT_FORMAT_PERF_OBJECT_NAME_H

#include "util/pair/names.h"

#define OBJECT_UNKNOWN "[unknown]"
#define OBJECT_KERNEL "[kernel.kallsyms]"
#define OBJECT_VDSO "[vdso]"
#define OBJECT_JIT_PREFIX JIT_OBJECT " tid "

/* A JIT's map file is named by these, with the pid between them. */
#define JIT_MAP_PREFIX "/tmp/perf-"
#define JIT_MAP_SUFFIX ".map"

bool is_kernel_image(struct span path);
bool is_kernel_module(struct span path);

/* Adds "[a_b]" for a-b.ko.xz. A name in brackets stays as it is. */
void kernel_module_name(struct strbuf *out, struct span path);

/* Is this what the kernel calls memory that no file backs? */
bool is_anonymous_memory(struct span path);

#endif
