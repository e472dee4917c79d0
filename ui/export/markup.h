/* What HTML and SVG have in common. */
#ifndef UI_EXPORT_MARKUP_H
#define UI_EXPORT_MARKUP_H

#include "ui/report/flame.h"
#include "util/base/strbuf.h"

#include <stdio.h>

/* Escapes one name or figure, which must already be safe for a terminal. */
void markup_alone(FILE *out, struct span text);

/* The same for a phrase, which keeps its order even if a name in it is written right to left. */
void markup_text(FILE *out, struct span text);

/* The same for any text from an input. */
void markup_raw(FILE *out, const char *raw);

/* The class in palette.css for a frame, such as "worse3". */
const char *markup_frame_class(const struct flame_frame *frame);

/* The class for a tone, or "". */
const char *markup_tone_class(enum tone tone);

/* Adds a sentence on the rows that are not shown, unless there are none. */
void markup_left_out(struct strbuf *out, size_t nr_rows);

/* Defines `symbol` as the text of a file under ui/export/. */
#define EMBED(symbol, file)                                                 \
	__asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n" \
		".incbin \"ui/export/" file "\"\n.byte 0\n.popsection")

/* The colours of both formats. */
extern const char palette_css[];

#endif
