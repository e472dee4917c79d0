#include "ui/report/answer/sentence.h"

#include "ui/column/verdicts.h"
#include "ui/report/answer/causes.h"
#include "ui/view/render.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"
#include "util/pair/names.h"

#include <ctype.h>
#include <math.h>

enum {
	LONGEST_NAME = 48,
	SHORTEST_NAME = 20,
	MOST_SHARE = 102, /* percent; a little more than all of a change is all of it */
};

/* What a sentence leaves out. Each step includes those before it. */
enum economy {
	WHOLE,
	NO_FILLER,
	NO_AMOUNT,     /* of the total, whose percentage stays */
	NO_DECORATION, /* in the row's name */
	SHORT_WORDS,
	OWN_NAME,
};

struct speaker {
	const struct gist *gist;
	const struct style *style;
	enum economy economy;
	int name_width;
	struct strbuf *out;
};

static void add_number(const struct speaker *speaker, struct unit unit, number value, bool sign)
{
	unit_format(speaker->out, unit, value, sign, &(struct style){ 0 });
}

static void add_amount(const struct speaker *speaker, number value, bool sign)
{
	const struct gist *gist = speaker->gist;

	add_number(speaker, unit_named(gist->of_wall_time ? "ns" : gist->table->metric.unit), value,
		   sign);
}

/* "+25.9%", or "13.2x" from twice on. */
static void add_proportion(const struct speaker *speaker, number before, number after)
{
	if (after / before >= 2)
		add_number(speaker, (struct unit){ UNIT_FACTOR }, after / before, false);
	else
		add_number(speaker, (struct unit){ UNIT_PERCENT },
			   100 * (after - before) / fabsl(before), true);
}

const char *direction_word(const struct metric *metric, bool grew)
{
	bool is_time = !strcmp(metric->unit, "ns") || !strcmp(metric->unit, METRIC_CYCLES) ||
		       span_starts_with(span_of(metric_meaning(metric)), METRIC_CYCLES);

	if (is_time && metric->direction == LOWER_IS_BETTER)
		return grew ? "slower" : "faster";
	if (metric->direction == HIGHER_IS_BETTER && span_ends_with(span_of(metric->unit), "/s"))
		return grew ? "faster" : "slower";
	return grew ? "higher" : "lower";
}

static void add_opening(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;
	struct strbuf *out = speaker->out;
	size_t start = out->len;

	if (gist->direction)
		strbuf_addf(out, "%s%s",
			    !gist->verdict		     ? "looks "
			    : gist->verdict == VERDICT_NOISE ? "may be "
							     : "",
			    direction_word(&gist->table->metric, gist->direction > 0));
	else
		strbuf_addf(out, "%s%s",
			    gist->unclear   ? "no clear change"
			    : gist->verdict ? "no change"
					    : "similar",
			    gist->row && speaker->economy < OWN_NAME ? " overall" : "");
	out->at[start] = (char)toupper((unsigned char)out->at[start]);

	if (gist->among_variants)
		strbuf_addf(out, " in variant/%zu", gist->pair.variant);
	if (gist->verdict)
		return;
	if (gist->nr_runs >= RUNS_FOR_A_VERDICT)
		strbuf_addstr(out, " (untested)");
	else
		strbuf_addf(out, " (%s%s)", gist->nr_runs == 1 ? "one run" : "two runs",
			    speaker->economy < SHORT_WORDS ? " a side" : "");
}

static void add_subject(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;

	text_escape(speaker->out,
		    span_of(gist->of_wall_time ? "wall time" : gist->table->metric.name));
}

static const char *total_word(const struct gist *gist)
{
	return gist->unclear ? UNCLEAR : verdict_name(gist->verdict);
}

static void add_total(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;
	bool is_level = gist->table->metric.kind == METRIC_LEVEL;
	struct strbuf *out = speaker->out;

	add_subject(speaker);
	strbuf_addch(out, ' ');
	if (gist->before == gist->after) {
		strbuf_addstr(out, "is the same");
	} else if (gist->before == 0) {
		add_amount(speaker, gist->after, true);
	} else if (is_level || speaker->economy >= NO_AMOUNT) {
		add_proportion(speaker, gist->before, gist->after);
	} else {
		add_amount(speaker, gist->after - gist->before, true);
		strbuf_addstr(out, " (");
		add_proportion(speaker, gist->before, gist->after);
		strbuf_addch(out, ')');
	}
	if (is_level && gist->nr_rows > 1 && speaker->economy < OWN_NAME)
		strbuf_addstr(out,
			      speaker->economy < NO_FILLER ? " by geometric mean" : " overall");
	if (gist->verdict)
		strbuf_addf(out, ", %s", total_word(gist));
}

static bool names_the_row(const struct row *row, size_t field)
{
	const struct key_layout *layout = &row->table->keys->layout;
	int name = key_layout_name(layout);

	return *row->key[field] && (!key_layout_locates(layout, field) || !*row->key[name] ||
				    !strcmp(row->key[name], UNRESOLVED));
}

/* A line of code goes by its latest place, since its text would not read as a name. */
static bool add_place(const struct speaker *speaker, const struct row *row)
{
	static const int fields[] = { FIELD_LINE, FIELD_NEW, FIELD_OLD };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		int place = key_layout_find(&row->table->keys->layout, fields[i]);

		if (place >= 0 && *row->key[place]) {
			strbuf_addf(speaker->out, "%sline %s", fields[i] == FIELD_OLD ? "old " : "",
				    row->key[place]);
			return true;
		}
	}
	return false;
}

/* A bare number would not read as a name. */
static void add_numbered_noun(const struct speaker *speaker, int field)
{
	if (field == FIELD_RANK || field == FIELD_PHASE)
		strbuf_addf(speaker->out, "%s ", field_name(field));
}

static void add_name(const struct speaker *speaker, const struct row *row)
{
	struct strbuf name = { 0 };
	size_t start = speaker->out->len;

	if (add_place(speaker, row))
		return;
	for (size_t field = 0; field < row->table->keys->layout.nr; field++) {
		struct shortener shortener = { grammar_of(row->table, field), BREVITY_WHOLE,
					       speaker->style };

		if (!names_the_row(row, field))
			continue;
		strbuf_reset(&name);
		text_escape(&name, span_of(row->key[field]));
		if (text_width(strbuf_span(&name)) > READABLE_OWN_NAME)
			shortener.least = speaker->economy < NO_DECORATION ? BREVITY_COMPACT
									   : BREVITY_UNMARKED;
		if (speaker->economy >= OWN_NAME)
			shortener.least = BREVITY_OWN;
		strbuf_addstr(speaker->out, speaker->out->len > start ? " " : "");
		add_numbered_noun(speaker, row->table->keys->layout.fields[field].id);
		shortener_apply(&shortener, strbuf_span(&name), speaker->name_width, speaker->out);
		shortener_release(&shortener);
	}
	if (speaker->out->len == start)
		strbuf_addstr(speaker->out, "the row without a name");
	strbuf_release(&name);
}

/* A total that did not pass may not have moved at all, unless its row did. */
static bool has_change_to_explain(const struct gist *gist)
{
	return gist->direction && (gist->verdict != VERDICT_NOISE ||
				   verdict_is_significant(gist_verdict(gist, gist->row)));
}

static void add_row(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;
	const struct row *row = gist->row;
	const char *word = gist_verdict(gist, row) == row_judgement(row, gist->pair).verdict
				   ? row_verdict_word(row, gist->pair, &(struct style){ 0 })
				   : UNCLEAR;
	number before = row_covered(row, gist->pair.base, gist->pair.scope);
	number after = row_covered(row, gist->pair.variant, gist->pair.scope);
	number share = 100 * (after - before) / (gist->after - gist->before);
	struct strbuf *out = speaker->out;

	add_name(speaker, row);
	strbuf_addch(out, ' ');
	if (row_metric(row)->kind == METRIC_LEVEL && before != 0)
		add_proportion(speaker, before, after);
	else if (row_metric(row)->kind == METRIC_ADDITIVE && has_change_to_explain(gist) &&
		 share >= 1 && share < MOST_SHARE)
		strbuf_addf(out, "explains %.0Lf%%%s", MIN(share, 100),
			    speaker->economy < NO_FILLER ? " of it" : "");
	else
		unit_format(out, unit_named(row_metric(row)->unit), after - before, true,
			    &(struct style){ 0 });
	if (row_is_recursive(row) && speaker->economy < NO_FILLER)
		strbuf_addstr(out, ", counting recursion once");
	/* Without a verdict, the opening has already said that nothing is sure. */
	if (strcmp(word, total_word(gist)) != 0 &&
	    (gist->verdict || speaker->name_width > SHORTEST_NAME))
		strbuf_addf(out, " (%s)", word);
}

/* Where it happened is worth more than by how much, which the total and the table say too. */
static void add_span_details(const struct speaker *speaker, const struct causes *causes,
			     const struct cause *cause)
{
	if (speaker->economy < OWN_NAME || !(cause->where.rank || cause->where.phase)) {
		strbuf_addch(speaker->out, ' ');
		add_number(speaker, unit_named(causes->table->metric.unit), cause->diff, true);
	}
	cause_whereabouts(causes, cause, speaker->economy >= NO_DECORATION, speaker->out);
	if (cause->is_waiting)
		strbuf_addstr(speaker->out, " (waiting)");
}

static void add_cause(const struct speaker *speaker, const struct cause *cause)
{
	const struct causes *causes = &speaker->gist->table->comparison->causes;
	struct shortener shortener = { GRAMMAR_FUNCTION,
				       speaker->economy < OWN_NAME ? BREVITY_COMPACT : BREVITY_OWN,
				       speaker->style };
	struct strbuf name = { 0 }, *out = speaker->out;

	text_escape(&name, span_of(cause->function));
	/* A total that did not grow has nothing to be caused. */
	if (!causes->phase_noun && speaker->gist->direction <= 0)
		strbuf_addstr(out, "but slower in ");
	else if (!causes->phase_noun)
		strbuf_addstr(out, speaker->economy < SHORT_WORDS ? "caused by " : "cause: ");
	shortener_apply(&shortener, strbuf_span(&name), speaker->name_width, out);
	if (causes->phase_noun)
		add_span_details(speaker, causes, cause);
	if (cause->file && speaker->name_width > SHORTEST_NAME) {
		strbuf_addstr(out, " (");
		cause_place(cause, true, out);
		strbuf_addch(out, ')');
	}
	shortener_release(&shortener);
	strbuf_release(&name);
}

static void add_rows(const struct speaker *speaker, const char *separator)
{
	const struct gist *gist = speaker->gist;
	struct strbuf *out = speaker->out;

	const struct cause *cause =
		causes_sure(&gist->table->comparison->causes, gist->table, gist->pair);

	if (cause && (gist->direction > 0 || !cause->category ||
		      (cause->category && !gist->direction && gist->row &&
		       gist->after > gist->before && (cause->where.rank || cause->where.phase)))) {
		strbuf_addstr(out, separator);
		add_cause(speaker, cause);
		return;
	}
	/* A lone row would only repeat the total. */
	if (gist->nr_rows <= 1 && !(gist->row && gist->of_wall_time))
		return;
	if (!gist->row && speaker->economy >= OWN_NAME)
		return;
	strbuf_addstr(out, separator);
	if (gist->row) {
		add_row(speaker);
	} else if (gist->nr_unclear && !gist->unclear) {
		number_format_count(out, gist->nr_unclear, "row");
		strbuf_addstr(out, " " UNCLEAR);
	} else {
		strbuf_addstr(out, "no row stands out");
	}
}

static void describe_one_side(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;
	struct strbuf *out = speaker->out;

	strbuf_addstr(out, "One side alone: ");
	add_subject(speaker);
	if (gist->table->metric.kind != METRIC_LEVEL) {
		strbuf_addch(out, ' ');
		add_amount(speaker, gist->before, false);
	}
	if (!gist->row)
		return;
	strbuf_addstr(out, "; ");
	add_name(speaker, gist->row);
	strbuf_addstr(out, speaker->economy < SHORT_WORDS ? " has the most, " : " ");
	unit_format(out, unit_named(row_metric(gist->row)->unit),
		    row_covered(gist->row, gist->pair.base, SCOPE_SELF), false,
		    &(struct style){ 0 });
}

static void speak(const struct speaker *speaker)
{
	const struct gist *gist = speaker->gist;
	struct strbuf *out = speaker->out;

	if (gist->pair.base == gist->pair.variant) {
		describe_one_side(speaker);
	} else if (isnan(gist->after - gist->before)) {
		strbuf_addstr(out, "Nothing to compare: no row has ");
		add_subject(speaker);
		strbuf_addstr(out, " above 0 on both sides");
	} else if (gist->is_scaled) {
		strbuf_addstr(out, "Scaled to equal totals");
		add_rows(speaker, ": ");
	} else {
		add_opening(speaker);
		strbuf_addstr(out, ": ");
		add_total(speaker);
		if (gist->is_waiting)
			strbuf_addstr(out, ", but not CPU time; try --off-cpu");
		else if (gist->row || gist->before != gist->after)
			add_rows(speaker, "; ");
	}
	strbuf_addch(out, '.');
}

/* False if there is nothing more to leave out. */
static bool economize(struct speaker *speaker)
{
	if (speaker->economy < OWN_NAME)
		speaker->economy++;
	else if (speaker->name_width > SHORTEST_NAME)
		speaker->name_width--;
	else
		return false;
	return true;
}

void gist_remedy(const struct gist *gist, struct strbuf *out)
{
	const struct table *table = gist->table;
	size_t nr_runs = row_runs_to_settle(gist->unsettled, gist->pair);

	strbuf_addstr(out, "to settle it: ");
	if (nr_runs)
		strbuf_addf(out, "about %zu runs a side", nr_runs);
	else
		strbuf_addstr(out, "a quieter machine or a larger --min-change");
	if (!table->comparison->rules.paired &&
	    (table->metric.records == RECORD_SAMPLE || table_is_of_runs(table)))
		strbuf_addstr(out, ", or dft-record --duet");
}

enum tone gist_sentence(const struct gist *gist, const struct style *style, int width,
			struct strbuf *out)
{
	struct speaker speaker = { gist, style, WHOLE, LONGEST_NAME, out };
	size_t start = out->len;

	if (gist->table->own_answer) {
		text_escape(out, span_of(gist->table->own_answer));
		return TONE_PLAIN;
	}
	do {
		strbuf_truncate(out, start);
		speak(&speaker);
	} while (width && text_width(span_skip(strbuf_span(out), start)) > width &&
		 economize(&speaker));
	if (!width && gist->unsettled) {
		size_t next = out->len + 1;

		strbuf_addch(out, ' ');
		gist_remedy(gist, out);
		strbuf_addch(out, '.');
		out->at[next] = (char)toupper((unsigned char)out->at[next]);
	}
	return verdict_is_significant(gist->verdict) ? tone_of_verdict(gist->verdict) : TONE_PLAIN;
}

enum tone report_sentence(const struct table *table, const struct view_options *options,
			  struct strbuf *out)
{
	struct gist first = gist_of(table, options), gist = gist_of_report(&first, options);

	return gist_sentence(&gist, &options->style, 0, out);
}
