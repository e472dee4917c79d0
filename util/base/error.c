#include "util/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(struct error *err, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(err->message, sizeof(err->message), format, arguments);
	va_end(arguments);
}

void error_prepend(struct error *err, const char *format, ...)
{
	struct error cause = *err;
	char context[sizeof(err->message) / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(context, sizeof(context), format, arguments);
	va_end(arguments);
	error_format(err, "%s: %s", context, cause.message);
}
