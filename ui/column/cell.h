/* A cell is one column's value for one row. It stays typed until a browser asks for its text. */
#ifndef UI_COLUMN_CELL_H
#define UI_COLUMN_CELL_H

#include "ui/column/unit.h"

enum cell_kind {
	CELL_ABSENT,
	CELL_UNDEFINED, /* `text` gives the reason */
	CELL_NUMBER,	/* `text`, if set, is a word that qualifies it */
	CELL_RANGE,	/* `value` within `low` and `high` */
	CELL_INTERVAL,	/* from `low` to `high`, around a `value` that is not shown */
	CELL_SUMMARY,	/* the sum `value` of parts whose mean is `low`; or what `add_words` says */
	CELL_TEXT,
	CELL_FLAG,   /* `value` is 1 or 0 */
	CELL_BAR,    /* `value` on a scale from `low` to `high`, which includes 0 */
	CELL_COURSE, /* the timeline of `row` on `side`, shown by `draw`; `value` is its peak */
};

struct footnote {
	const char *sign;
	const char *meaning;
	const char *gist; /* the same in a few words */
	bool is_released; /* programs that read a table know the sign */
};

struct cell {
	enum cell_kind kind;
	enum tone tone;
	number value; /* what it sorts by; NAN sorts last */
	number low, high;
	struct unit unit;
	bool sign;
	const char *text;
	char mark;			 /* shown in brackets before text */
	const struct footnote *footnote; /* for text; may be NULL */
	const char *instead;		 /* a word to show in place of the number or the reason */

	/*
	 * Adds the text of a CELL_SUMMARY that has its own wording. It is a callback because the
	 * text is needed for only a few rows.
	 */
	void (*add_words)(const struct cell *cell, struct strbuf *out);
	void (*draw)(const struct cell *cell, const struct style *style, struct strbuf *out);
	const struct row *row;
	size_t side;
};

/* A number, or absent if `value` is NAN. */
struct cell cell_number(number value);
struct cell cell_text(const char *text);

/* Adds the cell as text that is safe for a terminal. */
void cell_format(const struct cell *cell, const struct style *style, struct strbuf *out);

#endif
