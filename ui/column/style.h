/* How a report is worded and drawn, whichever browser draws it. */
#ifndef UI_COLUMN_STYLE_H
#define UI_COLUMN_STYLE_H

#include "util/base/number.h"

struct style;
struct unit;

/* A kind of table: its columns, its words and its formats. */
struct preset {
	/* With these set, all figures of a side stay together, and the user's columns come last. */
	const char *leading_column; /* before all others */
	const char *result; /* orders the rows; with a leading column, it is the usual one too */

	const char *absent, *undefined; /* in a cell that has no value */
	/* Pairs of a usual title and its replacement, up to a NULL. */
	const char *const (*titles)[2];
	/* NULL scales each number to a unit that is easy to read. */
	void (*format_number)(struct strbuf *out, struct unit unit, number value, bool sign,
			      const struct style *style);

	/* Adds a text that strcmp() orders as the names are to be ordered. */
	void (*add_sort_key)(struct strbuf *out, const char *name);

	bool titles_name_sides; /* by their labels, where the user gave some */
	bool marks_origin;	/* of a symbol, as user or kernel code */
	bool underlines_titles;
};

/* A zeroed style is the one for people. */
struct style {
	const struct preset *preset; /* NULL for readable_preset */
	bool separated;		     /* for a program to read, as with perf diff -t */
	/* Use only the words that programs already know, since a program may read the report. */
	bool released_words;
	bool ascii;
};

extern const struct preset readable_preset;

static inline const struct preset *style_preset(const struct style *style)
{
	return style->preset ? style->preset : &readable_preset;
}

/* The style's own word for a column's title. */
const char *style_title(const struct style *style, const char *title);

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
