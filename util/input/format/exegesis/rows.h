/* Turns points into rows. The Nth point of a row is in run N, so each is one measurement. */
#ifndef UTIL_INPUT_FORMAT_EXEGESIS_ROWS_H
#define UTIL_INPUT_FORMAT_EXEGESIS_ROWS_H

#include "util/input/reader.h"

/* Makes the rows of all inputs. The clusters found in the first input are used for all of them. */
int exegesis_finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		    struct error *err);

#endif
