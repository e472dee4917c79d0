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
	const char *missing; /* without source, the path of a missing source file; or NULL */

	/*
	 * For each side, the sheet's line for each item. An item is an instruction, or a source
	 * line counted from the start of the function.
	 */
	ARRAY(uint32_t) line_of_item[2];
	struct dict instructions[2]; /* their spots, by item */
	struct arena strings;
};

/* The sheet gets no lines if neither the source nor the machine code can be read. */
void sheet_make(struct sheet *sheet, struct subject *subject);

/*
 * The sheet's line for a spot. Gives `lines.nr` if the spot is in the function but has no line, and
 * NO_ID if the spot is in other code.
 */
uint32_t sheet_line_at(const struct sheet *sheet, struct subject *subject, int side,
		       struct spot spot);

void sheet_release(struct sheet *sheet);

#endif
