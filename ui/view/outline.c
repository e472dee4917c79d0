#include "ui/view/outline.h"

#include "ui/view/sort.h"
#include "util/compare/nets.h"

/* A function with no cost of its own belongs in a report only beside its inclusive cost. */
static enum scope widest_scope(const struct view_options *options)
{
	array_for_each(choice, &options->columns)
		if (choice->type->needs & NEEDS_STACKS)
			return SCOPE_INCLUSIVE;
	return options->scope;
}

bool outline_has_side(const struct view_options *options, const struct row *row, size_t side)
{
	return row_measure(row, side, options->scope) ||
	       row_measure(row, side, widest_scope(options));
}

static number loss(const struct row *row, size_t base, size_t side, enum scope scope)
{
	number growth = row_value(row, side, scope) - row_value(row, base, scope);

	return row_metric(row)->direction == HIGHER_IS_BETTER ? -growth : growth;
}

static bool passes_filter(const struct view_options *options, const struct row *row, size_t base,
			  size_t side)
{
	if (options->paired_only &&
	    (!outline_has_side(options, row, base) || !outline_has_side(options, row, side)))
		return false;
	switch (options->only) {
	case ONLY_SLOWER:
		return loss(row, base, side, options->scope) > 0;
	case ONLY_FASTER:
		return loss(row, base, side, options->scope) < 0;
	case ONLY_SIGNIFICANT:
		return verdict_is_significant(
			row_judgement(row, (struct side_pair){ base, side, options->scope })
				.verdict);
	case ONLY_ALL:
		break;
	}
	return true;
}

bool outline_key_matches(const struct view_options *options, const struct row *row,
			 struct regex *pattern)
{
	const struct key_layout *layout = &row->table->keys->layout;

	if (row_is_net(row))
		array_for_each(part, &row->links->below[RELATION_MEMBERS])
			if (outline_key_matches(options, *part, pattern))
				return true;
	for (size_t field = 0; row->key && field < layout->nr; field++)
		if (options_show_field(options, layout, field) &&
		    regex_search(pattern, span_of(row->key[field]), NULL))
			return true;
	return false;
}

bool outline_is_in_zoom(const struct view_options *options, const struct row *row)
{
	const struct key_layout *layout = &row->table->keys->layout;

	for (size_t field = 0; field < layout->nr; field++) {
		const char *wanted = options->zoom[layout->fields[field].id];

		if (wanted && strcmp(wanted, row_key(row)[field]) != 0)
			return false;
	}
	return true;
}

typedef bool row_test(const struct view_options *options, const struct row *row);

static bool matches_pattern(const struct view_options *options, const struct row *row)
{
	return !options->pattern || outline_key_matches(options, row, options->pattern);
}

/* Naming a group names all that it holds. */
static bool is_named(const struct view_options *options, const struct row *row, row_test *names)
{
	while (row && !names(options, row))
		row = row->links ? row->links->holder : NULL;
	return row;
}

static bool is_wanted_whole(const struct view_options *options, struct row *net)
{
	array_for_each(part, row_children(net, RELATION_MEMBERS))
		if (!outline_is_in_zoom(options, *part) || !matches_pattern(options, *part))
			return false;
	return options->netting != PARTS_APART;
}

row_list outline_outer_rows(const struct view_options *options, const struct table *table)
{
	row_list nets = { 0 };

	array_for_each(net, &table->nets)
		if (is_wanted_whole(options, *net))
			array_push(&nets, *net);
	row_list rows = table_outer_rows(table, &nets);

	array_release(&nets);
	return rows;
}

static bool passes_filters(const struct selection *selection, const struct row *row)
{
	const struct view_options *options = selection->options;
	const side_choice *sides = selection->sides;
	bool passes = sides->nr == 1;

	for (size_t i = 1; i < sides->nr && !passes; i++)
		passes = passes_filter(options, row, sides->at[0], sides->at[i]);
	return passes && is_named(options, row, outline_is_in_zoom) &&
	       is_named(options, row, matches_pattern);
}

/* A stated row is worth showing even where it states that nothing was measured. */
static bool is_present(const struct selection *selection, const struct row *row)
{
	array_for_each(side, selection->sides)
		if (outline_has_side(selection->options, row, *side))
			return true;
	return row_stated(row);
}

/*
 * Filters choose entries, and a group is shown for the sake of those in it. One that holds none is
 * chosen as an entry is, and so is a net row. The parts of a row are shown whole, so that they add
 * up. `above` is NULL for an outermost row.
 */
static bool is_shown(const struct selection *selection, const struct row *above, struct row *row)
{
	bool is_part = row->role == ROW_PART || (above && row_is_net(above));
	bool holds_entries = false;

	if (row->role == ROW_GROUP && !row_is_net(row)) {
		array_for_each(member, row_children(row, RELATION_MEMBERS)) {
			if ((*member)->role == ROW_PART)
				continue;
			if (is_shown(selection, row, *member))
				return true;
			holds_entries = true;
		}
	}
	return !holds_entries && is_present(selection, row) &&
	       (is_part || passes_filters(selection, row));
}

static row_list sorted_rows(const struct outline *outline, const struct row *above,
			    const row_list *rows, size_t *nr_left_out)
{
	const struct view_options *options = outline->selection->options;
	size_t most = !above && options->top ? options->top : SIZE_MAX;
	row_list shown = { 0 };

	array_for_each(row, rows)
		if (is_shown(outline->selection, above, *row))
			array_push(&shown, *row);
	sort_rows(&shown, &outline->order, options->reverse, most);
	if (nr_left_out)
		*nr_left_out = shown.nr - MIN(shown.nr, most);
	shown.nr = MIN(shown.nr, most);
	return shown;
}

static const row_list *rows_below(const struct outline *outline, struct row *row,
				  enum relation relation)
{
	return row_children_in(row, row_is_net(row) ? RELATION_MEMBERS : relation,
			       widest_scope(outline->selection->options));
}

row_list outline_children(const struct outline *outline, struct row *row, enum relation relation)
{
	return sorted_rows(outline, row, rows_below(outline, row, relation), NULL);
}

bool outline_can_unfold(const struct outline *outline, struct row *row, enum relation relation)
{
	const row_list *children = rows_below(outline, row, relation);

	array_for_each(child, children)
		if (is_shown(outline->selection, row, *child))
			return true;
	return false;
}

void fold_set(fold_list *folds, const struct row *row, enum fold fold)
{
	array_extend(folds, (size_t)row->id + 1);
	folds->at[row->id] = (uint8_t)fold;
}

/* For the line that is about to be added. It reads the row only if it must, which is slow. */
static bool is_unfolded(const struct outline *outline, const struct line *line)
{
	const struct view_options *options = outline->selection->options;
	const fold_list *folds = outline->folds;

	if (folds && folds->nr && line->row->id < folds->nr &&
	    folds->at[line->row->id] != FOLD_DEFAULT)
		return folds->at[line->row->id] == FOLD_OPEN;
	array_for_each(range, &options->unfolded_lines)
		if (range->first <= outline->lines.nr && outline->lines.nr <= range->last)
			return true;
	return line->depth < options->depth ||
	       (options->netting == PARTS_UNFOLDED && row_is_net(line->row));
}

/* Stacks the lines for `rows` so that the first comes off first. Uses up `rows`. */
static void push_level(line_list *pending, row_list rows, uint32_t parent, uint32_t depth)
{
	for (size_t i = rows.nr; i--;)
		array_push(pending,
			   (struct line){ rows.at[i], parent, depth, .is_last = i + 1 == rows.nr });
	array_release(&rows);
}

static void lay_out(struct outline *outline, row_list entries)
{
	enum relation relation = outline->selection->options->relation;
	line_list pending = { 0 };

	outline->lines.nr = 0;
	push_level(&pending, entries, NO_LINE, 0);
	while (pending.nr) {
		struct line line = pending.at[--pending.nr];
		size_t nr_pending = pending.nr;

		if (is_unfolded(outline, &line))
			push_level(&pending, outline_children(outline, line.row, relation),
				   (uint32_t)outline->lines.nr, line.depth + 1);
		line.unfolded = pending.nr > nr_pending;
		array_push(&outline->lines, line);
	}
	array_release(&pending);
}

void outline_init(struct outline *outline, const struct selection *selection,
		  const fold_list *folds)
{
	row_list rows = outline_outer_rows(selection->options, selection->table);

	*outline = (struct outline){ .selection = selection, .folds = folds };
	select_order(selection, &outline->order);
	array_for_each(column, &outline->order)
		column_prepare(column, selection->table);
	lay_out(outline, sorted_rows(outline, NULL, &rows, &outline->nr_left_out));
	array_release(&rows);
}

void outline_refold(struct outline *outline)
{
	row_list entries = { 0 };

	array_for_each(line, &outline->lines)
		if (!line->depth)
			array_push(&entries, line->row);
	lay_out(outline, entries);
}

void outline_release(struct outline *outline)
{
	array_release(&outline->lines);
	column_list_release(&outline->order);
	*outline = (struct outline){ 0 };
}
