/* An error is a message that gains context as it travels up to the front end, which prints it. */
#ifndef UTIL_BASE_ERROR_H
#define UTIL_BASE_ERROR_H

#include "util/base/compiler.h"

struct error {
	char message[4096];
};

void error_format(struct error *err, const char *format, ...) PRINTF(2, 3);
void error_prepend(struct error *err, const char *format, ...) PRINTF(2, 3);

static inline int error_status(void)
{
	return -1;
}

/* These yield -1, for `return error_set(...)`, in a way that static analysis can see. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_status())

/* Turns the message into "CONTEXT: message". */
#define error_prefix(err, ...) (error_prepend(err, __VA_ARGS__), error_status())

#endif
