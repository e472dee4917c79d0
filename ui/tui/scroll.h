/* Moving through a list of `count` items, of which `rows` are in sight. */
#ifndef UI_TUI_SCROLL_H
#define UI_TUI_SCROLL_H

#include <stddef.h>

/* Where an arrow, a page key, the wheel or one of less's letters leads. Other keys stay put. */
size_t moved_by_key(size_t position, size_t count, int rows, int key);

/* The first item to show after such a key, in a list that has no cursor. */
size_t scrolled_by_key(size_t first, size_t count, int rows, int key);

/* The first item to show, as near to `first` as keeps `cursor` in sight and the rows full. */
size_t scrolled_to(size_t first, size_t cursor, size_t count, int rows);

#endif
