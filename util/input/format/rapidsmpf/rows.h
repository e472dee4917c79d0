/* Turns ledgers into rows: one for each report entry and each memory record. */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_ROWS_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_ROWS_H

#include "util/input/reader.h"

/* What the three readers share, so that their inputs compare. */
#define RAPIDSMPF_READER                                                                    \
	.default_key = "name",                                                              \
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_RANK) | FIELD_BIT(FIELD_SRCLINE), \
	.finish = rapidsmpf_finish

int rapidsmpf_finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		     struct error *err);

#endif
