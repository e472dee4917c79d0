/* The lines above a table: what the sides are, and how their totals compare. */
#ifndef UI_COLUMN_HEADLINE_H
#define UI_COLUMN_HEADLINE_H

#include "ui/column/view.h"

/* The text is safe for a terminal. */
struct headline {
	char *topic;
	char *text;
	enum tone tone;
};

typedef ARRAY(struct headline) headline_list;

/* Adds a line for each side of the view, and those that hold for all tables. */
void headline_sides(const struct view *view, headline_list *out);

/* Adds a line for each thing that is known of a side. */
void headline_facts(const struct side *side, headline_list *out);

/* Adds the totals of the view's metric, and of those that go with it. */
void headline_totals(const struct view *view, headline_list *out);

/* The width that lines up the texts of all lines. */
int headline_topic_width(const headline_list *lines);

void headline_list_release(headline_list *lines);

#endif
