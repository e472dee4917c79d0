#include "ui/report/detail.h"

#include "ui/column/evaluate.h"
#include "ui/report/plot.h"
#include "util/base/alloc.h"

#include <math.h>

struct detail {
	struct view *view;
	const struct row *row;
	enum scope scope;
	struct style style;
	struct unit unit;
	headline_list *out;
	struct strbuf text, scratch;
};

static void add_names(struct detail *detail)
{
	const struct key_set *keys = detail->view->table->keys;

	row_describe_key(detail->row, &detail->text);
	headline_add(detail->out, "row", &detail->text, TONE_PLAIN);

	array_for_each(former, &keys->former_names)
		if (former->key == detail->row->key_id)
			strbuf_add_item(&detail->text, former->name);
	if (detail->text.len)
		headline_add(detail->out, "merged from", &detail->text, TONE_PLAIN);
}

/* The mean, extremes and percentiles of a side's calls. */
static void add_statistics(struct detail *detail, const struct accum *calls)
{
	static const int percentiles[] = { 50, 95, 99 };
	struct cell extents = { .kind = CELL_RANGE,
				.value = accum_mean(calls),
				.unit = detail->unit,
				.low = accum_min(calls),
				.high = accum_max(calls) };

	strbuf_addstr(&detail->text, "mean ");
	cell_format(&extents, &detail->style, &detail->text);
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++) {
		number value = accum_quantile(calls, percentiles[i] / 100.0);

		/* Of few values, a high percentile is only the maximum again. */
		if (isnan(value) || calls->count * (uint64_t)(100 - percentiles[i]) < 100)
			continue;
		strbuf_addf(&detail->text, "  p%d ", percentiles[i]);
		unit_format(&detail->text, detail->unit, value, false, &detail->style);
	}
	headline_add(detail->out, "", &detail->text, TONE_PLAIN);
}

/* Plots one set of values for each side shown, all on one axis. An empty set is left out. */
static void add_plots(struct detail *detail, const char *noun, const struct accum *sets, int width)
{
	const side_choice *sides = &detail->view->sides;
	struct axis axis = axis_for(sets, sides->nr, width);
	struct strbuf topic = { 0 };

	if (!axis.width)
		return;
	for (size_t i = 0; i < sides->nr; i++) {
		if (isnan(accum_mean(&sets[i])))
			continue;
		strbuf_reset(&topic);
		headline_side_topic(detail->view, i, &topic);
		strbuf_addf(&topic, " %ss", noun);
		plot_distribution(&axis, &sets[i], &detail->style, &detail->text);
		headline_add(detail->out, strbuf_str(&topic), &detail->text, TONE_PLAIN);
		add_statistics(detail, &sets[i]);
	}
	plot_axis(&axis, detail->unit, &detail->style, &detail->text);
	headline_add(detail->out, "", &detail->text, TONE_DIM);
	strbuf_release(&topic);
}

/* Runs where a side has several, since they show the noise; otherwise single calls. */
static void add_distributions(struct detail *detail, int width)
{
	const struct table *table = detail->view->table;
	const side_choice *sides = &detail->view->sides;
	struct accum *sets = must_calloc(sides->nr, sizeof(*sets));
	bool over_runs = false;

	array_for_each(side, sides)
		over_runs |= table->sides[*side].nr_runs > 1 && row_has_runs(detail->row);
	array_for_each(side, sides) {
		const struct measure *measure = row_measure(detail->row, *side, detail->scope);
		struct accum *set = &sets[side - sides->at];

		if (over_runs)
			row_add_runs(detail->row, *side, detail->scope, set, true);
		else if (measure)
			accum_merge(set, &measure->pooled);
	}
	add_plots(detail, over_runs ? "run" : record_noun(table->metric.records), sets, width);
	for (size_t i = 0; i < sides->nr; i++)
		accum_release(&sets[i]);
	free(sets);
}

/* Adds the column's value, and its formula, for each side that it applies to. */
static void add_column(struct detail *detail, const struct column_type *type)
{
	struct view *view = detail->view;
	struct column_choice choice = options_choice(view->options, type);
	bool compares = type->arity == FOR_EACH_VARIANT, known = false;
	enum tone tone = TONE_PLAIN;

	/* Such a column goes through all the rows first. */
	if (type->prepare && view->table->entries.nr > MOST_LINES_FOR_A_KEY)
		return;
	for (size_t position = compares; position < view->sides.nr; position++) {
		struct column column = selection_bind(&view->selection, choice, position);

		column.scope = detail->scope;
		column.style = &detail->style;
		column_prepare(&column, view->table);
		struct cell cell = column_cell(&column, detail->row, &detail->scratch);

		if (detail->text.len)
			strbuf_addstr(&detail->text,
				      compares ? "   " : glyph(&detail->style, " → ", " -> "));
		cell_format(&cell, &detail->style, &detail->text);
		known |= cell.kind != CELL_ABSENT;
		tone = cell.tone;
		column.formula = true;
		if (compares && cell.kind != CELL_ABSENT && column_type_is_computed(type))
			strbuf_addf(&detail->text, " = %s",
				    column_cell(&column, detail->row, &detail->scratch).text);
		column_release(&column);
	}
	if (known)
		headline_add(detail->out, type->name, &detail->text, tone);
	strbuf_reset(&detail->text);
}

/* The comparisons, and the costs with and without callees. */
static bool belongs(const struct view *view, const struct column_type *type)
{
	if (type->arity == FOR_EACH_SIDE)
		return view->table->calls && (type->needs & (NEEDS_NESTING | NEEDS_STACKS));
	if (type->arity == FOR_BASELINE || type->names_side)
		return false;
	return (type->json && !type->on_request) ||
	       (view_shows(view, type) && column_type_is_computed(type));
}

void detail_lines(struct view *view, const struct row *row, enum scope scope, int width,
		  headline_list *out)
{
	struct detail detail = {
		.view = view,
		.row = row,
		.scope = scope,
		.style.ascii = view->options->style.ascii,
		.unit = unit_named(row_metric(row)->unit),
		.out = out,
	};

	add_names(&detail);
	/* The answer first, since a short screen shows only the start. */
	array_for_each(type, &view->options->registry->types)
		if (belongs(view, *type) && (*type)->judges)
			add_column(&detail, *type);
	add_distributions(&detail, width);
	array_for_each(type, &view->options->registry->types)
		if (belongs(view, *type) && !(*type)->judges)
			add_column(&detail, *type);
	strbuf_release(&detail.text);
	strbuf_release(&detail.scratch);
}
