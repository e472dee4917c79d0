/* Prints pairing's ledger: what was paired with what, and by which rule. */
#ifndef UI_STDIO_PAIRS_H
#define UI_STDIO_PAIRS_H

#include "ui/stdio/report.h"
#include "util/compare/comparison.h"

/* Only the options `width` and `quiet` apply. The caller checks ferror(). */
void stdio_pairs(FILE *out, const struct comparison *comparison,
		 const struct stdio_options *options);

#endif
