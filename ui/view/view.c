#include "ui/view/view.h"

#include "ui/column/builtin.h"
#include "ui/column/evaluate.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"

#define BRANCH_WIDTH 2

void view_init(struct view *view, struct table *table, const struct view_options *options,
	       const fold_list *folds)
{
	*view = (struct view){ .table = table, .options = options };
	for (size_t side = 0; side < table->nr_sides && !options->pair.chosen; side++)
		array_push(&view->sides, side);
	if (options->pair.chosen) {
		array_push(&view->sides, options->pair.base);
		array_push(&view->sides, options->pair.variant);
	}
	view->selection = (struct selection){ options, table, &view->sides };
	outline_init(&view->outline, &view->selection, folds);
	select_shown(&view->selection, &view->columns);
	view->tree_column = &array_last(&view->columns);
	array_for_each(column, &view->columns) {
		column_prepare(column, table);
		if (column->type == &column_key &&
		    table->keys->layout.fields[column->field].id == FIELD_SYMBOL)
			view->tree_column = column;
	}
}

void view_refold(struct view *view)
{
	outline_refold(&view->outline);
	view->slots.nr = 0;
}

static void release_shorteners(struct view *view)
{
	array_for_each(shortener, &view->shorteners)
		shortener_release(shortener);
	array_release(&view->shorteners);
}

void view_release(struct view *view)
{
	release_shorteners(view);
	array_release(&view->slots);
	array_release(&view->entry_widths);
	column_list_release(&view->columns);
	outline_release(&view->outline);
	array_release(&view->sides);
	strbuf_release(&view->scratch);
	strbuf_release(&view->whole_text);
}

struct row *view_total(const struct view *view)
{
	return view->table->total;
}

const struct key_layout *view_key(const struct view *view)
{
	return &view->table->keys->layout;
}

const char *view_name(const struct row *row, const struct slot *slot)
{
	return row->key[slot->column->field];
}

bool view_matches(const struct view *view, const struct row *row, struct regex *pattern)
{
	return outline_key_matches(view->options, row, pattern);
}

bool view_can_break_down(const struct view *view)
{
	return table_is_by_key(view->table);
}

bool view_has_stacks(const struct view *view)
{
	return view->table->calls;
}

bool view_has_branches(const struct view *view)
{
	return view_has_stacks(view) || view->table->nested;
}

enum relation view_relation(const struct view *view)
{
	enum relation chosen = view->options->relation;

	return chosen != RELATION_MEMBERS || view->table->nested ? chosen : RELATION_CALLERS;
}

bool view_can_unfold(const struct view *view, struct row *row)
{
	return outline_can_unfold(&view->outline, row, view_relation(view));
}

const struct column_type *view_column_type(const struct view *view, size_t index)
{
	const struct registry *registry = view->options->registry;

	return index < registry->types.nr ? registry->types.at[index] : NULL;
}

bool view_can_show(const struct view *view, const struct column_type *type)
{
	return view->sides.nr > 1 || type->arity != FOR_EACH_VARIANT;
}

bool view_shows(const struct view *view, const struct column_type *type)
{
	array_for_each(column, &view->columns)
		if (column->formula ? column_type_is_formula(type) : column->type == type)
			return true;
	return false;
}

bool view_is_ordered_by(const struct view *view, const struct column *column)
{
	const struct column *order = view->outline.order.at;

	if (!order || column->formula || column->side != order->side ||
	    column->field != order->field)
		return false;
	/* Diff stands for the order by its size too. */
	return column->type == order->type ||
	       (order->type->by_magnitude && !column->type->no_formula &&
		!view_shows(view, order->type) &&
		span_is(span_of(column->type->expr), order->type->expr));
}

void view_title(const struct view *view, const struct column *column, struct strbuf *out)
{
	column_header(column, view->table, view->sides.nr, out);
}

const side_list *view_all_sides(const struct view *view)
{
	return &view->table->comparison->sides;
}

struct table *view_table_with_stacks(const struct view *view)
{
	return view_has_stacks(view) ? view->table
				     : comparison_table_with_stacks(view->table->comparison);
}

struct table *view_next_table(const struct view *view, bool backward)
{
	struct table *const *tables = view->table->comparison->tables.at;
	size_t count = view->table->comparison->tables.nr, at = 0;

	while (tables[at] != view->table)
		at++;
	do
		at = (at + (backward ? count - 1 : 1)) % count;
	while (tables[at]->metric.prominence == METRIC_AUXILIARY && tables[at] != view->table);
	return tables[at] == view->table ? NULL : tables[at];
}

/* Adds the whole text of a cell or a header. */
static enum tone format_cell(struct view *view, const struct line *line,
			     const struct column *column, struct strbuf *out)
{
	if (!line) {
		view_title(view, column, out);
		return TONE_PLAIN;
	}
	struct cell cell = column_cell(column, line->row, &view->scratch);

	cell_format(&cell, &view->options->style, out);
	return cell.tone;
}

/* How many levels of the tree to draw in this slot. */
static int nr_branches(const struct view *view, const struct line *line, const struct slot *slot)
{
	return line && slot->column == view->tree_column ? (int)line->depth : 0;
}

static int cell_width(struct view *view, const struct line *line, const struct slot *slot)
{
	strbuf_reset(&view->whole_text);
	format_cell(view, line, slot->column, &view->whole_text);
	return text_width(strbuf_span(&view->whole_text)) +
	       BRANCH_WIDTH * nr_branches(view, line, slot);
}

/* The widest cell among the entries, or among the lines below them. */
static int widest(struct view *view, const struct slot *slot, bool of_entries)
{
	int most = cell_width(view, NULL, slot);

	array_for_each(line, &view->outline.lines) {
		int width = !line->depth == of_entries ? cell_width(view, line, slot) : 0;

		most = MAX(most, width);
	}
	return most;
}

static void measure(struct view *view)
{
	array_for_each(column, &view->columns) {
		struct slot slot = {
			.column = column,
			.is_name = column->type == &column_key,
			.is_minor = column != view->tree_column,
			.pinned = column->pinned,
			.is_extra = !column->pinned && column->type->priority < PRIORITY_MEDIUM,
			.priority = column->formula ? PRIORITY_LOW : (int)column->type->priority,
			.group = column->formula ? NULL : column->type,
		};

		if (view->entry_widths.nr == view->slots.nr)
			array_push(&view->entry_widths, widest(view, &slot, true));
		slot.natural = widest(view, &slot, false);
		slot.natural = MAX(slot.natural, view->entry_widths.at[view->slots.nr]);
		array_push(&view->slots, slot);
	}
}

/* In a slot too narrow for them, the outermost branches give way to the name. */
static int nr_drawn_branches(const struct view *view, const struct line *line,
			     const struct slot *slot)
{
	int wanted = nr_branches(view, line, slot);

	return slot->width < slot->natural ? MIN(wanted, slot->width / 2 / BRANCH_WIDTH) : wanted;
}

static void learn_names(struct view *view, const struct slot *slot, struct shortener *shortener)
{
	array_for_each(line, &view->outline.lines) {
		strbuf_reset(&view->whole_text);
		format_cell(view, line, slot->column, &view->whole_text);
		shortener_learn(shortener, strbuf_span(&view->whole_text),
				slot->width - BRANCH_WIDTH * nr_drawn_branches(view, line, slot),
				&view->options->style);
	}
}

const slot_list *view_layout(struct view *view, int width, enum fitting fitting)
{
	if (!view->slots.nr)
		measure(view);
	layout_fit(view->slots.at, view->slots.nr, width, fitting);
	release_shorteners(view);
	array_for_each(slot, &view->slots) {
		struct shortener *shortener = array_add(&view->shorteners);

		if (slot->width < slot->natural)
			learn_names(view, slot, shortener);
	}
	return &view->slots;
}

/* Adds the branches of `line` and of its `levels - 1` nearest ancestors. */
static void draw_branches(const struct view *view, const struct line *line, int levels,
			  struct strbuf *out)
{
	const struct style *style = &view->options->style;
	ARRAY(const char *) pieces = { 0 };

	for (int level = 0; level < levels; level++) {
		const char *own =
			line->is_last ? glyph(style, "└ ", "` ") : glyph(style, "├ ", "| ");
		const char *passing = line->is_last ? "  " : glyph(style, "│ ", "| ");

		array_push(&pieces, level ? passing : own);
		line = &view->outline.lines.at[line->parent];
	}
	while (pieces.nr)
		strbuf_addstr(out, pieces.at[--pieces.nr]);
	array_release(&pieces);
}

struct placement view_render(struct view *view, const struct line *line, const struct slot *slot,
			     struct strbuf *out)
{
	const struct column *column = slot->column;
	int levels = nr_drawn_branches(view, line, slot);
	struct placement placement = { 0 };

	strbuf_reset(out);
	draw_branches(view, line, levels, out);
	if (slot->width < slot->natural) {
		strbuf_reset(&view->whole_text);
		placement.tone = format_cell(view, line, column, &view->whole_text);
		shortener_apply(&view->shorteners.at[slot - view->slots.at],
				strbuf_span(&view->whole_text), slot->width - BRANCH_WIDTH * levels,
				&view->options->style, out);
	} else {
		placement.tone = format_cell(view, line, column, out);
	}
	int room = slot->width - text_width(strbuf_span(out));

	if (column->type->left_aligned || column->formula)
		placement.pad_right = room;
	else
		placement.pad_left = room;
	return placement;
}
