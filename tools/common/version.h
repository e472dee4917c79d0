/* What --version prints. */
#ifndef TOOLS_COMMON_VERSION_H
#define TOOLS_COMMON_VERSION_H

#include <stdio.h>

/* The release, then a line "NAME: CHOICE" for each feature that a build or a CPU may lack. */
void print_version(FILE *out, const char *program);

#endif
