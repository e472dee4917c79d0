/* Where the report goes, and in which formats. */
#ifndef TOOLS_DFT_DIFF_OUTPUTS_H
#define TOOLS_DFT_DIFF_OUTPUTS_H

#include "tools/dft-diff/session.h"
#include "ui/view/options.h"

bool outputs_include(const struct arguments *args, enum output_format format);

/* What readers must keep for these formats, whatever the columns. */
enum needs outputs_needs(const struct arguments *args);

/* Each file must have a format. */
int outputs_check_formats(const struct arguments *args, struct error *err);

/* The same, and none may be one of the session's inputs. */
int outputs_check(const struct session *session, struct error *err);

/* Writes each file or, if there is none, standard output. */
int outputs_write(const struct arguments *args, const struct comparison *comparison,
		  const struct view_options *options, struct error *err);

bool wants_colour(const struct arguments *args);

#endif
