#include "ui/view/render.h"

#include "ui/column/evaluate.h"
#include "ui/column/sides/variants.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"
#include "util/pair/names.h"

#include <limits.h>

enum {
	BRANCH_WIDTH = 2,
	MARK_WIDTH = 4, /* of "[k] " */
	MOST_BRANCH_MARGIN = 12,
	LEAST_INDENT = 4,
	LONGEST_CONSTANT = 40,
	UNLIMITED = INT_MAX / 2,

	/* See view_follow(). Half a stretch must cover the screen. */
	MOST_CELLS_AT_ONCE = 100000,
	CELLS_IN_A_STRETCH = 8000,
	SHORTEST_STRETCH = 200,
};

static size_t stretch_of(const struct view *view)
{
	return MAX(CELLS_IN_A_STRETCH / MAX(view->columns.nr, 1), SHORTEST_STRETCH);
}

/* The lines that the layout follows. The list is borrowed. */
static line_list measured_lines(const struct view *view)
{
	line_list lines = *view_lines(view);

	if (view->scrolls && lines.nr * view->columns.nr > MOST_CELLS_AT_ONCE) {
		size_t first = MIN(view->first_measured, lines.nr);

		lines.at += first;
		lines.nr = MIN(lines.nr - first, 2 * stretch_of(view));
	}
	return lines;
}

static bool is_measured_whole(const struct view *view)
{
	return measured_lines(view).nr == view_lines(view)->nr;
}

enum grammar grammar_of(const struct table *table, size_t field)
{
	switch (table->keys->layout.fields[field].id) {
	case FIELD_NAME:
		return table->metric.records == RECORD_RUN ? GRAMMAR_BENCHMARK : GRAMMAR_FUNCTION;
	case FIELD_SYMBOL:
	case FIELD_FUNCTION:
	case FIELD_PARENT:
		return GRAMMAR_FUNCTION;
	case FIELD_DSO:
		return GRAMMAR_OBJECT;
	case FIELD_FILE:
	case FIELD_SRCFILE:
	case FIELD_SRCLINE:
	case FIELD_PKG:
		return GRAMMAR_PATH;
	default:
		return GRAMMAR_NONE;
	}
}

static struct shortener *shortener_of(const struct view *view, const struct slot *slot)
{
	return &view->shorteners.at[slot - view->slots.at];
}

static bool shows_field(const struct view *view, const struct column *column, int id)
{
	return column->type == &column_key && view_key(view)->fields[column->field].id == id;
}

/* The signs of a diff leave more room than its words. */
static const char *sign_of_edit(const char *edit)
{
	static const char *const signs[][2] = {
		{ "added", "+" },
		{ "removed", "-" },
		{ "replaced", "-" },
		{ "changed", "!" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (!strcmp(edit, signs[i][0]))
			return signs[i][1];
	return "";
}

struct cell view_cell(struct view *view, const struct column *column, const struct row *row)
{
	struct cell cell = column_cell(column, row, &view->scratch);

	/* In a diff, the dash of an absent cell would say that the line was removed. */
	if (column->type == &column_key && cell.kind == CELL_ABSENT &&
	    shows_field(view, view->tree_column, FIELD_TEXT))
		cell.instead = "";
	else if (shows_field(view, column, FIELD_EDIT))
		cell.text = sign_of_edit(cell.text);
	return cell;
}

/* Leaves the whole text of a cell, without its mark, in `whole_text`. */
static struct cell format_cell(struct view *view, const struct line *line, const struct slot *slot)
{
	struct cell cell = view_cell(view, slot->column, line->row), bare = cell;

	bare.mark = 0;
	strbuf_reset(&view->whole_text);
	cell_format(&bare, &view->options->style, &view->whole_text);
	return cell;
}

static bool is_too_narrow(const struct slot *slot)
{
	return slot->kind >= SLOT_KEY && slot->width < slot->widest;
}

static bool shortens(const struct view *view, const struct slot *slot)
{
	return is_too_narrow(slot) ||
	       (slot->kind >= SLOT_KEY && view->options->names == NAMES_SHORT);
}

/* In a slot too narrow for them, the outermost branches give way to the name. */
static int nr_branches(const struct line *line, const struct slot *slot)
{
	int wanted = slot->kind == SLOT_NAME ? (int)line->depth : 0;

	return is_too_narrow(slot) ? MIN(wanted, slot->width / 3 / BRANCH_WIDTH) : wanted;
}

static int margin_of(const struct line *line, const struct slot *slot, const struct cell *cell)
{
	return BRANCH_WIDTH * nr_branches(line, slot) + (cell->mark ? MARK_WIDTH : 0);
}

static int room_for_name(const struct line *line, const struct slot *slot, const struct cell *cell)
{
	return is_too_narrow(slot) ? slot->width - margin_of(line, slot, cell) : UNLIMITED;
}

/* Starts the slot's shortener afresh, for the slot's present width. */
static void learn_names(struct view *view, const struct slot *slot, enum fitting fitting)
{
	const struct view_options *options = view->options;
	struct shortener *shortener = shortener_of(view, slot);

	shortener_release(shortener);
	*shortener = (struct shortener){ .style = &options->style };
	if (slot->kind < SLOT_KEY)
		return;
	/* A browser cannot wrap, so it cuts even a full name, but only at its end. */
	if (options->names != NAMES_FULL || !(fitting & FIT_SCROLL))
		shortener->grammar = grammar_of(view->table, slot->column->field);
	if (options->names == NAMES_SHORT)
		shortener->least = BREVITY_COMPACT;
	/* Lines of source may look alike, since their places tell them apart. */
	if (!shortens(view, slot) || slot->is_text)
		return;

	const line_list lines = measured_lines(view);

	array_for_each(line, &lines) {
		struct cell cell = format_cell(view, line, slot);

		shortener_learn(shortener, strbuf_span(&view->whole_text),
				room_for_name(line, slot, &cell));
	}
	shortener_settle(shortener);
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

/* Replaces `out` with the cell's text. */
static struct cell write_cell(struct view *view, const struct line *line, const struct slot *slot,
			      struct strbuf *out)
{
	struct cell cell = format_cell(view, line, slot);

	strbuf_reset(out);
	draw_branches(view, line, nr_branches(line, slot), out);
	if (cell.mark)
		strbuf_addf(out, "[%c] ", cell.mark);
	if (shortens(view, slot))
		shortener_apply(shortener_of(view, slot), strbuf_span(&view->whole_text),
				room_for_name(line, slot, &cell), out);
	else
		strbuf_add(out, strbuf_span(&view->whole_text));
	return cell;
}

static int write_title(const struct view *view, const struct slot *slot, bool brief,
		       struct strbuf *out)
{
	strbuf_reset(out);
	column_header(slot->column, view->table, view->sides.nr, brief, out);
	return text_width(strbuf_span(out));
}

/* Raises `extent` to cover the entries, or the lines below them. */
static void measure_cells(struct view *view, const struct slot *slot, bool of_entries,
			  struct extent *extent)
{
	const line_list lines = measured_lines(view);
	struct strbuf text = { 0 };

	array_for_each(line, &lines) {
		if (!line->depth != of_entries)
			continue;

		struct cell cell = write_cell(view, line, slot, &text);
		int width = text_width(strbuf_span(&text));

		extent->widest = MAX(extent->widest, width);
		extent->margin = MAX(extent->margin, margin_of(line, slot, &cell));
		if (slot->kind == SLOT_KEY && width > extent->compact) {
			width = shortener_measure(shortener_of(view, slot), strbuf_span(&text),
						  BREVITY_COMPACT);
			extent->compact = MAX(extent->compact, width);
		}
	}
	strbuf_release(&text);
}

/* A column that the user named stays, as do the main figures and a verdict that is news. */
static bool may_move_to_header(struct view *view, const struct slot *slot)
{
	const struct column_type *type = slot->column->type;

	if (shows_field(view, slot->column, FIELD_EDIT))
		return !*view_lines(view)->at->row->key[slot->column->field];
	if (slot->kind != SLOT_FIGURE)
		return slot->kind == SLOT_KEY && !view->options->replace_default;
	if (slot->pinned || type->is_picture || type->arity == FOR_EACH_SIDE || view->sides.nr > 2)
		return false;
	return type->judges ? format_cell(view, view_lines(view)->at, slot).tone == TONE_DIM
			    : slot->priority <= PRIORITY_MEDIUM;
}

static bool is_constant(struct view *view, const struct slot *slot)
{
	const line_list *lines = view_lines(view);
	size_t count = 1;

	if (lines->nr < 2 || !is_measured_whole(view) || !may_move_to_header(view, slot))
		return false;
	format_cell(view, &lines->at[0], slot);

	char *first = strbuf_detach(&view->whole_text);

	for (; count < lines->nr; count++) {
		format_cell(view, &lines->at[count], slot);
		if (strcmp(first, strbuf_str(&view->whole_text)) != 0)
			break;
	}
	free(first);
	return count == lines->nr;
}

static bool is_locator(const struct view *view, const struct column *column)
{
	return column->type == &column_key && column != view->tree_column &&
	       !view->options->replace_default && key_layout_locates(view_key(view), column->field);
}

/* Lines of source make way only for what each side spent on them, and for the difference. */
static int priority_of(const struct view *view, const struct column_type *type)
{
	bool is_level = view->table->metric.kind == METRIC_LEVEL;

	if (shows_field(view, view->tree_column, FIELD_TEXT))
		return type->names_side || (type->priority == PRIORITY_HIGHEST && !type->judges)
			       ? PRIORITY_ABOVE_ALL
			       : (int)type->priority - PRIORITY_HIGHEST + PRIORITY_MEDIUM;
	return (int)MAX(type->priority, is_level ? type->level_priority : 0);
}

static struct slot slot_for(const struct view *view, const struct column *column)
{
	const struct column_type *type = column->type;

	if (column->formula)
		return (struct slot){ column, SLOT_FORMULA, column->pinned,
				      .priority = PRIORITY_LOW };
	return (struct slot){
		.column = column,
		.kind = column == view->tree_column ? SLOT_NAME
			: type == &column_key	    ? SLOT_KEY
						    : SLOT_FIGURE,
		.pinned = column->pinned,
		.is_locator = is_locator(view, column),
		.is_text = shows_field(view, column, FIELD_TEXT),
		.priority = priority_of(view, type),
		.group = type,
	};
}

/* With `afresh`, other entries are in sight than before. They can only widen the slot. */
static void measure_slot(struct view *view, struct slot *slot, bool afresh)
{
	size_t index = (size_t)(slot - view->slots.at);

	slot->width = slot->widest = 0;
	learn_names(view, slot, 0);
	if (view->entry_extents.nr == index || afresh) {
		array_extend(&view->entry_extents, index + 1);
		measure_cells(view, slot, true, &view->entry_extents.at[index]);
	}

	struct extent extent = view->entry_extents.at[index];

	measure_cells(view, slot, false, &extent);
	slot->widest = extent.widest;
	slot->compact = extent.compact;
	slot->margin = MIN(extent.margin, MOST_BRANCH_MARGIN);
	slot->width = slot->widest;
}

static void measure(struct view *view)
{
	struct strbuf title = { 0 };

	/* How short one name can be depends on the others, which folding changes. */
	if (view->options->names == NAMES_SHORT)
		view->entry_extents.nr = 0;
	array_for_each(column, &view->columns)
		array_push(&view->slots, slot_for(view, column));
	array_extend(&view->shorteners, view->slots.nr);
	array_for_each(slot, &view->slots) {
		measure_slot(view, slot, view->was_measured_in_part || !is_measured_whole(view));
		slot->title = write_title(view, slot, false, &title);
		slot->short_title = write_title(view, slot, true, &title);
		slot->is_constant = is_constant(view, slot);
	}
	view->was_measured_in_part = !is_measured_whole(view);
	strbuf_release(&title);
}

bool view_follow(struct view *view, size_t line)
{
	size_t stretch = stretch_of(view);
	size_t first = (line - MIN(line, stretch / 2)) / stretch * stretch;

	if (first == view->first_measured)
		return false;
	view->first_measured = first;
	if (is_measured_whole(view))
		return false;
	array_for_each(slot, &view->slots)
		measure_slot(view, slot, true);
	return view->slots.nr;
}

static struct span name_of(const struct view *view, const struct line *line)
{
	return span_of(line->row->key[view->tree_column->field]);
}

static void find_namesakes(struct view *view)
{
	const line_list lines = measured_lines(view);
	struct dict seen = { 0 };

	dict_release(&view->namesakes);
	dict_add(&view->namesakes, span_of(UNRESOLVED));
	array_for_each(line, &lines)
		if (!line->depth && line->row->key && !dict_add(&seen, name_of(view, line)))
			dict_add(&view->namesakes, name_of(view, line));
	dict_release(&seen);
}

static void fit(struct view *view, int width, enum fitting fitting)
{
	view->scrolls = fitting & FIT_SCROLL;
	if (!view->slots.nr)
		measure(view);
	view->width = width;
	layout_fit(view->slots.at, view->slots.nr, width, fitting);
}

static bool lost_a_verdict(const struct view *view)
{
	array_for_each(slot, &view->slots)
		if (slot->column->type->judges && slot->place != PLACE_ROW)
			return true;
	return false;
}

const slot_list *view_layout(struct view *view, int width, enum fitting fitting)
{
	if (view->options->names == NAMES_FULL && !(fitting & FIT_SCROLL))
		fitting &= ~FIT_SHORTEN;
	if (view->selection.is_compact && width != view->width)
		view_set_compact(view, false);
	fit(view, width, fitting);
	if (lost_a_verdict(view) && selection_can_be_compact(&view->selection)) {
		view_set_compact(view, true);
		fit(view, width, fitting);
	}
	array_for_each(slot, &view->slots) {
		if (slot->kind == SLOT_KEY && slot->place == PLACE_BELOW && (fitting & FIT_SHORTEN))
			slot->width = MAX(width - LEAST_INDENT - slot->short_title - 1, width / 2);
		else if (slot->place == PLACE_HEADER)
			slot->width = LONGEST_CONSTANT;
		if (slot->is_locator && slot->place == PLACE_BELOW)
			find_namesakes(view);
		learn_names(view, slot, fitting);
	}
	return &view->slots;
}

struct placement view_render(struct view *view, const struct line *line, const struct slot *slot,
			     struct strbuf *out)
{
	struct placement placement = { 0 };

	if (line)
		placement.tone = write_cell(view, line, slot, out).tone;
	else
		write_title(view, slot, slot->has_short_title, out);

	int room = slot->width - text_width(strbuf_span(out));

	if (slot->column->type->left_aligned || slot->kind == SLOT_FORMULA)
		placement.pad_right = room;
	else
		placement.pad_left = room;
	return placement;
}

/* Under the name, or as near to that as lets the longest text stay on one line. */
static int indent_below(const struct view *view, int longest)
{
	int x = COLUMN_GAP;

	for (const struct slot *slot = view->slots.at; slot->kind != SLOT_NAME; slot++)
		x += slot->place == PLACE_ROW ? COLUMN_GAP + slot->width : 0;
	return MAX(MIN(x, view->width - longest), LEAST_INDENT);
}

static bool has_namesake(const struct view *view, const struct line *line)
{
	return line->row->key &&
	       dict_find(&view->namesakes, name_of(view, line)) < dict_size(&view->namesakes);
}

static void add_caption(const struct view *view, const char *caption, strlist *out)
{
	const int indent = 2 * COLUMN_GAP;
	struct strbuf text = { 0 };

	text_escape(&text, span_of(caption));
	for (struct span rest = strbuf_span(&text); rest.len;) {
		struct span piece =
			text_wrap(&rest, view->width ? MAX(view->width - indent, 2) : INT_MAX);

		strlist_addf(out, "%*s%.*s", indent, "", SPAN_ARGS(piece));
	}
	strbuf_release(&text);
}

void view_render_below(struct view *view, const struct line *line, strlist *out)
{
	struct strbuf text = { 0 }, part = { 0 };
	int nr_below = 0, longest = 0;

	array_for_each(slot, &view->slots)
		nr_below += slot->place == PLACE_BELOW;
	array_for_each(slot, &view->slots) {
		/* A lone formula explains itself. */
		bool has_title = nr_below > 1 || slot->kind != SLOT_FORMULA;

		if (slot->place != PLACE_BELOW || (slot->is_locator && !has_namesake(view, line)))
			continue;
		longest = MAX(longest, slot->widest + (has_title ? slot->short_title + 1 : 0));
		if (write_cell(view, line, slot, &part).kind == CELL_ABSENT || !part.len)
			continue;
		strbuf_addstr(&text, text.len ? "  " : "");
		if (has_title) {
			column_header(slot->column, view->table, view->sides.nr, true, &text);
			strbuf_addch(&text, ' ');
		}
		strbuf_add(&text, strbuf_span(&part));
	}

	int indent = nr_below ? indent_below(view, longest) : 0;

	for (struct span rest = strbuf_span(&text); rest.len;) {
		struct span piece = text_wrap(&rest, MAX(view->width - indent, 2));

		strlist_addf(out, "%*s%.*s", indent, "", SPAN_ARGS(piece));
	}
	if (line->row->links && line->row->links->caption && !line->unfolded)
		add_caption(view, line->row->links->caption, out);
	strbuf_release(&text);
	strbuf_release(&part);
}

void view_describe_strip(const struct view *view, struct strbuf *out)
{
	array_for_each(slot, &view->slots)
		if (slot->column->type->finish == finish_strip && slot->place != PLACE_NONE)
			strip_legend(view->table, &view->options->style, out);
}

void view_describe_constants(struct view *view, struct strbuf *out)
{
	const char *lead = view->outline.nr_left_out ? "in the rows shown:" : "in every row:";
	struct strbuf title = { 0 }, value = { 0 };

	array_for_each(slot, &view->slots) {
		if (slot->place != PLACE_HEADER ||
		    write_cell(view, view_lines(view)->at, slot, &value).kind == CELL_ABSENT)
			continue;
		write_title(view, slot, slot->kind == SLOT_KEY, &title);
		strbuf_addf(out, "%s %s %s", out->len ? "," : lead, strbuf_str(&title),
			    strbuf_str(&value));
	}
	strbuf_release(&title);
	strbuf_release(&value);
}
