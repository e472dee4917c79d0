/* One function's source lines or instructions in both builds, merged as a diff shows them. */
#ifndef UTIL_CAUSE_ANNOTATION_SHEET_H
#define UTIL_CAUSE_ANNOTATION_SHEET_H

#include "util/cause/annotation/subject.h"

struct sheet_line {
	const char *positions[2]; /* a line number or an offset, or "" where the side lacks it */
	const char *edit;	  /* "added", "removed", "changed", "replaced" or "" */
	const char *text;
};

/* Zeroed, it is empty. */
struct sheet {
	ARRAY(struct sheet_line) lines;
	bool of_source;
	const char *missing; /* if not, the path of a source file that is missing; or NULL */

	/* A side's items are its source lines from the function's first, or its instructions. */
	ARRAY(uint32_t) line_of_item[2];
	struct dict instructions[2]; /* their spots, by item */
	struct arena strings;
};

/* It has no lines if there is neither source nor code that can be read. */
void sheet_make(struct sheet *sheet, struct subject *subject);

/* The line of a spot in the function; `lines.nr` if it has none; NO_ID for a spot in other code. */
uint32_t sheet_line_at(const struct sheet *sheet, struct subject *subject, int side,
		       struct spot spot);

void sheet_release(struct sheet *sheet);

#endif
