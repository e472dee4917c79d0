#include "tools/dft-record/pace.h"

#include "tools/common/terminal.h"
#include "util/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool spares_logs;

void pace_spare_logs(void)
{
	spares_logs = true;
}

void pace_clear(void)
{
	if (terminal_is_smart(STDERR_FILENO))
		fputs(CLEAR_LINE, stderr);
}

void pace_tell(const char *format, ...)
{
	struct strbuf raw = { 0 }, safe = { 0 };
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(&raw, format, arguments);
	va_end(arguments);
	text_escape(&safe, strbuf_span(&raw));
	pace_clear();
	fprintf(stderr, "%s\n", strbuf_str(&safe));
	strbuf_release(&safe);
	strbuf_release(&raw);
}

void pace_show(double seconds_left, const char *format, ...)
{
	va_list arguments;

	if (spares_logs && !terminal_is_smart(STDERR_FILENO))
		return;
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
