/* Incremental search, in the table or the flame graph, and the filter that shares its prompt. */
#ifndef UI_TUI_SEARCH_H
#define UI_TUI_SEARCH_H

#include "ui/tui/canvas.h"
#include "util/expr/regex.h"

/* A zeroed search is off. */
struct search {
	struct regex *pattern; /* or NULL */
	bool fuzzy, match_case;
	bool filters;	       /* the prompt is for a filter */
	size_t origin;	       /* the selection when the prompt opened */
	struct regex *earlier; /* what cancelling the prompt brings back */
};

/* If `name` matches, marks the part of `shown`, its form on the screen, that does; or all of it. */
void search_highlight(const struct search *search, const char *name, struct span shown,
		      struct canvas *canvas, int y, int x);

void search_clear(struct search *search);

#endif
