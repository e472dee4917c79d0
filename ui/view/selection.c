#include "ui/view/selection.h"

#include "ui/column/builtin.h"

/* A column of the report, before it is repeated for each side. */
struct pick {
	struct column_choice choice;
	bool pinned;
	bool formula;
};

typedef ARRAY(struct pick) pick_list;

static struct column_choice builtin(const struct selection *selection, const char *name)
{
	return choice_of(registry_find(selection->options->registry, span_of(name)));
}

static bool same_choice(struct column_choice a, struct column_choice b)
{
	for (int i = 0; i < MOST_ARGUMENTS; i++)
		if (a.arguments[i] != b.arguments[i])
			return false;
	return a.type == b.type;
}

/* A column appears once, in the first place that it was given. */
static void add_pick(pick_list *picks, struct pick pick)
{
	array_for_each(other, picks) {
		if (same_choice(other->choice, pick.choice) && other->formula == pick.formula) {
			other->pinned |= pick.pinned;
			return;
		}
	}
	array_push(picks, pick);
}

static void add_builtins(const struct selection *selection, pick_list *picks, const char *list,
			 bool pinned)
{
	struct span rest = span_of(list), name;

	while (span_next(&rest, ',', &name))
		add_pick(picks, (struct pick){
					.choice = choice_of(
						registry_find(selection->options->registry, name)),
					.pinned = pinned,
				});
}

static bool has_spread(const struct selection *selection)
{
	array_for_each(row, &selection->table->entries)
		array_for_each(side, selection->sides) {
			const struct measure *measure = row_measure(*row, *side, SCOPE_SELF);

			if (measure && measure->pooled.count > 1)
				return true;
		}
	return false;
}

static bool has_recursion(const struct selection *selection)
{
	array_for_each(row, &selection->table->entries)
		if (row_is_recursive(*row))
			return true;
	return false;
}

static void add_defaults(const struct selection *selection, pick_list *picks)
{
	const struct metric *metric = &selection->table->metric;
	bool alone = selection->sides->nr == 1;

	if (selection->is_compact) {
		add_builtins(selection, picks,
			     "baseline,strip,gravest,gravest-diff,gravest-change,gravest-verdict",
			     false);
		if (has_recursion(selection))
			add_builtins(selection, picks, "recursive", false);
		return;
	}
	if (selection->table->usual_columns) {
		add_builtins(selection, picks, selection->table->usual_columns,
			     selection->table->keeps_columns);
		return;
	}
	add_builtins(selection, picks,
		     alone ? "baseline" : "baseline,variant,diff,change,verdict,bar", false);
	if (metric->kind == METRIC_LEVEL && has_spread(selection))
		add_builtins(selection, picks, "extents", false);
	if (metric->kind != METRIC_LEVEL && alone)
		add_builtins(selection, picks, "share", false);
	if (metric->records == RECORD_CALL)
		add_builtins(selection, picks, "count,count-ratio,mean", false);
	if (selection->options->relation != RELATION_MEMBERS && selection->table->calls)
		add_builtins(selection, picks, "self,inclusive", false);
	if (!selection->options->style.released_words && has_recursion(selection))
		add_builtins(selection, picks, "recursive", false);
}

static void add_choices(pick_list *picks, const choice_list *choices)
{
	array_for_each(choice, choices)
		add_pick(picks, (struct pick){ .choice = *choice, .pinned = true });
}

/* Adds a formula for each computed column that the user asked for, or for diff and change. */
static void add_formulas(const struct selection *selection, const pick_list *picks, pick_list *out)
{
	struct column_choice diff = builtin(selection, "diff");
	size_t nr_before = out->nr;

	array_for_each(pick, picks)
		if (pick->pinned && column_type_is_computed(pick->choice.type))
			add_pick(out,
				 (struct pick){ pick->choice, .pinned = true, .formula = true });
	if (out->nr > nr_before)
		return;
	add_pick(out, (struct pick){ diff, .pinned = true });
	add_pick(out, (struct pick){ diff, .pinned = true, .formula = true });
	add_pick(out, (struct pick){ builtin(selection, "change"), .formula = true });
}

/* A preset shows shares of the total, and that of a whole run is always 100%. */
static bool preset_chooses_columns(const struct selection *selection)
{
	const struct view_options *options = selection->options;

	return style_preset(&options->style)->leading_column && !options->replace_default &&
	       !table_is_of_runs(selection->table);
}

bool selection_can_be_compact(const struct selection *selection)
{
	const struct view_options *options = selection->options;

	return selection->sides->nr > 2 && !selection->table->usual_columns &&
	       !options->style.released_words && !options->style.preset && !options->columns.nr &&
	       !options->computed.nr && !options->formula && !options->periods;
}

static pick_list pick_columns(const struct selection *selection)
{
	const struct view_options *options = selection->options;
	pick_list picks = { 0 }, expanded = { 0 };

	if (!options->replace_default && !preset_chooses_columns(selection))
		add_defaults(selection, &picks);
	if (!preset_chooses_columns(selection))
		add_choices(&picks, &options->columns);
	add_choices(&picks, &options->computed);
	if (preset_chooses_columns(selection) && !options->computed.nr)
		add_builtins(selection, &picks, style_preset(&options->style)->result, true);
	if (preset_chooses_columns(selection))
		add_choices(&picks, &options->columns);
	if (options->formula)
		add_builtins(selection, &picks, FORMULA_COLUMN, true);

	array_for_each(pick, &picks) {
		if (column_type_is_formula(pick->choice.type))
			add_formulas(selection, &picks, &expanded);
		else
			add_pick(&expanded, *pick);
	}
	array_release(&picks);
	return expanded;
}

struct column selection_bind(const struct selection *selection, struct column_choice choice,
			     size_t position)
{
	size_t side = selection->sides->at[position];
	struct column column = {
		.type = choice.type,
		.base = choice.type->arity == FOR_EACH_VARIANT ? selection->sides->at[0] : side,
		.side = side,
		.is_baseline = !position,
		.scope = selection->options->scope,
		.style = &selection->options->style,
	};

	memcpy(column.arguments, choice.arguments, sizeof(column.arguments));
	return column;
}

static void add_column(const struct selection *selection, struct pick pick, size_t position,
		       column_list *out)
{
	enum arity arity = pick.choice.type->arity;
	struct column column = selection_bind(selection, pick.choice, position);

	column.pinned = pick.pinned;
	column.formula = pick.formula;
	if (arity == FOR_EACH_SIDE || (arity == FOR_BASELINE) == !position)
		array_push(out, column);
}

/* Repeats a group of columns for each side that they apply to. */
static void add_group(const struct selection *selection, const struct pick *picks, size_t nr_picks,
		      column_list *out)
{
	for (size_t position = 0; position < selection->sides->nr; position++)
		for (size_t i = 0; i < nr_picks; i++)
			add_column(selection, picks[i], position, out);
}

static void add_key(const struct selection *selection, size_t field, column_list *out)
{
	add_column(selection, (struct pick){ choice_of(&column_key), .pinned = true }, 0, out);
	array_last(out).field = field;
}

static void add_shown_keys(const struct selection *selection, column_list *out)
{
	const struct key_layout *layout = &selection->table->keys->layout;

	for (size_t field = 0; field < layout->nr; field++)
		if (options_show_field(selection->options, layout, field))
			add_key(selection, field, out);
}

static void mark_lookalikes(column_list *columns)
{
	array_for_each(column, columns)
		array_for_each(other, columns)
			if (other != column && other->side == column->side &&
			    other->formula == column->formula)
				column->has_lookalike |=
					column->formula || other->type == column->type;
}

void select_shown(const struct selection *selection, column_list *out)
{
	const struct view_options *options = selection->options;
	pick_list picks = pick_columns(selection);

	if (options->periods)
		add_builtins(selection, &picks, "period", true);
	if (preset_chooses_columns(selection)) {
		const char *leading = style_preset(&options->style)->leading_column;

		add_column(selection, (struct pick){ builtin(selection, leading), .pinned = true },
			   0, out);
		add_group(selection, picks.at, picks.nr, out);
	} else {
		/* A variant's figures stay together, and so do a statistic's sides. */
		for (size_t start = 0, end = 1; start < picks.nr; start = end++) {
			while (end < picks.nr &&
			       picks.at[start].choice.type->arity == FOR_EACH_VARIANT &&
			       picks.at[end].choice.type->arity == FOR_EACH_VARIANT)
				end++;
			add_group(selection, &picks.at[start], end - start, out);
		}
	}
	add_shown_keys(selection, out);
	mark_lookalikes(out);
	array_release(&picks);
}

static void add_order(const struct selection *selection, struct column_choice choice,
		      size_t position, column_list *out)
{
	add_column(selection, (struct pick){ .choice = choice },
		   choice.type->arity == FOR_BASELINE ? 0 : position, out);
}

/* perf diff's order: one variant's result, the baseline, each result in turn, the key. */
void select_order(const struct selection *selection, column_list *out)
{
	const struct view_options *options = selection->options;
	size_t nr_sides = selection->sides->nr;
	size_t position = MIN(MAX(options->order_variant, 1), nr_sides - 1);
	struct column_choice result = builtin(selection, style_preset(&options->style)->result);
	int place = key_layout_find(&selection->table->keys->layout, options->order_field);

	if (options->computed.nr && !column_type_is_formula(options->computed.at[0].type))
		result = options->computed.at[0];

	if (options->order.type == &column_key && place >= 0)
		add_key(selection, (size_t)place, out);
	else if (options->order.type && options->order.type->arity == FOR_EACH_SIDE)
		add_order(selection, options->order, options->order_by_baseline ? 0 : position,
			  out);
	else if (options->order.type && options->order.type != &column_key)
		add_order(selection, options->order, position, out);
	/* -c ranks the branches of a tree, but would make nonsense of a flat sequence. */
	if (selection->table->in_order && !(options->computed.nr && selection->table->nested))
		return;
	if (selection->is_compact && !options->order_by_baseline && !options->order_variant)
		add_order(selection, builtin(selection, "gravest-diff"), 0, out);
	if (!options->order_by_baseline)
		add_order(selection, result, position, out);
	add_order(selection, builtin(selection, "baseline"), 0, out);
	for (size_t other = 1; other < nr_sides; other++)
		if (other != position || options->order_by_baseline)
			add_order(selection, result, other, out);
	for (size_t field = 0; field < selection->table->keys->layout.nr; field++)
		add_key(selection, field, out);
}

void column_list_release(column_list *columns)
{
	array_for_each(column, columns)
		column_release(column);
	array_release(columns);
}
