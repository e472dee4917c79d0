#include "ui/tui/step.h"

#include "ui/report/answer/gist.h"
#include "ui/report/header.h"
#include "ui/view/adjust.h"
#include "ui/view/render.h"
#include "util/base/alloc.h"
#include "util/compare/slowest-table.h"

#define SLOWEST_LISTED 10
#define LINES_OF_CONTEXT 5 /* above the line that an annotation opens at */
#define SOURCE_FIELDS (FIELD_BIT(FIELD_SRCLINE) | FIELD_BIT(FIELD_SRCFILE))

static void build(struct step *step, struct table *table)
{
	view_init(&step->view, table, &step->options, &step->folds);

	step->laid_out_for = 0;
}

struct step *step_new(struct table *table, struct view_options options)
{
	struct step *step = must_calloc(1, sizeof(*step));

	step->options = options;
	build(step, table);

	/* Lines lose their numbers with the first change of order; rows keep theirs. */
	if (options.unfolded_lines.nr)
		array_for_each(line, view_lines(&step->view))
			fold_set(&step->folds, line->row,
				 line->unfolded ? FOLD_OPEN : FOLD_DEFAULT);
	array_release(&step->options.unfolded_lines);
	return step;
}

/* The table in `loaded` that takes the place of `current`. NULL after an error. */
static struct table *successor(const struct comparison *loaded, const struct table *current,
			       const struct key_layout *key, field_set *empty_fields,
			       struct error *err)
{
	struct table *table = comparison_find_table(loaded, current->metric.name);
	field_set added = key_layout_fields(key) & ~key_layout_fields(&current->keys->layout);
	field_set empty = key_set_empty_fields(&loaded->keys);

	/* The id of an args.X stands for another one in the next key. */
	*empty_fields |= empty & (FIELD_BIT(FIELD_ARGS) - 1);
	if (!table || table->nr_sides != current->nr_sides)
		error_format(err, "By that key the runs have no table of %s", current->metric.name);
	else if (added && !(added & ~empty))
		error_format(err, "No record has the key '%s'", key->fields[key->nr - 1].name);
	else
		return table;
	return NULL;
}

/* Takes over the answer and the options. NULL without a table. */
static struct step *step_of(struct answer *loaded, struct table *table, struct view_options options,
			    struct focus focus)
{
	if (!table) {
		answer_release(loaded);
		free(loaded);
		options_release(&options);
		return NULL;
	}
	struct step *step = step_new(table, options);

	step->loaded = loaded;
	step->focus = focus;
	return step;
}

/* Finding the line of every caller is slow, and seldom wanted. */
static enum needs needs_of(const struct key_layout *key, const struct view_options *options)
{
	return NEEDS_PERCENTILES | options_needs(options) |
	       (key_layout_fields(key) & SOURCE_FIELDS ? 0 : NEEDS_KEPT_STACKS);
}

static struct step *load(const struct step *from, const struct host_request *request,
			 struct view_options options, const struct tui_host *host,
			 const struct progress_display *progress, field_set *empty_fields,
			 struct error *err)
{
	struct answer *loaded = must_calloc(1, sizeof(*loaded));
	struct table *table = NULL;

	if (host->load(host->context, request, progress, loaded, err) >= 0)
		table = request->focus.nr_slowest
				? comparison_find_table(&loaded->comparison, METRIC_SLOWEST)
				: successor(&loaded->comparison, from->view.table, request->key,
					    empty_fields, err);
	return step_of(loaded, table, options, request->focus);
}

/* Its times, for rows that are not single calls. */
static struct focus times_of(struct focus focus)
{
	focus.nr_slowest = 0;
	return focus;
}

struct focus step_times(const struct step *step)
{
	return times_of(step->focus);
}

struct step *step_load(const struct step *from, const struct key_layout *key,
		       struct view_options options, const struct tui_host *host,
		       const struct progress_display *progress, field_set *empty_fields,
		       struct error *err)
{
	const struct host_request request = { key, needs_of(key, &options), step_times(from) };

	return load(from, &request, options, host, progress, empty_fields, err);
}

struct step *step_reload(const struct step *from, struct focus focus, enum needs needs,
			 const struct tui_host *host, const struct progress_display *progress,
			 struct error *err)
{
	const struct key_layout *key = view_key(&from->view);
	const struct host_request request = { key, needs | needs_of(key, &from->options),
					      times_of(focus) };

	return load(from, &request, options_copy(&from->options), host, progress, &(field_set){ 0 },
		    err);
}

/* `row` is of another answer, so its key has another id. */
static void select_namesake(struct step *step, const struct row *row)
{
	array_for_each(entry, &step->view.table->entries) {
		bool same = true;

		for (size_t i = 0; i < view_key(&step->view)->nr; i++)
			same &= !strcmp((*entry)->key[i], row->key[i]);
		if (same)
			step_select_key(step, (*entry)->key_id);
	}
}

struct step *step_around(const struct step *from, const struct row *row,
			 const struct tui_host *host, const struct progress_display *progress,
			 struct error *err)
{
	const struct key_layout *key = view_key(&from->view);
	struct view_options options = { .registry = from->options.registry,
					.style.ascii = from->options.style.ascii,
					.names = from->options.names,
					.netting = from->options.netting };
	const struct host_request request = { key,
					      needs_of(key, &options),
					      { .points = row_shift(row)->points } };
	struct step *step = load(from, &request, options, host, progress, &(field_set){ 0 }, err);

	if (step)
		select_namesake(step, row);
	return step;
}

struct step *step_slowest(const struct step *from, const struct row *entry,
			  const struct tui_host *host, const struct progress_display *progress,
			  struct error *err)
{
	struct view_options options = { .registry = from->options.registry,
					.style.ascii = from->options.style.ascii,
					.names = from->options.names,
					.pair = from->options.pair };
	struct host_request request = { view_key(&from->view), 0, from->focus, options.zoom };

	request.focus.nr_slowest = host->nr_slowest ? host->nr_slowest : SLOWEST_LISTED;
	adjust_zoom(&options, entry, ALL_FIELDS);
	return load(from, &request, options, host, progress, &(field_set){ 0 }, err);
}

struct pair_choice step_pair(const struct step *step)
{
	const side_choice *sides = &step->view.sides;

	if (sides->nr < 2)
		return (struct pair_choice){ 0 };
	return (struct pair_choice){ true, sides->at[0],
				     gist_of(step->view.table, &step->options).pair.variant };
}

static void select_largest_growth(struct step *step, struct pair_choice pair)
{
	const line_list *lines = view_lines(&step->view);
	number most = 0;

	array_for_each(line, lines) {
		number growth = row_value(line->row, pair.variant, SCOPE_SELF) -
				(pair.chosen ? row_value(line->row, pair.base, SCOPE_SELF) : 0);

		if (growth > most) {
			most = growth;
			step->cursor = (size_t)(line - lines->at);
		}
	}
	step->first_line = step->cursor - MIN(step->cursor, LINES_OF_CONTEXT);
}

struct step *step_annotate(const struct step *from, const char *function,
			   const struct tui_host *host, const struct progress_display *progress,
			   struct error *err)
{
	struct host_request request = { .focus.points = from->focus.points,
					.annotate = function,
					.pair = step_pair(from) };
	struct view_options options = options_copy(&from->options);
	struct answer *loaded = must_calloc(1, sizeof(*loaded));
	struct table *table = NULL;

	adjust_to_lines(&options, request.pair);
	request.needs = options_needs(&options);
	if (host->load(host->context, &request, progress, loaded, err) >= 0) {
		table = comparison_find_table(&loaded->comparison, from->view.table->metric.name);
		table = table && !table_is_of_runs(table) ? table : loaded->comparison.tables.at[0];
	}

	struct step *step = step_of(loaded, table, options, request.focus);

	if (step)
		select_largest_growth(step, request.pair);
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

	for (; line; line = view_parent(&step->view, line))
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

static void rebuild(struct step *step, struct table *table)
{
	row_list path = selected_path(step);
	int width = step->laid_out_for;

	view_release(&step->view);
	build(step, table);
	if (width && selection_can_be_compact(&step->view.selection))
		view_layout(&step->view, width, FIT_FOR_PEOPLE | FIT_SCROLL);
	select_path(step, path);
}

void step_rebuild(struct step *step)
{
	rebuild(step, step->view.table);
}

void step_show_table(struct step *step, struct table *table)
{
	adjust_to_table(&step->options, &step->view, table);
	array_release(&step->folds);
	rebuild(step, table);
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

static size_t nr_slots_in_header(const struct view *view)
{
	size_t count = 0;

	array_for_each(slot, &view->slots)
		count += slot->place == PLACE_HEADER;
	return count;
}

const slot_list *step_layout(struct step *step, int width)
{
	bool is_new = step->laid_out_for != width;
	size_t nr_in_header = nr_slots_in_header(&step->view);

	if (!view_follow(&step->view, step->cursor) && !is_new)
		return &step->view.slots;
	step->laid_out_for = width;

	/* A table that becomes compact changes its order. */
	bool was_compact = step->view.selection.is_compact;
	row_list path = selected_path(step);

	view_layout(&step->view, width, FIT_FOR_PEOPLE | FIT_SCROLL);
	if (step->view.selection.is_compact != was_compact && step->cursor)
		select_path(step, path);
	else
		array_release(&path);
	if (!is_new && nr_slots_in_header(&step->view) == nr_in_header)
		return &step->view.slots;
	headline_list_release(&step->header);
	header_lines(&step->view, width, true, "the key i", &step->header);
	headline_wrap(&step->header, width);
	return &step->view.slots;
}

bool step_select_key(struct step *step, uint32_t key_id)
{
	const struct row *entry = table_find_entry(step->view.table, key_id);
	const struct row *net = entry ? row_net(entry) : NULL;

	array_for_each(line, view_lines(&step->view)) {
		if (!line->depth && (line->row->key_id == key_id || line->row == net)) {
			step->cursor = (size_t)(line - view_lines(&step->view)->at);
			return true;
		}
	}
	return false;
}

void step_free(struct step *step)
{
	view_release(&step->view);
	headline_list_release(&step->header);
	options_release(&step->options);
	array_release(&step->folds);
	if (step->loaded)
		answer_release(step->loaded);
	free(step->loaded);
	free(step);
}
