/* Finds the files of one run below a directory, among whatever else lies there. */
#ifndef UTIL_INPUT_DIRECTORY_H
#define UTIL_INPUT_DIRECTORY_H

#include "util/input/reader.h"

/* Fills the files of an input whose path is set. Also chooses its reader, unless that is set. */
int directory_open(struct input *input, struct error *err);

#endif
