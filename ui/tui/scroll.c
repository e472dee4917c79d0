#include "ui/tui/scroll.h"

#include "ui/tui/key.h"
#include "util/base/compiler.h"

#define WHEEL_STEP 3

static long distance(long count, int rows, int key)
{
	switch (key) {
	case K_UP:
	case 'k':
		return -1;
	case K_DOWN:
	case 'j':
		return 1;
	case K_WHEEL_UP:
		return -WHEEL_STEP;
	case K_WHEEL_DOWN:
		return WHEEL_STEP;
	case K_PAGE_UP:
	case 'b':
		return -rows;
	case K_PAGE_DOWN:
	case ' ':
		return rows;
	case K_HOME:
	case 'g':
		return -count;
	case K_END:
	case 'G':
		return count;
	default:
		return 0;
	}
}

size_t moved_by_key(size_t position, size_t count, int rows, int key)
{
	long target = (long)position + distance((long)count, rows, key);

	return (size_t)MAX(MIN(target, (long)count - 1), 0);
}

size_t scrolled_by_key(size_t first, size_t count, int rows, int key)
{
	size_t shown = (size_t)MAX(rows, 1);

	return moved_by_key(first, MAX(count, shown) - shown + 1, rows, key);
}

size_t scrolled_to(size_t first, size_t cursor, size_t count, int rows)
{
	size_t shown = (size_t)MAX(rows, 1);

	first = MIN(first, MAX(count, shown) - shown);
	if (cursor >= first + shown)
		return cursor - shown + 1;
	return MIN(first, cursor);
}
