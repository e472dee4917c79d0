/* A screen as a list of strokes, so that drawing needs no terminal. Later strokes cover earlier. */
#ifndef UI_TUI_CANVAS_H
#define UI_TUI_CANVAS_H

#include "ui/report/flame.h"
#include "ui/report/headline-list.h"

enum look {
	/* The first NR_TONES are the tones. */
	LOOK_TITLE = NR_TONES,
	LOOK_SORTED,
	LOOK_SELECTED,
	LOOK_MATCH,
	LOOK_FLAME_SAME,
	LOOK_FLAME_MIXED,
	LOOK_FLAME_MIXED_HOT,
	LOOK_FLAME_WORSE, /* and hotter ones after it */
	LOOK_FLAME_BETTER = LOOK_FLAME_WORSE + FLAME_HEATS,
	NR_LOOKS = LOOK_FLAME_BETTER + FLAME_HEATS,
};

struct stroke {
	int y, x;
	int look;
	size_t start, len; /* in the canvas's text */
};

/* A zeroed canvas is empty. */
struct canvas {
	int width, height;
	ARRAY(struct stroke) strokes;
	struct strbuf text;
};

void canvas_clear(struct canvas *canvas, int width, int height);

/* Draws as much of some escaped text as fits. Returns the x after it. */
int canvas_put(struct canvas *canvas, int y, int x, struct span text, int look);

/* Draws `text`, which is one cell wide, `width` times. */
void canvas_fill(struct canvas *canvas, int y, int x, int width, const char *text, int look);

/* Draws `count` lines from `first` on, one a row. A text that is too long loses whole words. */
void canvas_put_lines(struct canvas *canvas, int y, const headline_list *lines, size_t first,
		      int count);

void canvas_release(struct canvas *canvas);

#endif
