#include "ui/view/layout.h"

#include "ui/column/column.h"
#include "ui/view/shorten.h"

#include <limits.h>

enum {
	COMFORTABLE_NAME = 32, /* has room for a scope and for the marks of what was left out */
	COMFORTABLE_TEXT = 80,
	SHORTEST_NAME = 8,
};

/* One thing that a table can give up. */
struct concession {
	enum {
		SHORT_TITLE,
		MOVE_SLOT,
		MOVE_GROUP,
		OWN_NAME,
		CUT_KEYS,
	} kind;
	struct slot *slot;
	enum place place;
};

struct layout {
	struct slot *slots, *end;
	int width;
	enum fitting fitting;
	bool own_name, cut_keys;
	ARRAY(struct concession) made;
};

#define for_each_slot(slot, layout) \
	for (struct slot *slot = (layout)->slots; slot < (layout)->end; slot++)

static int with_title(const struct slot *slot, int cells)
{
	return MAX(MIN(cells, slot->widest),
		   slot->has_short_title ? slot->short_title : slot->title);
}

/* With a wide terminal, names deserve more before extra columns do. */
static int comfortable_width(const struct layout *layout, const struct slot *slot)
{
	int name = MAX(COMFORTABLE_NAME, layout->width / 3);

	if (slot->kind == SLOT_NAME)
		return with_title(slot, slot->margin + (slot->is_text ? COMFORTABLE_TEXT : name));
	return with_title(slot, slot->kind == SLOT_KEY ? MIN(slot->compact, name / 2) : INT_MAX);
}

static int needed_width(const struct layout *layout, const struct slot *slot)
{
	if (slot->kind == SLOT_NAME && layout->own_name)
		return with_title(slot, slot->margin + READABLE_OWN_NAME);
	if (slot->kind == SLOT_KEY && layout->cut_keys)
		return with_title(slot, SHORTEST_NAME);
	return comfortable_width(layout, slot);
}

static int used_width(const struct layout *layout)
{
	int total = 0;

	for_each_slot(slot, layout)
		total += slot->place == PLACE_ROW ? COLUMN_GAP + slot->width : 0;
	return total;
}

/* Gives each slot what it needs. */
static bool fits(struct layout *layout)
{
	for_each_slot(slot, layout)
		slot->width = needed_width(layout, slot);
	return used_width(layout) <= layout->width;
}

static void apply(struct layout *layout, struct concession concession, bool made)
{
	struct slot *own = concession.slot;

	switch (concession.kind) {
	case SHORT_TITLE:
		own->has_short_title = made;
		break;
	case MOVE_SLOT:
	case MOVE_GROUP:
		for_each_slot(slot, layout)
			if (slot->place == (made ? PLACE_ROW : concession.place) &&
			    (slot == own ||
			     (concession.kind == MOVE_GROUP && slot->group == own->group &&
			      slot->pinned == own->pinned)))
				slot->place = made ? concession.place : PLACE_ROW;
		break;
	case OWN_NAME:
		layout->own_name = made;
		break;
	case CUT_KEYS:
		layout->cut_keys = made;
		break;
	}
}

/* Makes a concession, if the table is still too wide and `fitting` has what it takes. */
static bool concede(struct layout *layout, enum fitting takes, struct concession concession)
{
	if (!(layout->fitting & takes) || fits(layout))
		return false;
	apply(layout, concession, true);
	array_push(&layout->made, concession);
	return true;
}

/* The figure in the row to give up first: of equals, the rightmost. NULL if there is none. */
static struct slot *least_important(const struct layout *layout, bool pinned)
{
	struct slot *least = NULL;

	for_each_slot(slot, layout)
		if (slot->kind <= SLOT_FORMULA && slot->place == PLACE_ROW &&
		    slot->pinned == pinned &&
		    (!least || pinned || slot->priority <= least->priority))
			least = slot;
	return least;
}

static bool leaves_a_figure(const struct layout *layout, const struct slot *victim)
{
	for_each_slot(slot, layout)
		if (slot->kind == SLOT_FIGURE && slot->place == PLACE_ROW && slot != victim &&
		    (slot->group != victim->group || victim->pinned))
			return true;
	return false;
}

static void drop_groups(struct layout *layout, int most_priority)
{
	struct slot *victim;

	while ((victim = least_important(layout, false)) && victim->priority <= most_priority &&
	       leaves_a_figure(layout, victim) &&
	       concede(layout, FIT_DROP, (struct concession){ MOVE_GROUP, victim, PLACE_NONE }))
		;
}

/* From the right, all but the first. */
static void move_last_figures(struct layout *layout)
{
	bool scrolls = layout->fitting & FIT_SCROLL;
	struct slot *first = layout->slots;

	while (first < layout->end && (first->kind != SLOT_FIGURE || first->place != PLACE_ROW))
		first++;
	for (struct slot *slot = layout->end; first < layout->end && --slot > first;)
		if (slot->kind == SLOT_FIGURE && slot->place == PLACE_ROW)
			concede(layout, FIT_SCROLL | FIT_REARRANGE,
				(struct concession){ MOVE_SLOT, slot,
						     scrolls ? PLACE_NONE : PLACE_BELOW });
}

static void move_below(struct layout *layout, enum slot_kind kind, enum fitting takes)
{
	for_each_slot(slot, layout)
		if (slot->kind == kind && slot->place == PLACE_ROW)
			concede(layout, takes,
				(struct concession){ kind == SLOT_FORMULA ? MOVE_GROUP : MOVE_SLOT,
						     slot, PLACE_BELOW });
}

static void make_concessions(struct layout *layout)
{
	for_each_slot(slot, layout)
		if (slot->short_title < slot->title)
			concede(layout, FIT_SHORTEN, (struct concession){ SHORT_TITLE, slot });
	for_each_slot(slot, layout)
		if (slot->is_constant && slot->place == PLACE_ROW && leaves_a_figure(layout, slot))
			concede(layout, FIT_REARRANGE,
				(struct concession){ MOVE_SLOT, slot, PLACE_HEADER });
	drop_groups(layout, PRIORITY_MEDIUM);
	move_below(layout, SLOT_FORMULA, FIT_REARRANGE);
	concede(layout, FIT_SHORTEN | FIT_DROP, (struct concession){ OWN_NAME });
	concede(layout, FIT_SHORTEN | FIT_DROP, (struct concession){ CUT_KEYS });
	drop_groups(layout, PRIORITY_HIGH);
	for_each_slot(slot, layout)
		if (slot->is_locator && slot->place == PLACE_ROW)
			concede(layout, FIT_REARRANGE,
				(struct concession){ MOVE_SLOT, slot, PLACE_BELOW });
	drop_groups(layout, INT_MAX);
	move_below(layout, SLOT_KEY, FIT_REARRANGE);
	move_last_figures(layout);
}

static bool cuts_text(const struct layout *layout)
{
	for_each_slot(slot, layout)
		if (slot->is_text)
			return layout->own_name;
	return false;
}

/* A later concession may have left room for what an earlier one gave up. Cut text needs it more. */
static void take_back(struct layout *layout)
{
	for (size_t i = layout->made.nr; i--;) {
		apply(layout, layout->made.at[i], false);
		if (!fits(layout))
			apply(layout, layout->made.at[i], true);
		if (layout->made.at[i].kind == OWN_NAME && cuts_text(layout))
			break;
	}
}

/* Only now does the name lose letters. If that is not enough, it gets a line to itself. */
static void cut_name(struct layout *layout, struct slot *name)
{
	int least = with_title(name, name->margin / 2 + SHORTEST_NAME);
	int room = layout->width - (used_width(layout) - name->width);

	if (room < least && (layout->fitting & (FIT_REARRANGE | FIT_SCROLL))) {
		for_each_slot(slot, layout)
			if (slot != name && slot->place == PLACE_ROW)
				slot->place =
					layout->fitting & FIT_SCROLL ? PLACE_NONE : PLACE_BELOW;
		room = MAX(layout->width - COLUMN_GAP, least);
	}
	/* A row that will wrap in any case may as well be readable. */
	if (room >= least)
		name->width = MIN(name->width, room);
}

/* One cell at a time and in turn, so that a short key becomes whole while a long name grows. */
static void widen(struct layout *layout, enum slot_kind kind, bool to_whole)
{
	int spare = layout->width - used_width(layout);

	for (int before = INT_MAX; spare < before;) {
		before = spare;
		for_each_slot(slot, layout) {
			int most = to_whole ? with_title(slot, INT_MAX)
					    : comfortable_width(layout, slot);

			if (spare > 0 && slot->place == PLACE_ROW && slot->width < most &&
			    (to_whole || slot->kind == kind)) {
				slot->width++;
				spare--;
			}
		}
	}
}

int layout_fit(struct slot *slots, size_t nr_slots, int width, enum fitting fitting)
{
	struct layout layout = { slots, slots + nr_slots, width, width ? fitting : 0 };

	/* The same value on every line says less than it does once. */
	for_each_slot(slot, &layout) {
		bool moves = slot->kind == SLOT_KEY && slot->is_constant;

		slot->place = moves && (layout.fitting & FIT_REARRANGE) ? PLACE_HEADER : PLACE_ROW;
		slot->has_short_title = false;
	}
	make_concessions(&layout);
	take_back(&layout);
	array_release(&layout.made);

	bool too_wide = !fits(&layout);

	for_each_slot(slot, &layout) {
		if (!(layout.fitting & FIT_SHORTEN))
			slot->width = with_title(slot, INT_MAX);
		else if (too_wide && slot->kind == SLOT_NAME)
			cut_name(&layout, slot);
	}
	widen(&layout, SLOT_KEY, false);
	widen(&layout, SLOT_NAME, false);
	widen(&layout, SLOT_NAME, true);
	return used_width(&layout);
}
