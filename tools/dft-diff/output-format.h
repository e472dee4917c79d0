/* Which formats the command line asks for, and what each of them needs. */
#ifndef TOOLS_DFT_DIFF_OUTPUT_FORMAT_H
#define TOOLS_DFT_DIFF_OUTPUT_FORMAT_H

#include "tools/dft-diff/arguments.h"
#include "ui/export/export.h"

#define STANDARD_OUTPUT "-"

struct format {
	const char *extensions;
	export_fn *write; /* NULL for the stdio browser */
	enum needs needs;
	bool is_data; /* for programs, which want every side */
};

/* By enum output_format. */
extern const struct format output_formats[];

/* FORMAT_UNSET if neither the path nor the flags name one. */
enum output_format format_of(const struct arguments *args, const char *path);

bool outputs_include(const struct arguments *args, enum output_format format);

/* What readers must keep for these formats, whatever the columns. */
enum needs outputs_needs(const struct arguments *args);

/* Each file must have a format, and one that can show what is asked for. */
int outputs_check_formats(const struct arguments *args, struct error *err);

#endif
