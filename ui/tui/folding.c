#include "ui/tui/folding.h"

#include "ui/tui/actions.h"
#include "ui/tui/browser.h"
#include "util/base/alloc.h"

/* A call tree unfolded everywhere can be far larger than the stacks behind it. */
#define MOST_UNFOLDED 50000

/* The first unfolding makes the view a tree, which has more columns. */
static void show_folds(struct step *step)
{
	if (step->options.relation == step_relation(step)) {
		step_refold(step);
		return;
	}
	step->options.relation = step_relation(step);
	step_rebuild(step);
}

/* The selected line, if it has rows below it. Otherwise says why not. */
static const struct line *foldable_line(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct line *line = step_line(step);

	if (line && outline_can_unfold(&step->view.outline, line->row, step_relation(step)))
		return line;
	if (step->table->calls || step->table->nested)
		browser_say(browser, "This row has no %s", relation_name(step_relation(step)));
	else
		browser_say(browser,
			    "There are no call stacks; m breaks a row down by another key");
	return NULL;
}

void fold_toggle(struct browser *browser, struct key_press press)
{
	const struct line *line = foldable_line(browser);

	(void)press;
	if (!line)
		return;
	fold_set(&browser_step(browser)->folds, line->row,
		 line->unfolded ? FOLD_CLOSED : FOLD_OPEN);
	show_folds(browser_step(browser));
}

/* Opens `rows` and all below them, level by level. Uses up `rows`. */
static void open_subtrees(struct browser *browser, row_list rows)
{
	struct step *step = browser_step(browser);
	size_t limit = rows.nr + MOST_UNFOLDED, next = 0;

	for (; next < rows.nr && rows.nr < limit; next++) {
		row_list children =
			outline_children(&step->view.outline, rows.at[next], step_relation(step));

		fold_set(&step->folds, rows.at[next], FOLD_OPEN);
		array_for_each(child, &children)
			array_push(&rows, *child);
		array_release(&children);
	}
	if (next < rows.nr)
		browser_say(browser, "Stopped after %d rows", MOST_UNFOLDED);
	array_release(&rows);
	show_folds(step);
}

void fold_open_below(struct browser *browser, struct key_press press)
{
	const struct line *line = foldable_line(browser);
	row_list rows = { 0 };

	if (line && line->unfolded) {
		fold_toggle(browser, press);
	} else if (line) {
		array_push(&rows, line->row);
		open_subtrees(browser, rows);
	}
}

void fold_open_all(struct browser *browser, struct key_press press)
{
	row_list rows = { 0 };

	(void)press;
	if (!browser_step(browser)->table->nested && !browser_use_stacks(browser))
		return;
	array_for_each(line, view_lines(&browser_step(browser)->view))
		if (!line->depth)
			array_push(&rows, line->row);
	open_subtrees(browser, rows);
}

void fold_close(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);
	const struct line *line = step_line(step);

	(void)press;
	if (line && !line->unfolded && line->depth)
		line = &view_lines(&step->view)->at[line->parent];
	if (!line || !line->unfolded)
		return;
	fold_set(&step->folds, line->row, FOLD_CLOSED);
	step_refold(step);
}

static void forget_folds(struct step *step)
{
	array_release(&step->folds);
	step->options.depth = 0;
}

void fold_close_all(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);

	(void)press;
	forget_folds(step);
	if (step->options.relation == RELATION_CALLERS)
		step->options.relation = RELATION_MEMBERS;
	step_rebuild(step);
}

void fold_switch_relation(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);

	if (!browser_use_stacks(browser))
		return;
	forget_folds(step);
	step->options.relation =
		step_relation(step) == RELATION_CALLERS ? RELATION_CALLEES : RELATION_CALLERS;
	/* The self cost of a function is in none of its callees. */
	if (step->options.relation == RELATION_CALLEES)
		step->options.scope = SCOPE_INCLUSIVE;
	step_rebuild(step);
	fold_toggle(browser, press);
}

struct visit {
	struct row *row;
	size_t from; /* the visit to the row above it */
};

/* Searches breadth first, and takes what it looks at out of `budget`. */
static bool reveal_below(struct step *step, struct row *entry, struct regex *pattern,
			 const bool *in_sight, size_t *budget)
{
	ARRAY(struct visit) visits = { 0 };
	size_t found = 0;

	array_push(&visits, (struct visit){ .row = entry });
	for (size_t next = 0; next < visits.nr && !found && *budget; next++, --*budget) {
		row_list children = outline_children(&step->view.outline, visits.at[next].row,
						     step_relation(step));

		array_for_each(child, &children) {
			if (!found && !in_sight[(*child)->key_id] &&
			    outline_key_matches(&step->options, *child, pattern))
				found = visits.nr;
			array_push(&visits, (struct visit){ *child, next });
		}
		array_release(&children);
	}
	for (size_t at = found; at;) {
		at = visits.at[at].from;
		fold_set(&step->folds, visits.at[at].row, FOLD_OPEN);
	}
	array_release(&visits);
	return found;
}

void fold_reveal(struct step *step, struct regex *pattern)
{
	bool *in_sight = must_calloc(step->table->keys->keys.nr, sizeof(*in_sight));
	size_t budget = step->table->calls || step->table->nested ? MOST_UNFOLDED : 0;
	bool any = false;

	array_for_each(line, view_lines(&step->view))
		in_sight[line->row->key_id] = true;
	array_for_each(line, view_lines(&step->view))
		if (!line->depth && budget)
			any |= reveal_below(step, line->row, pattern, in_sight, &budget);
	if (any)
		show_folds(step);
	free(in_sight);
}
