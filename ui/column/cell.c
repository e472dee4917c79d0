#include "ui/column/cell.h"

#include "util/base/text.h"

#include <math.h>

/* The longest bar, in halves of a terminal cell. */
#define BAR_HALVES 10

struct cell cell_number(number value)
{
	return (struct cell){ .kind = isnan(value) ? CELL_ABSENT : CELL_NUMBER, .value = value };
}

struct cell cell_text(const char *text)
{
	return (struct cell){ .kind = CELL_TEXT, .value = NAN, .text = text };
}

static long bar_halves(const struct cell *cell, number value, const struct style *style)
{
	number longest = fmaxl(-cell->low, cell->high);
	number share = longest > 0 ? fminl(fabsl(value) / longest, 1) : 0;

	if (isnan(value))
		return 0;
	return style->ascii ? 2 * lroundl(share * BAR_HALVES / 2) : lroundl(share * BAR_HALVES);
}

static void format_bar(const struct cell *cell, const struct style *style, struct strbuf *out)
{
	const char *block = glyph(style, "█", "#");
	long room = bar_halves(cell, cell->low, style),
	     halves = bar_halves(cell, cell->value, style);
	long left = cell->value < 0 ? MIN(halves, room) : 0, right = cell->value > 0 ? halves : 0;

	strbuf_repeat(out, " ", (room + 1) / 2 - (left + 1) / 2);
	strbuf_repeat(out, "▐", left % 2);
	strbuf_repeat(out, block, left / 2);
	strbuf_addstr(out, glyph(style, "│", "|"));
	strbuf_repeat(out, block, right / 2);
	strbuf_repeat(out, "▌", right % 2);
}

/* An input may give a mean and a maximum, but no minimum. */
static void format_bound(const struct cell *cell, number bound, const struct style *style,
			 struct strbuf *out)
{
	if (isnan(bound))
		strbuf_addch(out, '-');
	else
		unit_format(out, cell->unit, bound, cell->sign, style);
}

static void format_range(const struct cell *cell, const struct style *style, struct strbuf *out)
{
	if (cell->kind == CELL_RANGE) {
		unit_format(out, cell->unit, cell->value, cell->sign, style);
		strbuf_addch(out, ' ');
	}
	strbuf_addch(out, '[');
	format_bound(cell, cell->low, style, out);
	strbuf_addch(out, ';');
	format_bound(cell, cell->high, style, out);
	strbuf_addch(out, ']');
}

static void format_summary(const struct cell *cell, const struct style *style, struct strbuf *out)
{
	if (cell->add_words) {
		cell->add_words(cell, out);
		return;
	}
	unit_format(out, cell->unit, cell->value, false, style);
	strbuf_addstr(out, " | avg ");
	unit_format(out, cell->unit, cell->low, false, style);
}

void cell_format(const struct cell *cell, const struct style *style, struct strbuf *out)
{
	if (cell->instead) {
		strbuf_addstr(out, cell->instead);
		return;
	}
	switch (cell->kind) {
	case CELL_ABSENT:
		strbuf_addstr(out, style_preset(style)->absent);
		break;
	case CELL_UNDEFINED:
		strbuf_addstr(out, style_preset(style)->undefined);
		break;
	case CELL_NUMBER:
		unit_format(out, cell->unit, cell->value, cell->sign, style);
		if (cell->text) {
			strbuf_addch(out, ' ');
			text_escape(out, span_of(cell->text));
		}
		break;
	case CELL_RANGE:
	case CELL_INTERVAL:
		format_range(cell, style, out);
		break;
	case CELL_SUMMARY:
		format_summary(cell, style, out);
		break;
	case CELL_TEXT:
		if (cell->mark)
			strbuf_addf(out, "[%c] ", cell->mark);
		text_escape(out, span_of(cell->text));
		if (cell->footnote && (cell->footnote->is_released || !style->released_words))
			strbuf_addstr(out, cell->footnote->sign);
		break;
	case CELL_FLAG:
		strbuf_addstr(out, cell->value ? "yes" : "no");
		break;
	case CELL_COURSE:
		cell->draw(cell, style, out);
		break;
	case CELL_BAR:
		format_bar(cell, style, out);
		break;
	}
}
