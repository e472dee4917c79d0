/* An outline flattens a table's tree into lines: filtered, ordered, and folded. */
#ifndef UI_COLUMN_OUTLINE_H
#define UI_COLUMN_OUTLINE_H

#include "ui/column/selection.h"

#define NO_LINE UINT32_MAX

struct line {
	struct row *row;
	uint32_t parent; /* the index of its line, or NO_LINE */
	uint32_t depth;
	bool is_last; /* among its siblings */
	bool unfolded;
};

typedef ARRAY(struct line) line_list;

struct outline {
	line_list lines;
	size_t nr_left_out; /* entries beyond `top` */
};

/* Fills a zeroed outline. */
void outline_build(struct outline *outline, const struct selection *selection);

/* Does the row have anything to show for this side? */
bool outline_has_side(const struct view_options *options, const struct row *row, size_t side);

void outline_release(struct outline *outline);

#endif
