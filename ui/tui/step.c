#include "ui/tui/step.h"

#include "util/base/alloc.h"
#include "util/engine/answer.h"

static void build(struct step *step)
{
	view_init(&step->view, step->table, &step->options, &step->folds);
	headline_sides(&step->view, &step->header);
	headline_totals(&step->view, true, &step->header);
	step->laid_out_for = 0;
}

struct step *step_new(struct table *table, struct view_options options)
{
	struct step *step = must_calloc(1, sizeof(*step));

	*step = (struct step){ .comparison = table->comparison,
			       .table = table,
			       .options = options };
	build(step);

	/* Lines lose their numbers with the first change of order; rows keep theirs. */
	if (options.unfolded_lines.nr)
		array_for_each(line, view_lines(&step->view))
			fold_set(&step->folds, line->row,
				 line->unfolded ? FOLD_OPEN : FOLD_DEFAULT);
	array_release(&step->options.unfolded_lines);
	return step;
}

const struct line *step_line(const struct step *step)
{
	const line_list *lines = view_lines(&step->view);

	return step->cursor < lines->nr ? &lines->at[step->cursor] : NULL;
}

/* The selected row, and those above it in the tree. */
static row_list selected_path(const struct step *step)
{
	const struct line *line = step_line(step);
	row_list path = { 0 };

	for (; line; line = line->depth ? &view_lines(&step->view)->at[line->parent] : NULL)
		array_push(&path, line->row);
	return path;
}

/* Selects as much of the path as is shown, and uses it up. Keys, unlike rows, span metrics. */
static void select_path(struct step *step, row_list path)
{
	const line_list *lines = view_lines(&step->view);
	uint32_t parent = NO_LINE;

	step->cursor = 0;
	for (uint32_t i = 0; i < lines->nr && path.nr; i++) {
		if (lines->at[i].parent == parent &&
		    lines->at[i].row->key_id == array_last(&path)->key_id) {
			step->cursor = parent = i;
			path.nr--;
		}
	}
	array_release(&path);
}

void step_rebuild(struct step *step)
{
	row_list path = selected_path(step);

	view_release(&step->view);
	headline_list_release(&step->header);
	build(step);
	select_path(step, path);
}

void step_show_table(struct step *step, struct table *table)
{
	/* A comparison tree has other keys and other rows below its rows. */
	if (table->nested || step->table->nested) {
		step->options.order.type = NULL;
		step->options.relation = RELATION_MEMBERS;
		step->options.depth = table->nested ? SIZE_MAX : 0;
	}
	step->table = table;
	array_release(&step->folds);
	step_rebuild(step);
}

void step_filter(struct step *step, struct regex *pattern)
{
	regex_free(step->options.pattern);
	step->options.pattern = pattern;
	step_rebuild(step);
}

void step_refold(struct step *step)
{
	row_list path = selected_path(step);

	view_refold(&step->view);
	step->laid_out_for = 0;
	select_path(step, path);
}

const slot_list *step_layout(struct step *step, int width)
{
	if (step->laid_out_for != width)
		view_layout(&step->view, width, FIT_SHORTEN);
	step->laid_out_for = width;
	return &step->view.slots;
}

bool step_select_key(struct step *step, uint32_t key_id)
{
	array_for_each(line, view_lines(&step->view)) {
		if (!line->depth && line->row->key_id == key_id) {
			step->cursor = (size_t)(line - view_lines(&step->view)->at);
			return true;
		}
	}
	return false;
}

enum relation step_relation(const struct step *step)
{
	if (step->table->nested)
		return RELATION_MEMBERS;
	return step->options.relation == RELATION_MEMBERS ? RELATION_CALLERS
							  : step->options.relation;
}

void step_free(struct step *step)
{
	view_release(&step->view);
	headline_list_release(&step->header);
	options_release(&step->options);
	array_release(&step->folds);
	if (step->own_answer)
		answer_release(step->own_answer);
	free(step->own_answer);
	free(step);
}
