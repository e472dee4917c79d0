#include "ui/report/header.h"

#include "ui/column/verdicts.h"
#include "ui/report/advice.h"
#include "ui/report/answer/sentence.h"
#include "ui/report/breakdown.h"
#include "ui/report/gpu-line.h"
#include "ui/report/headline.h"
#include "ui/view/render.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>

enum {
	MOST_SIDE_LINES = 3,
	SHORTEST_LABEL = 20,
	NOTABLE_UNPAIRED = 10, /* percent */
};

/* The columns of the lines about the sides. A narrow screen loses them from the right. */
enum side_part {
	PART_LABEL,
	PART_RUNS,
	PART_TOTAL,
	PART_SCALE,
	PART_RECORDS,
	PART_OTHER_TOTAL,
	PART_PROCESSES,
	PART_PROGRAM,
	PART_HOST,
	NR_PARTS,
};

struct side_line {
	struct strbuf parts[NR_PARTS];
};

static void add_value(struct strbuf *out, const char *unit, number value)
{
	if (!isnan(value))
		unit_format(out, unit_named(unit), value, false, &(struct style){ 0 });
}

/* A trace's calls and bytes are for each run, as its total is. Samples show how much was seen. */
static void describe_records(struct side_line *line, const struct table *table, size_t side)
{
	const struct table *bytes = comparison_find_table(table->comparison, METRIC_BYTES);
	uint64_t count = row_pooled(table->total, side, SCOPE_SELF)->count;

	if (table->metric.records == RECORD_CALL && count)
		count = (uint64_t)llroundl(
			count / (table->sides[side].nr_runs * table->sides[side].divisor));
	if (count && !table_is_of_runs(table))
		number_format_count(&line->parts[PART_RECORDS], count,
				    record_noun(table->metric.records));
	if (bytes && bytes != table && !table_is_of_runs(table) &&
	    bytes->metric.prominence == METRIC_SECONDARY)
		add_value(&line->parts[PART_OTHER_TOTAL], bytes->metric.unit,
			  row_value(bytes->total, side, SCOPE_SELF));
}

static void describe_side(struct side_line *line, const struct gist *gist, size_t index)
{
	static const enum fact_id facts[] = { FACT_PROCESS, FACT_PROGRAM, FACT_HOST };
	const struct table *table = gist->table;
	const struct side *side = &table->comparison->sides.at[index];
	struct strbuf *parts = line->parts, raw = { 0 };

	text_escape(&parts[PART_LABEL], span_of(side->label));
	if (side->nr_runs > 1)
		number_format_count(&parts[PART_RUNS], side->nr_runs, "run");
	add_value(&parts[PART_TOTAL], gist->of_wall_time ? "ns" : table->metric.unit,
		  gist_total(gist, index));
	if (side->work > 0) {
		strbuf_addstr(&parts[PART_SCALE], "divided by ");
		number_format_exact(&parts[PART_SCALE], side->work);
	} else if (table->sides[index].divisor != 1) {
		strbuf_addstr(&parts[PART_SCALE], "scaled");
	}
	describe_records(line, table, index);
	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		if (facts_known(&side->facts, facts[i]))
			facts_describe(&side->facts, facts[i], &raw);
		text_escape(&parts[PART_PROCESSES + i], strbuf_span(&raw));
		strbuf_release(&raw);
	}
}

static int widest_part(const struct side_line *lines, size_t count, enum side_part part)
{
	int most = 0;

	for (size_t i = 0; i < count; i++)
		most = MAX(most, text_width(strbuf_span(&lines[i].parts[part])));
	return most;
}

/* Gives each part its width, or 0 to leave it out. Labels make room for the figures. */
static void fit_parts(int widths[NR_PARTS], struct side_line *lines, size_t count, int room,
		      const struct style *style)
{
	struct shortener labels = { GRAMMAR_PATH, BREVITY_WHOLE, style };
	int label_room = room;

	for (enum side_part part = PART_RUNS; part < NR_PARTS; part++) {
		widths[part] = widest_part(lines, count, part);
		label_room -=
			part <= PART_OTHER_TOTAL && widths[part] ? COLUMN_GAP + widths[part] : 0;
	}
	label_room = MAX(label_room, MIN(SHORTEST_LABEL, room / 2));
	for (size_t i = 0; i < count; i++)
		shortener_learn(&labels, strbuf_span(&lines[i].parts[PART_LABEL]), label_room);
	shortener_settle(&labels);
	for (size_t i = 0; i < count; i++) {
		char *label = strbuf_detach(&lines[i].parts[PART_LABEL]);

		shortener_apply(&labels, span_of(label), label_room, &lines[i].parts[PART_LABEL]);
		free(label);
	}
	shortener_release(&labels);

	room -= widths[PART_LABEL] = widest_part(lines, count, PART_LABEL);
	for (enum side_part part = PART_RUNS; part < NR_PARTS; part++) {
		room -= widths[part] ? COLUMN_GAP + widths[part] : 0;
		if (room < 0)
			widths[part] = 0;
	}
}

/* Figures line up on the right, and words on the left. Leaves the line empty. */
static void join_parts(struct side_line *line, const int widths[NR_PARTS], struct strbuf *out)
{
	int owed = -COLUMN_GAP;

	for (enum side_part part = 0; part < NR_PARTS; part++) {
		struct span text = strbuf_span(&line->parts[part]);
		bool is_figure = part > PART_LABEL && part < PART_PROGRAM;
		int spare = widths[part] - text_width(text);

		if (widths[part])
			owed += COLUMN_GAP + (is_figure ? spare : 0);
		if (widths[part] && text.len) {
			strbuf_repeat(out, " ", owed);
			strbuf_add(out, text);
			owed = 0;
		}
		owed += widths[part] && !is_figure ? spare : 0;
		strbuf_release(&line->parts[part]);
	}
}

/* If there is no room for all the sides, only the two that the answer is about. */
static void add_sides(const struct view *view, const struct gist *gist, int width, bool all,
		      headline_list *out)
{
	struct side_line lines[MOST_SIDE_LINES] = { 0 };
	struct strbuf topic = { 0 }, text = { 0 };
	size_t first = out->nr, count = 0;
	int widths[NR_PARTS];

	for (size_t i = 0; i < view->sides.nr; i++) {
		if (i && !all && view->sides.at[i] != gist->pair.variant)
			continue;
		describe_side(&lines[count++], gist, view->sides.at[i]);
		headline_side_topic(view, i, &topic);
		headline_add(out, topic.at, &text, TONE_PLAIN);
		strbuf_release(&topic);
	}
	fit_parts(widths, lines, count, width - headline_indent(out, width), &view->options->style);
	for (size_t i = 0; i < count; i++) {
		join_parts(&lines[i], widths, &text);
		free(out->at[first + i].text);
		out->at[first + i].text = strbuf_detach(&text);
	}
}

/* What the table cannot be read without. */
static void gather_needed_notes(struct view *view, const struct gist *gist, strlist *notes)
{
	const struct table *table = view->table;
	struct strbuf constants = { 0 }, remedy = { 0 }, legend = { 0 };

	if (gist->unsettled) {
		gist_remedy(gist, &remedy);
		array_push(notes, strbuf_detach(&remedy));
	}
	if (table->remarks.nr)
		strlist_add(notes, span_of(table->brief_remark ? table->brief_remark
							       : table->remarks.at[0].text));
	view_describe_strip(view, &legend);
	if (legend.len)
		array_push(notes, strbuf_detach(&legend));
	view_describe_constants(view, &constants);
	if (constants.len)
		array_push(notes, strbuf_detach(&constants));
	for (enum caveat caveat = CAVEAT_NONE + 1; caveat < NR_CAVEATS; caveat++)
		if (shows_caveat(view, caveat))
			strlist_addf(notes, "%s %s", caveat_notes[caveat].sign,
				     caveat_notes[caveat].gist);
}

/* The most useful first. */
static void gather_other_notes(const struct view *view, const struct gist *gist, const char *more,
			       strlist *notes)
{
	const struct table *memory =
		comparison_find_table(gist->table->comparison, METRIC_PEAK_MEMORY);
	const struct causes *causes = &gist->table->comparison->causes;
	struct strbuf text = { 0 };

	if (memory && memory != gist->table &&
	    row_judgement(memory->total, (struct side_pair){ gist->pair.base, gist->pair.variant })
			    .verdict == VERDICT_WORSE)
		strlist_addf(notes, "%s is worse too", METRIC_PEAK_MEMORY);
	if (gist->table->metric.kind == METRIC_LEVEL && gist->nr_worse + gist->nr_better > 1)
		strlist_addf(notes, "%zu worse and %zu better of %zu", gist->nr_worse,
			     gist->nr_better, gist->nr_rows);
	if (causes->await_request)
		strlist_addf(notes, "--why finds the cause");
	else if (causes->list.nr && !causes->is_sure && !causes->phase_noun)
		strlist_addf(notes, "--why lists the edits that may be to blame");
	if (view->sides.nr > MOST_SIDE_LINES)
		strlist_addf(notes, "%zu sides in all", view->sides.nr);
	if (gist->table->metric.records == RECORD_SAMPLE &&
	    breakdown_coverage(view, "", &text) >= NOTABLE_UNPAIRED)
		strlist_add(notes, strbuf_span(&text));
	if (view->sides.nr > 1 && gist->nr_runs < RUNS_FOR_A_VERDICT)
		strlist_addf(notes, "for a verdict: %s", how_to_repeat(view->table));
	if (gist->table->metric.kind == METRIC_OVERLAPPING)
		strlist_addf(notes, "times include nested calls");
	if (notes->nr)
		strlist_addf(notes, "%s has the rest", more);
	strbuf_release(&text);
}

/* Unless `text` is empty, which it then becomes. */
static void add_remark(struct strbuf *text, headline_list *out)
{
	if (!text->len) {
		strbuf_release(text);
		return;
	}

	text->at[0] = (char)toupper((unsigned char)text->at[0]);
	headline_add(out, NULL, text, TONE_DIM);
}

/* All that is needed, and with a way to see `more`, as much else as fits on the line. */
static void add_notes(struct view *view, const struct gist *gist, int width, const char *more,
		      headline_list *out)
{
	struct strbuf text = { 0 };
	strlist notes = { 0 };

	gather_needed_notes(view, gist, &notes);

	size_t nr_needed = notes.nr;

	if (more)
		gather_other_notes(view, gist, more, &notes);
	for (size_t i = 0; i < notes.nr; i++) {
		size_t len = text.len;

		strbuf_addf(&text, "%s%s", len ? "; " : "", notes.at[i]);
		if (i >= nr_needed && text_width(strbuf_span(&text)) > width)
			strbuf_truncate(&text, len);
	}
	add_remark(&text, out);
	strlist_release(&notes);
}

/* Beside the table of GPU work, its times matter more than the notes that can be done without. */
static void add_brief_notes(struct view *view, const struct gist *gist, int width, const char *more,
			    size_t room, headline_list *out)
{
	const struct side *sides = view->table->comparison->sides.at;
	struct strbuf gpu = { 0 };

	gpu_line(&sides[view->sides.nr > 1 ? gist->pair.base : gist->pair.variant],
		 &sides[gist->pair.variant], &view->options->style, width, &gpu);
	headline_zoom(view, out);
	if (gpu.len && out->nr + 2 > room && !strcmp(view->table->metric.name, METRIC_GPU))
		more = NULL;
	add_notes(view, gist, width, more, out);
	headline_wrap(out, width);
	if (gpu.len && out->nr < room)
		headline_add(out, NULL, &gpu, TONE_PLAIN);
	strbuf_release(&gpu);
}

bool header_is_brief(const struct view *view, int width)
{
	return width && !view->options->verbose;
}

static void add_full_header(struct view *view, bool is_first, headline_list *out)
{
	struct strbuf constants = { 0 };

	if (is_first)
		headline_sides(view, out);
	headline_totals(view, is_first, out);
	view_describe_constants(view, &constants);
	add_remark(&constants, out);
}

void header_lines(struct view *view, int width, bool is_first, const char *more, headline_list *out)
{
	bool is_brief = header_is_brief(view, width);
	struct gist gist = gist_of(view->table, view->options);
	struct gist answer = is_first ? gist_of_report(&gist, view->options) : gist;
	headline_list notes = { 0 };
	struct strbuf text = { 0 };

	if (is_brief ||
	    ((is_first || view->table->own_answer) && !view->options->style.separated)) {
		enum tone tone = gist_sentence(&answer, &view->options->style, width, &text);

		headline_add(out, NULL, &text, tone);
	}
	if (!is_brief || view->table->own_answer) {
		add_full_header(view, is_first, out);
		return;
	}
	headline_wrap(out, width);

	size_t taken = out->nr + (view->sides.nr <= MOST_SIDE_LINES ? view->sides.nr : 2);

	if (is_first)
		add_brief_notes(view, &answer, width, more,
				BRIEF_HEADER_LINES - MIN(taken, BRIEF_HEADER_LINES), &notes);
	else
		add_notes(view, &answer, width, NULL, &notes);
	headline_wrap(&notes, width);
	if (is_first)
		add_sides(view, &gist, width,
			  view->sides.nr <= MOST_SIDE_LINES &&
				  out->nr + view->sides.nr + notes.nr <= BRIEF_HEADER_LINES,
			  out);
	array_for_each(note, &notes)
		array_push(out, *note);
	array_release(&notes);
}

void header_of_causes(const struct causes *causes, const struct view_options *options, int width,
		      headline_list *out)
{
	struct view_options chosen = *options;
	struct strbuf text = { 0 };
	struct view view;

	chosen.pair = (struct pair_choice){ true, causes->pair.base, causes->pair.variant };
	view_init(&view, causes->table->total->table, &chosen, NULL);

	struct gist gist = gist_of(view.table, &chosen);

	headline_add(out, NULL, &text, gist_sentence(&gist, &options->style, width, &text));
	if (width)
		headline_wrap(out, width);
	add_sides(&view, &gist, width ? width : INT_MAX, true, out);
	view_release(&view);
}
