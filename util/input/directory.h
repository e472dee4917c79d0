/* Finds the files of one run below a directory, among whatever else lies there. */
#ifndef UTIL_INPUT_DIRECTORY_H
#define UTIL_INPUT_DIRECTORY_H

#include "util/input/reader.h"

/* Fills the files, and the reader unless it is set, of an input that has its path. */
int directory_open(struct input *input, struct error *err);

#endif
