/* The running kernel, whose symbols and vdso can stand in for those of a recording made on it. */
#ifndef UTIL_SYMBOL_HOST_H
#define UTIL_SYMBOL_HOST_H

#include <stdbool.h>

bool host_kernel_has_build_id(const char *build_id);
bool host_kernel_has_release(const char *release);

/* A descriptor of a copy of this process's vdso, or -1. */
int host_copy_vdso(void);

#endif
