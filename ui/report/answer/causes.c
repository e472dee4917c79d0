#include "ui/report/answer/causes.h"

#include "ui/column/unit.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"
#include "util/compare/comparison.h"

#include <ctype.h>
#include <stdio.h>

#define INDENT "   "

enum {
	LEAST_NAME = 24,
	LONGEST_SPENT_NAME = 32,
};

static void add_shortened(struct strbuf *out, enum grammar grammar, const char *name, int width,
			  const struct style *style)
{
	struct shortener shortener = { grammar, BREVITY_WHOLE, style };
	struct strbuf escaped = { 0 };

	text_escape(&escaped, span_of(name));
	if (width)
		shortener_apply(&shortener, strbuf_span(&escaped), width, out);
	else
		strbuf_add(out, strbuf_span(&escaped));
	shortener_release(&shortener);
	strbuf_release(&escaped);
}

static void add_name(struct strbuf *out, const char *name, int width, const struct style *style)
{
	add_shortened(out, GRAMMAR_FUNCTION, name, width, style);
}

static void add_amount(struct strbuf *out, const struct causes *causes, number diff)
{
	unit_format(out, unit_named(causes->table->metric.unit), diff, true, &(struct style){ 0 });
}

void cause_place(const struct cause *cause, bool brief, struct strbuf *out)
{
	if (!cause->file)
		return;

	const char *start = basename(cause->file);

	if (!brief && start > cause->file)
		for (start--; start > cause->file && start[-1] != '/';)
			start--;
	text_escape(out, span_of(start));
	if (!cause->line_is_in_doubt)
		strbuf_addf(out, ":%d", cause->line);
}

void cause_whereabouts(const struct causes *causes, const struct cause *cause, bool brief,
		       struct strbuf *out)
{
	const char *const parts[][3] = { { " on", "rank", cause->where.rank },
					 { " in", causes->phase_noun, cause->where.phase } };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (!parts[i][2])
			continue;
		strbuf_addf(out, "%s %s ", brief ? "," : parts[i][0], parts[i][1]);
		text_escape(out, span_of(parts[i][2]));
	}
}

static void add_figures(struct strbuf *out, const struct causes *causes, const struct cause *cause,
			bool brief)
{
	number total = causes->whole;

	strbuf_addstr(out, cause->file ? "  " : "");
	cause_place(cause, brief, out);
	if (cause->is_guess) {
		strbuf_addstr(out, "  a guess");
		return;
	}
	strbuf_addstr(out, "  ");
	add_amount(out, causes, cause->diff);
	if (total > 0)
		strbuf_addf(out, " (%+.0Lf%%%s)", 100 * cause->diff / total,
			    brief ? "" : " of the baseline");
	strbuf_addf(out, "  %s%s", cause->verdict, cause->is_waiting ? ", waiting" : "");
}

void cause_title(const struct causes *causes, const struct cause *cause, const struct style *style,
		 int width, struct strbuf *out)
{
	int least = MIN(text_width(span_of(cause->function)), LEAST_NAME);
	struct strbuf figures = { 0 };

	add_figures(&figures, causes, cause, false);
	if (width && least + text_width(strbuf_span(&figures)) > width) {
		strbuf_reset(&figures);
		add_figures(&figures, causes, cause, true);
	}
	add_name(out, cause->function,
		 width ? MAX(width - text_width(strbuf_span(&figures)), least) : 0, style);
	strbuf_add(out, strbuf_span(&figures));
	strbuf_release(&figures);
}

/* As many as fit, and the first in any case. `own` is called "itself", and may be NULL. */
static void add_spending(struct strbuf *out, const struct causes *causes, const spending_list *list,
			 const char *own, const struct style *style, int width)
{
	array_for_each(spending, list) {
		size_t len = out->len;

		strbuf_addstr(out, spending > list->at ? ", " : "");
		if (own && !strcmp(spending->function, own))
			strbuf_addstr(out, "itself");
		else
			add_name(out, spending->function, width ? LONGEST_SPENT_NAME : 0, style);
		strbuf_addch(out, ' ');
		add_amount(out, causes, spending->diff);
		if (width && spending > list->at && text_width(strbuf_span(out)) > width)
			strbuf_truncate(out, len);
	}
}

static enum tone tone_of_line(const struct cause *cause, const struct edited_line *line)
{
	if (line->is_removed)
		return TONE_DIM;
	return line->number == cause->line && !cause->line_is_in_doubt && !cause->is_guess
		       ? TONE_WORSE
		       : TONE_PLAIN;
}

static void add_edited_line(const struct cause *cause, const struct edited_line *line, int digits,
			    const struct style *style, int width, headline_list *out)
{
	struct strbuf raw = { 0 }, text = { 0 };

	strbuf_addf(&raw, INDENT "%*d %c ", digits, line->number, line->is_removed ? '-' : '+');
	strbuf_add(&raw, span_trim(span_of(line->text)));
	for (char *tab = raw.at; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	text_escape(&text, strbuf_span(&raw));
	if (width && text_width(strbuf_span(&text)) > width) {
		strbuf_truncate(&text, text_head(strbuf_span(&text), width - 1).len);
		strbuf_addstr(&text, ellipsis(style));
	}
	headline_add(out, NULL, &text, tone_of_line(cause, line));
	strbuf_release(&raw);
}

static void add_surroundings(const struct causes *causes, const struct cause *cause,
			     const struct style *style, int width, headline_list *out)
{
	struct strbuf text = { 0 }, where = { 0 };

	cause_whereabouts(causes, cause, false, &where);
	if (where.len) {
		strbuf_addf(&text, INDENT "mostly%s", where.at);
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
	if (cause->where.host) {
		strbuf_addstr(&text, INDENT "host ");
		text_escape(&text, span_of(cause->where.host));
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
	if (cause->where.file) {
		strbuf_addstr(&text, INDENT "file ");
		add_shortened(&text, GRAMMAR_PATH, cause->where.file,
			      width ? MAX(width - (int)text.len, 1) : 0, style);
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
	array_for_each(span, &cause->path) {
		strbuf_reset(&where);
		add_name(&where, span->name,
			 width ? MAX(width - (int)strlen(INDENT "in  >"), 1) : 0, style);
		if (width && text.len &&
		    text_width(strbuf_span(&text)) + text_width(strbuf_span(&where)) +
				    (int)strlen(" > ") >
			    width)
			headline_add(out, NULL, &text, TONE_DIM);
		strbuf_addf(&text, "%s%s %s", text.len ? " " : INDENT,
			    span == cause->path.at ? "in" : ">", strbuf_str(&where));
	}
	if (text.len)
		headline_add(out, NULL, &text, TONE_DIM);
	strbuf_release(&where);
}

void cause_lines(const struct causes *causes, const struct cause *cause, const struct style *style,
		 int width, headline_list *out)
{
	struct strbuf text = { 0 };
	int highest = 0;

	strbuf_addf(&text, "%td. ", cause - causes->list.at + 1);
	cause_title(causes, cause, style, width ? MAX(width - (int)text.len, 1) : 0, &text);
	headline_add(out, NULL, &text, cause->is_guess ? TONE_PLAIN : TONE_WORSE);
	if (strcmp(cause->symbol, cause->function) != 0) {
		strbuf_addstr(&text, INDENT "inlined in ");
		add_name(&text, cause->symbol, width ? MAX(width - (int)text.len, 1) : 0, style);
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
	add_surroundings(causes, cause, style, width, out);
	if (cause->spent.nr && !cause->is_guess) {
		strbuf_addstr(&text, INDENT "spent in ");
		add_spending(&text, causes, &cause->spent, cause->function, style, width);
		headline_add(out, NULL, &text, TONE_PLAIN);
	}
	array_for_each(line, &cause->lines)
		highest = MAX(highest, line->number);
	array_for_each(line, &cause->lines)
		add_edited_line(cause, line, snprintf(NULL, 0, "%d", highest), style, width, out);
	if (cause->nr_more_lines) {
		strbuf_addstr(&text, INDENT "and ");
		number_format_count(&text, cause->nr_more_lines, "more changed line");
		headline_add(out, NULL, &text, TONE_DIM);
	}
}

static void add_sentence(const char *sentence, headline_list *out)
{
	struct strbuf text = { 0 };

	strbuf_addstr(&text, sentence);
	headline_add(out, NULL, &text, TONE_PLAIN);
}

static bool leads_with_a_cause(const struct causes *causes)
{
	return causes->list.nr && !causes->list.at[0].is_guess;
}

static void add_unchanged(const struct causes *causes, const struct style *style, int width,
			  headline_list *out)
{
	struct strbuf text = { 0 };
	bool has_guess = false;

	array_for_each(cause, &causes->list)
		has_guess |= cause->is_guess;
	if (causes->unchanged.nr) {
		add_sentence(
			!causes->knows_code
				? "Without the binaries, no edit can be named. The time went to:"
			: leads_with_a_cause(causes) ? "Time also went to code that did not change:"
						     : "Time went to code that did not change:",
			out);
		strbuf_addstr(&text, INDENT);
		add_spending(&text, causes, &causes->unchanged, NULL, style, width);
		headline_add(out, NULL, &text, TONE_WORSE);
	}
	if (has_guess)
		add_sentence(
			"A guess is an edit near the slow code. It may give that code more work.",
			out);
}

void causes_preface(const struct causes *causes, const struct style *style, int width,
		    headline_list *out)
{
	if (!causes->got_slower)
		add_sentence("No cause: nothing got slower by enough to stand out from the noise.",
			     out);
	else if (!leads_with_a_cause(causes))
		add_unchanged(causes, style, width, out);
	if (causes->got_slower && causes->knows_code && !causes->list.nr)
		add_sentence(
			"No edit is near it, so look at the input, the settings or the machine.",
			out);
}

void causes_closing(const struct causes *causes, const struct style *style, int width,
		    headline_list *out)
{
	struct strbuf text = { 0 };
	size_t start = out->nr;

	add_sentence("", out);
	if (leads_with_a_cause(causes))
		add_unchanged(causes, style, width, out);

	array_for_each(clause, &causes->advice) {
		strbuf_addf(&text, "%c%s.", toupper((unsigned char)**clause), *clause + 1);
		headline_add(out, NULL, &text, TONE_DIM);
	}
	if (out->nr == start + 1)
		free(out->at[--out->nr].text);
}

void causes_lines(const struct causes *causes, const struct style *style, int width,
		  headline_list *out)
{
	size_t start = out->nr;

	causes_preface(causes, style, width, out);
	array_for_each(cause, &causes->list) {
		if (out->nr > start)
			add_sentence("", out);
		cause_lines(causes, cause, style, width, out);
	}
	causes_closing(causes, style, width, out);
}
