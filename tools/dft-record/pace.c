#include "tools/dft-record/pace.h"

#include "tools/common/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void pace_clear(void)
{
	if (terminal_is_smart(STDERR_FILENO))
		fputs(CLEAR_LINE, stderr);
}

void pace_show(double seconds_left, const char *format, ...)
{
	va_list arguments;

	pace_clear();
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	if (seconds_left >= 120)
		fprintf(stderr, ", about %.0f min left", ceil(seconds_left / 60));
	else if (seconds_left > 0)
		fprintf(stderr, ", about %.0f s left", ceil(seconds_left));
	if (!terminal_is_smart(STDERR_FILENO))
		putc('\n', stderr);
}
