/* The flame graph on the screen, with its root at the top. */
#ifndef UI_TUI_FLAME_PANE_H
#define UI_TUI_FLAME_PANE_H

#include "ui/tui/canvas.h"

struct browser;
struct regions;

/* A zeroed pane is closed. */
struct flame_pane {
	bool open;
	struct flame_options options;
	struct flame graph;
	row_list roots; /* the total, then each frame that was zoomed into */
	size_t selected;
	int scale;   /* the graph is 2^scale screens wide */
	double left; /* where the screen starts, as a frame's x */
	size_t first_depth;
};

/* Follows a change of the current step's table or sides, if the pane is open. */
void flame_pane_refresh(struct browser *browser);

void flame_pane_draw(struct browser *browser, const struct regions *regions, struct canvas *canvas);

static inline const struct flame_frame *flame_pane_frame(const struct flame_pane *pane)
{
	return &pane->graph.frames.at[pane->selected];
}

void flame_pane_release(struct flame_pane *pane);

#endif
