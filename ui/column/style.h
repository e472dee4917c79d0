/* How a report is worded and drawn, whichever browser draws it. */
#ifndef UI_COLUMN_STYLE_H
#define UI_COLUMN_STYLE_H

#include <stdbool.h>

struct style {
	bool perf;	/* perf diff's headers and number formats: base units, no scaling */
	bool separated; /* for a program to read, as with perf diff -t */
	bool ascii;
};

/* What a piece of text means. A browser may add colour for it, but the text says it too. */
enum tone {
	TONE_PLAIN,
	TONE_WORSE,
	TONE_BETTER,
	TONE_DIM,
	NR_TONES,
};

static inline const char *glyph(const struct style *style, const char *unicode, const char *ascii)
{
	return style->ascii ? ascii : unicode;
}

/* Marks where text was cut, in one cell. */
static inline const char *ellipsis(const struct style *style)
{
	return glyph(style, "…", "~");
}

#endif
