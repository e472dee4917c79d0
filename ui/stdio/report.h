/* The stdio browser: prints views as text. */
#ifndef UI_STDIO_REPORT_H
#define UI_STDIO_REPORT_H

#include "ui/view/layout.h"
#include "ui/view/view.h"

#include <stdio.h>

struct stdio_options {
	int width; /* 0 never shortens or drops anything */
	enum fitting fitting;
	bool colour;
	bool quiet;	       /* leave out the lines that start with '#' */
	const char *separator; /* if set, joins cells with no padding, quoting them as CSV does */
};

/* Prints the sides, then each table. It stops early if `out` fails; the caller checks ferror(). */
void stdio_report(FILE *out, struct table *const *tables, size_t nr_tables,
		  const struct view_options *view_options, const struct stdio_options *options);

/* Prints the answer and its causes, in place of any table. */
void stdio_causes(FILE *out, const struct causes *causes, const struct view_options *view_options,
		  const struct stdio_options *options);

#endif
