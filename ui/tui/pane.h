/*
 * A pane shows the current step in some rows of the screen, and this is all that the browser knows
 * of it. To add one, define a pane_type in a file under pane/ and name it in pane/list.c.
 *
 * Of the open panes, the one that was opened last is in front and fills the screen. A pane that
 * has a `measure` function is docked instead: it lies below that one, and is never in front.
 */
#ifndef UI_TUI_PANE_H
#define UI_TUI_PANE_H

#include "ui/tui/canvas.h"
#include "ui/tui/key.h"
#include "util/expr/regex.h"

struct browser;

/* When a binding applies. If two bindings have the same key, the one with the later reach wins. */
enum reach {
	ANYWHERE, /* even while its pane is closed, as for the key that opens it */
	IN_FRONT,
	UNDER_MOUSE,
};

/* What some keys, or the mouse, do. A table of bindings ends with a zeroed one. */
struct binding {
	int keys[4];
	const char *label;
	enum reach reach;
	void (*act)(struct browser *browser); /* finds the key in browser->press */
	const char *help;
	const char *hint;				  /* for the last line, or NULL */
	bool (*is_useful)(const struct browser *browser); /* NULL if always useful */
};

/* The sections of the help, in order. The hints follow the same order. */
enum key_topic {
	KEYS_GENERAL,
	KEYS_MOVE,
	KEYS_DRILL,
	KEYS_SEARCH,
	KEYS_QUESTION,
	KEYS_OWN, /* a section for each pane, under its title */
	NR_KEY_TOPICS,
};

/* A pane in front is a list of items, such as lines or frames, of which one is selected. */
struct pane_cursor {
	size_t *at; /* a search moves it */
	size_t nr_items;
	const struct row *row; /* that the selected item shows; or NULL */
	enum scope scope;      /* of the figures that it shows */
};

struct pane_type {
	const char *title; /* in the help, if it has KEYS_OWN */
	const struct binding *keys[NR_KEY_TOPICS];
	size_t state_size;
	bool starts_open;

	void (*draw)(struct browser *browser, struct canvas *canvas);

	/* How many rows a docked pane could fill. It is asked before each drawing. */
	int (*measure)(struct browser *browser);

	/*
	 * A pane that can be in front must have these four. The pane's own hints come before those
	 * of its bindings. The status and the hints are phrases separated by two spaces, and a
	 * narrow screen drops the last phrases.
	 */
	void (*status)(const struct browser *browser, struct strbuf *unescaped);
	void (*hints)(const struct browser *browser, struct strbuf *out);
	struct pane_cursor (*cursor)(const struct browser *browser);
	bool (*matches)(const struct browser *browser, size_t item, struct regex *pattern);

	/* The rest may be NULL, and are called only while it is open. */
	void (*reveal)(struct browser *browser, struct regex *pattern); /* unfolds hidden matches */
	void (*refresh)(struct browser *browser); /* follows a change of the table or its options */
	void (*close)(void *state);		  /* releases what the state holds */
};

/* A browser has one of each type. */
struct pane {
	const struct pane_type *type;
	void *state;   /* starts zeroed, and lasts as long as the browser */
	size_t opened; /* 0 while it is closed; higher for a later one */
	int y, rows;   /* where it was last drawn; no rows if it was out of sight */
};

#endif
