#include "ui/view/layout.h"

#include "util/base/compiler.h"

#include <limits.h>

enum {
	READABLE_NAME = 20, /* a column goes before a name gets shorter than this */
	SHORTEST_NAME = 8,
};

/* Sets each width for a limit on names, and returns their sum. */
static int apply_limit(struct slot *slots, size_t nr_slots, int name_limit)
{
	int total = 0;

	for (struct slot *slot = slots; slot < slots + nr_slots; slot++) {
		int limit = slot->is_minor ? MAX(name_limit / 2, SHORTEST_NAME) : name_limit;

		slot->width = slot->is_name ? MIN(slot->natural, limit) : slot->natural;
		if (!slot->dropped)
			total += COLUMN_GAP + slot->width;
	}
	return total;
}

static void set_dropped(struct slot *slots, size_t nr_slots, const void *group, bool dropped)
{
	for (struct slot *slot = slots; slot < slots + nr_slots; slot++)
		if (slot->group == group && !slot->pinned)
			slot->dropped = dropped;
}

/* Of equals, the rightmost. NULL if all that are left are pinned. */
static const struct slot *least_important(const struct slot *slots, size_t nr_slots)
{
	const struct slot *least = NULL;

	for (const struct slot *slot = slots; slot < slots + nr_slots; slot++)
		if (!slot->pinned && !slot->dropped &&
		    (!least || slot->priority <= least->priority))
			least = slot;
	return least;
}

static void drop_until_readable(struct slot *slots, size_t nr_slots, int width)
{
	const struct slot *victim = least_important(slots, nr_slots);

	if (!victim || apply_limit(slots, nr_slots, READABLE_NAME) <= width)
		return;
	set_dropped(slots, nr_slots, victim->group, true);
	drop_until_readable(slots, nr_slots, width);

	/* A wider group that went later may have left room for this one. */
	set_dropped(slots, nr_slots, victim->group, false);
	if (apply_limit(slots, nr_slots, READABLE_NAME) > width)
		set_dropped(slots, nr_slots, victim->group, true);
}

int layout_fit(struct slot *slots, size_t nr_slots, int width, enum fitting fitting)
{
	bool may_drop = fitting & FIT_DROP;

	for (size_t i = 0; i < nr_slots; i++)
		slots[i].dropped = false;
	if (width && may_drop)
		drop_until_readable(slots, nr_slots, width);
	if (!width || !(fitting & FIT_SHORTEN))
		return apply_limit(slots, nr_slots, INT_MAX);

	/* One limit for all names trims the longest first. Find the greatest that fits. */
	int low = may_drop ? SHORTEST_NAME : MAX(width / 5, SHORTEST_NAME);
	int high = width < INT_MAX / 2 ? 2 * width : INT_MAX;

	if (apply_limit(slots, nr_slots, low) > width && may_drop)
		return apply_limit(slots, nr_slots, READABLE_NAME); /* it will wrap in any case */
	/* A browser that scrolls keeps extras out of sight rather than make names unreadable. */
	bool scrolls =
		!may_drop && apply_limit(slots, nr_slots, MAX(width / 3, READABLE_NAME)) > width;

	for (size_t i = 0; i < nr_slots && scrolls; i++)
		slots[i].dropped = slots[i].is_extra;
	while (low < high) {
		int middle = high - (high - low) / 2;

		if (apply_limit(slots, nr_slots, middle) <= width)
			low = middle;
		else
			high = middle - 1;
	}
	for (size_t i = 0; i < nr_slots && scrolls; i++)
		slots[i].dropped = false;
	return apply_limit(slots, nr_slots, low);
}
