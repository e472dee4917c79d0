#include "ui/tui/pane/table-fold.h"

#include "ui/report/about.h"
#include "ui/view/adjust.h"
#include "ui/view/unfold.h"

/* The first unfolding makes the view a tree, which has more columns. */
static void show_folds(struct step *step)
{
	if (step->options.relation == view_relation(&step->view)) {
		step_refold(step);
		return;
	}
	step->options.relation = view_relation(&step->view);
	step_rebuild(step);
}

/* The selected line, if it has rows below it. Otherwise says why not. */
static const struct line *foldable_line(struct browser *browser)
{
	const struct view *view = browser_view(browser);
	const struct line *line = step_line(browser_step(browser));

	if (line && view_can_unfold(view, line->row))
		return line;
	if (!view->table->nested && !about_has_callers(view))
		browser_explain_no_stacks(browser);
	else if (view_has_branches(view))
		browser_say(browser, "This row has no %s", relation_name(view_relation(view)));
	else
		browser_say(browser, "This metric has no call stacks; r goes to the one that has");
	return NULL;
}

void fold_toggle(struct browser *browser)
{
	const struct line *line = foldable_line(browser);

	if (!line)
		return;
	fold_set(&browser_step(browser)->folds, line->row,
		 line->unfolded ? FOLD_CLOSED : FOLD_OPEN);
	show_folds(browser_step(browser));
}

static void open_below(struct browser *browser, struct row *row)
{
	struct step *step = browser_step(browser);

	if (!unfold_below(&step->folds, &step->view, row))
		browser_say(browser, "Stopped after %d rows", MOST_UNFOLDED);
	show_folds(step);
}

void fold_open_below(struct browser *browser)
{
	const struct line *line = foldable_line(browser);

	if (line && line->unfolded)
		fold_toggle(browser);
	else if (line)
		open_below(browser, line->row);
}

void fold_open_all(struct browser *browser)
{
	if (view_has_branches(browser_view(browser)) || browser_use_stacks(browser))
		open_below(browser, NULL);
}

void fold_close(struct browser *browser)
{
	struct step *step = browser_step(browser);
	const struct line *line = step_line(step);

	if (line && !line->unfolded)
		line = view_parent(&step->view, line);
	if (!line)
		return;
	fold_set(&step->folds, line->row, FOLD_CLOSED);
	step_refold(step);
}

void fold_close_all(struct browser *browser)
{
	struct step *step = browser_step(browser);

	adjust_fold_all(&step->options, &step->folds);
	step_rebuild(step);
}

void fold_switch_relation(struct browser *browser)
{
	struct step *step = browser_step(browser);

	if (!browser_use_stacks(browser))
		return;
	adjust_toggle_relation(&step->options, &step->view, &step->folds);
	step_rebuild(step);
	fold_toggle(browser);
}

void fold_reveal(struct browser *browser, struct regex *pattern)
{
	struct step *step = browser_step(browser);

	if (unfold_to_matches(&step->folds, &step->view, pattern))
		show_folds(step);
}
