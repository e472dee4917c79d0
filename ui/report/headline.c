#include "ui/report/headline.h"

#include "ui/report/advice.h"
#include "ui/report/answer/gist.h"
#include "ui/report/breakdown.h"
#include "ui/report/warnings.h"
#include "util/base/alloc.h"

#include <math.h>

#define PART_GAP "   "

static void describe_side(const struct view *view, size_t index, struct strbuf *out)
{
	const struct side *side = &view->table->comparison->sides.at[index];
	const struct metric *metric = &view->table->metric;
	const struct measure *total = row_measure(view->table->total, index, SCOPE_SELF);
	const char *separator = PART_GAP;

	strbuf_addstr(out, side->label);
	if (side->paths.nr == 1 && strcmp(side->label, side->paths.at[0]) != 0)
		strbuf_addf(out, " (%s)", side->paths.at[0]);
	if (side->nr_runs > 1) {
		strbuf_addstr(out, separator);
		number_format_count(out, side->nr_runs, "run");
		separator = ", ";
	}
	if (total && metric->records != RECORD_CALL && metric->prominence != METRIC_OF_RUN) {
		strbuf_addstr(out, separator);
		number_format_count(out, total->pooled.count, record_noun(metric->records));
		separator = PART_GAP;
	}
	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		if (!fact_types[id].prefix || !facts_known(&side->facts, id))
			continue;
		strbuf_addstr(out, separator);
		facts_describe(&side->facts, id, out);
		separator = ", ";
	}
	if (side->work > 0) {
		strbuf_addf(out, "%svalues divided by ", separator);
		number_format_exact(out, side->work);
	} else if (view->table->sides[index].divisor != 1) {
		strbuf_addf(out, "%sscaled to the baseline's total", separator);
	}
}

/* A quantity that each side has one of. NAN where it is unknown. */
typedef number quantity_fn(const struct table *table, size_t side);

static number total_value(const struct table *table, size_t side)
{
	return row_value(table->total, side, SCOPE_SELF);
}

static number wall_time(const struct table *table, size_t side)
{
	return side_wall_time(&table->comparison->sides.at[side]);
}

static number nr_calls(const struct table *table, size_t side)
{
	number count = row_pooled(table->total, side, SCOPE_SELF)->count;

	return table->sides[side].nr_runs
		       ? count / (table->sides[side].nr_runs * table->sides[side].divisor)
		       : NAN;
}

static void add_change(struct strbuf *out, number before, number after)
{
	const struct style readable = { 0 };

	if (isnan(before) || isnan(after) || (before == 0 && after != 0))
		return;
	strbuf_addstr(out, " (");
	if (before == after)
		strbuf_addstr(out, "same");
	else if (after / before >= 2)
		unit_format(out, (struct unit){ .kind = UNIT_FACTOR }, after / before, false,
			    &readable);
	else
		unit_format(out, (struct unit){ .kind = UNIT_PERCENT },
			    100 * (after - before) / before, true, &readable);
	strbuf_addch(out, ')');
}

void headline_value(struct strbuf *out, const struct style *style, size_t position, number before,
		    number value, struct unit unit)
{
	const struct style readable = { .ascii = style->ascii };
	struct cell cell = cell_number(value);

	cell.unit = unit;
	if (position)
		strbuf_addstr(out, position > 1 ? ", " : glyph(&readable, " → ", " -> "));
	cell_format(&cell, &readable, out);
	if (position)
		add_change(out, before, value);
}

static void add_quantity(struct strbuf *out, const struct view *view, const struct table *table,
			 quantity_fn *quantity, struct unit unit)
{
	for (size_t i = 0; i < view->sides.nr; i++)
		headline_value(out, &view->options->style, i, quantity(table, view->sides.at[0]),
			       quantity(table, view->sides.at[i]), unit);
}

void headline_row_change(const struct view *view, const struct row *row, enum scope scope,
			 struct strbuf *out)
{
	for (size_t i = 0; i < view->sides.nr; i++)
		headline_value(out, &view->options->style, i,
			       row_value(row, view->sides.at[0], scope),
			       row_value(row, view->sides.at[i], scope),
			       unit_named(row_metric(row)->unit));
}

static bool any_side_has(const struct view *view, const struct table *table, quantity_fn *quantity)
{
	array_for_each(side, &view->sides)
		if (quantity(table, *side) > 0)
			return true;
	return false;
}

static enum tone tone_of(const struct view *view, const struct table *table, quantity_fn *quantity)
{
	if (view->sides.nr != 2)
		return TONE_PLAIN;
	return tone_of_change(&table->metric, quantity(table, view->sides.at[1]) -
						      quantity(table, view->sides.at[0]));
}

static void add_geometric_mean(const struct view *view, struct side_pair pair, struct strbuf *out)
{
	uint64_t count, nr_paired = 0;
	number mean = geometric_mean_ratio(view->table, pair, &count);

	array_for_each(row, &view->table->entries)
		nr_paired += row_measure(*row, pair.variant, SCOPE_SELF) &&
			     row_measure(*row, pair.base, SCOPE_SELF);
	strbuf_addstr(out, out->len ? ", " : "geometric mean of ");
	number_format_count(out, count, "paired row");
	add_change(out, 1, mean);
	if (nr_paired > count)
		strbuf_addf(out, ", without %ju that %s not above 0",
			    (uintmax_t)(nr_paired - count), nr_paired - count == 1 ? "is" : "are");
}

static void add_total(const struct view *view, const struct table *table, headline_list *out)
{
	const struct table *errors = comparison_find_table(table->comparison, METRIC_ERRORS);
	const struct unit count = { .kind = UNIT_COUNT };
	struct strbuf text = { 0 };

	add_quantity(&text, view, table, total_value, unit_named(table->metric.unit));
	enum tone tone =
		describe_total_verdicts(view, table, tone_of(view, table, total_value), &text);

	if (table->metric.kind == METRIC_OVERLAPPING) {
		strbuf_addf(&text, PART_GAP "summed; nested %s twice",
			    strcmp(table->metric.unit, "ns") ? "entries count" : "time counts");
	} else if (table->metric.records == RECORD_CALL) {
		strbuf_addstr(&text, PART_GAP "calls ");
		add_quantity(&text, view, table, nr_calls, count);
	} else if (table->metric.records == RECORD_SAMPLE && table == view->table) {
		breakdown_coverage(view, PART_GAP, &text);
	}
	headline_add(out, table->metric.name, &text, tone);

	if (table->metric.kind != METRIC_OVERLAPPING || table->metric.records != RECORD_CALL)
		return;
	add_quantity(&text, view, table, nr_calls, count);
	if (errors && any_side_has(view, errors, nr_calls)) {
		strbuf_addstr(&text, PART_GAP "failed ");
		add_quantity(&text, view, errors, nr_calls, count);
	}
	headline_add(out, "all calls", &text, TONE_PLAIN);
}

/* Of the instructions that were counted as `cycles` were. */
static const struct table *instructions_beside(const struct table *cycles)
{
	struct span meaning = span_of(metric_meaning(&cycles->metric));
	struct span modifiers = span_skip(meaning, strcspn(meaning.at, ":"));

	if (!span_is(span_between(meaning.at, modifiers.at), METRIC_CYCLES))
		return NULL;
	char *name = must_asprintf(METRIC_INSTRUCTIONS "%s", modifiers.at);
	const struct table *instructions = comparison_find_table(cycles->comparison, name);

	free(name);
	return instructions;
}

static number instructions_per_cycle(const struct table *cycles, size_t side)
{
	number nr_cycles = total_value(cycles, side);

	return nr_cycles > 0 ? total_value(instructions_beside(cycles), side) / nr_cycles : NAN;
}

static void add_instructions_per_cycle(const struct view *view, headline_list *out)
{
	struct strbuf text = { 0 };

	array_for_each(cycles, &view->table->comparison->tables) {
		const struct table *counts[] = { *cycles, instructions_beside(*cycles) };

		if (!counts[1])
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
			if (counts[i] != view->table)
				add_total(view, counts[i], out);
		add_quantity(&text, view, *cycles, instructions_per_cycle,
			     (struct unit){ .kind = UNIT_SCORE });
		headline_add(out, "IPC", &text, TONE_PLAIN);
	}
}

void headline_facts(const struct side *side, headline_list *out)
{
	struct strbuf text = { 0 };

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		if (!facts_known(&side->facts, id))
			continue;
		strbuf_addf(&text, "%s: ", fact_types[id].name);
		facts_list(&side->facts, id, &text);
		headline_add(out, "", &text, TONE_DIM);
	}
}

void headline_side_topic(const struct view *view, size_t position, struct strbuf *out)
{
	strbuf_addstr(out, view->sides.nr == 1 ? "run" : position ? "variant" : "baseline");
	if (view->sides.nr > 2)
		strbuf_addf(out, "/%zu", view->sides.at[position]);
}

static number zoomed_value(const struct view *view, size_t position)
{
	number sum = 0;

	array_for_each(row, &view->table->entries)
		if (outline_is_in_zoom(view->options, *row))
			sum += row_value(*row, view->sides.at[position], SCOPE_SELF);
	return sum;
}

/* The columns of these fields are left out, so their values belong here. */
void headline_zoom(const struct view *view, headline_list *out)
{
	const struct key_layout *layout = &view->table->keys->layout;
	struct strbuf text = { 0 };

	for (const struct field *field = layout->fields; field < layout->fields + layout->nr;
	     field++) {
		if (!view->options->zoom[field->id])
			continue;
		strbuf_add_item(&text, field->name);
		strbuf_addf(&text, " %s", view->options->zoom[field->id]);
	}
	if (!text.len)
		return;
	if (table_adds_up(view->table)) {
		strbuf_addstr(&text, PART_GAP);
		for (size_t i = 0; i < view->sides.nr; i++)
			headline_value(&text, &view->options->style, i, zoomed_value(view, 0),
				       zoomed_value(view, i), unit_named(view->table->metric.unit));
	}
	headline_add(out, "within", &text, TONE_PLAIN);
}

void headline_across_tables(const struct view *view, headline_list *out)
{
	struct strbuf text = { 0 };

	array_for_each(note, &view->table->comparison->keys.notes)
		strbuf_add_item(&text, *note);
	if (text.len)
		headline_add(out, "paired", &text, TONE_PLAIN);
	add_instructions_per_cycle(view, out);
}

void headline_sides(const struct view *view, headline_list *out)
{
	const struct comparison *comparison = view->table->comparison;
	struct strbuf topic = { 0 }, text = { 0 };

	for (size_t i = 0; i < view->sides.nr && !view->table->own_answer; i++) {
		strbuf_reset(&topic);
		headline_side_topic(view, i, &topic);
		describe_side(view, view->sides.at[i], &text);
		headline_add(out, strbuf_str(&topic), &text, TONE_PLAIN);
		if (view->options->verbose)
			headline_facts(&comparison->sides.at[view->sides.at[i]], out);
	}
	strbuf_release(&topic);

	headline_across_tables(view, out);
	headline_zoom(view, out);
}

static void add_activity(const struct view *view, enum activity_figure figure, headline_list *out)
{
	const struct side *sides = view->table->comparison->sides.at;
	const struct metric *metric = &activity_metrics[figure];
	number before = side_activity(&sides[view->sides.at[0]], figure);
	struct strbuf text = { 0 };

	if (isnan(before) || metric_same(metric, &view->table->metric))
		return;
	for (size_t i = 0; i < view->sides.nr; i++)
		headline_value(&text, &view->options->style, i, before,
			       side_activity(&sides[view->sides.at[i]], figure),
			       unit_named(metric->unit));
	headline_add(out, figure == GPU_COMMUNICATION ? "gpu-comm" : metric->name, &text,
		     TONE_PLAIN);
}

static void add_totals(const struct view *view, headline_list *out)
{
	const struct table *table = view->table->total->table;
	struct strbuf text = { 0 };

	if (table->metric.kind == METRIC_LEVEL) {
		for (size_t i = 1; i < view->sides.nr; i++)
			add_geometric_mean(view, view_pair(view, i), &text);
		headline_add(out, table->metric.name, &text,
			     describe_total_verdicts(view, table, TONE_PLAIN, &text));
		return;
	}
	if (table->metric.kind == METRIC_OVERLAPPING && any_side_has(view, table, wall_time)) {
		add_quantity(&text, view, table, wall_time, unit_named("ns"));
		headline_add(out, "wall time", &text, tone_of(view, table, wall_time));
	}
	add_total(view, table, out);
	for (size_t i = 1; i < view->sides.nr; i++) {
		breakdown_by_object(view, view->sides.at[i], &text);
		if (text.len)
			headline_add(out, "by object", &text, TONE_PLAIN);
	}
	array_for_each(other, &table->comparison->tables)
		if ((*other)->metric.prominence == METRIC_SECONDARY &&
		    strcmp((*other)->metric.name, METRIC_SELF) != 0 &&
		    table->metric.prominence == METRIC_PRIMARY)
			add_total(view, *other, out);
}

static void add_findings(const struct table *table, const finding_list *findings,
			 headline_list *out)
{
	struct strbuf text = { 0 };

	array_for_each(finding, findings) {
		if (!isnan(finding->amount)) {
			unit_format(&text, unit_named(table->metric.unit), finding->amount, true,
				    &(struct style){ 0 });
			strbuf_addstr(&text, "  ");
		}
		strbuf_addstr(&text, finding->text);
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
}

static void add_each(const strlist *sentences, const char *topic, enum tone tone,
		     headline_list *out)
{
	struct strbuf text = { 0 };

	array_for_each(sentence, sentences) {
		strbuf_addstr(&text, *sentence);
		headline_add(out, topic, &text, tone);
	}
}

void headline_warnings(const struct view *view, enum tone tone, headline_list *out)
{
	strlist warnings =
		warnings_grouped(&view->table->comparison->warnings, view->options->verbose);

	add_each(&warnings, "warning", tone, out);
	strlist_release(&warnings);
	add_each(&view->table->comparison->notices, "notice", TONE_PLAIN, out);
}

void headline_remarks(const struct view *view, headline_list *out)
{
	add_findings(view->table, &view->table->remarks, out);
}

void headline_totals(const struct view *view, bool is_first, headline_list *out)
{
	if (!view->table->own_answer)
		add_totals(view, out);
	for (enum activity_figure figure = 0;
	     is_first && !view->options->style.separated && figure < NR_ACTIVITY_FIGURES; figure++)
		add_activity(view, figure, out);
	headline_remarks(view, out);
	if (!view->table->remarks.nr)
		headline_verdict_advice(view, is_first, out);
}

void headline_footer(const struct view *view, headline_list *out)
{
	add_findings(view->table, &view->table->footer, out);
}
