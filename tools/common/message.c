#include "tools/common/message.h"

#include "util/base/text.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>

#define CONTINUATION "\n  "

static void print_message(const char *kind, const char *text)
{
	struct strbuf safe = { 0 };
	const char *end;

	while ((end = strstr(text, CONTINUATION))) {
		text_escape(&safe, span_between(text, end));
		strbuf_addch(&safe, '\n');
		text = end + 1;
	}
	text_escape(&safe, span_of(text));
	fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, kind, strbuf_str(&safe));
	strbuf_release(&safe);
}

void report_error(const struct error *err)
{
	print_message("", err->message);
}

void report_warning(const char *text)
{
	print_message("warning: ", text);
}

void report_note(const char *text)
{
	print_message("", text);
}

bool use_utf8(void)
{
	bool is_users = setlocale(LC_CTYPE, "") && !strcmp(nl_langinfo(CODESET), "UTF-8");

	setlocale(LC_CTYPE, "C.UTF-8");
	return is_users;
}

void (*leave_screen)(void);
