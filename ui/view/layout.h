/* Fits columns of known content to a width. The view measures and draws them. */
#ifndef UI_VIEW_LAYOUT_H
#define UI_VIEW_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>

/* Cells before each column, the first included. */
#define COLUMN_GAP 2

/* What may be done to fit a table. */
enum fitting {
	FIT_SHORTEN = 1,   /* names and titles may be shortened */
	FIT_DROP = 2,	   /* columns that are not pinned may be left out */
	FIT_REARRANGE = 4, /* columns may move to the header, or below their rows */
	FIT_SCROLL = 8,	   /* any column but a name may be left out, since it can be scrolled to */
	FIT_FOR_PEOPLE = FIT_SHORTEN | FIT_DROP | FIT_REARRANGE,
};

enum slot_kind {
	SLOT_FIGURE,
	SLOT_FORMULA,
	SLOT_KEY,  /* a part of the key, which may be shortened */
	SLOT_NAME, /* the part of the key that matters most */
};

enum place {
	PLACE_ROW,
	PLACE_BELOW, /* on further lines under each row */
	PLACE_HEADER,
	PLACE_NONE,
};

struct slot {
	const struct column *column;
	enum slot_kind kind;
	bool pinned;
	bool is_locator;  /* a key that only says where a name is, such as its object */
	bool is_text;	  /* a name that is a line of source, which has no part to spare */
	bool is_constant; /* it has one value in every row */
	int priority;
	const void *group; /* slots of one group are dropped together */

	/* Widths. Only a key or a name is ever narrower than its widest cell. */
	int title, short_title;
	int widest;
	int compact; /* a key's widest cell without its decoration */
	int margin;  /* the part of a name's width that marks and branches take */

	/* The result. */
	enum place place;
	int width;
	bool has_short_title;
};

/*
 * Shortens, moves and drops as little as it can, in the order that
 * Documentation/reference/report.md gives. A `width` of 0 is unlimited. Returns the width used,
 * which exceeds `width` only if `fitting` does not allow enough changes.
 */
int layout_fit(struct slot *slots, size_t nr_slots, int width, enum fitting fitting);

#endif
