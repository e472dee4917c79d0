#include "ui/column/unit.h"

#include "util/base/text.h"

#include <math.h>

/* Of a nanosecond or a byte. Less would need an exponent, and is mostly an error of rounding. */
#define LEAST_SHOWN 0.0001

struct unit unit_named(const char *name)
{
	static const struct {
		const char *name;
		enum unit_kind kind;
	} known[] = {
		{ "count", UNIT_COUNT }, { "ns", UNIT_NANOSECONDS },
		{ "bytes", UNIT_BYTES }, { "bytes/s", UNIT_BYTES_PER_SECOND },
		{ "%", UNIT_PERCENT },	 { "x", UNIT_FACTOR },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!strcmp(known[i].name, name))
			return (struct unit){ .kind = known[i].kind };
	return (struct unit){ .kind = UNIT_COUNT, .suffix = name };
}

/* The rest take a magnitude. Enough digits that a small one does not read as zero. */
static void format_decimal(struct strbuf *out, double value)
{
	if (value >= 1e15 || (value > 0 && value < 0.1))
		strbuf_addf(out, "%.3g", value);
	else
		strbuf_addf(out, "%.*f", value < 9.995 ? 2 : 1, value);
}

static void format_count(struct strbuf *out, number value)
{
	if (number_is_whole(value) || (value >= 999.95 && value < 1e18))
		number_format_grouped(out, rintl(value));
	else
		format_decimal(out, (double)value);
}

/* `names` ends in NULL. */
static void format_scaled(struct strbuf *out, number value, double step, const char *const *names)
{
	double scaled = (double)value;
	size_t i = 0;

	for (; names[i + 1] && scaled >= step - 0.05; i++)
		scaled /= step;
	if (!i && number_is_whole(value))
		number_format_exact(out, value);
	else if (scaled < LEAST_SHOWN)
		strbuf_addf(out, "<%g", LEAST_SHOWN);
	else if (!strcmp(names[i], "s") && scaled < 99.9995)
		strbuf_addf(out, "%.3f", scaled);
	else
		format_decimal(out, scaled);
	if (value > 0)
		strbuf_addf(out, " %s", names[i]);
}

static void format_percent(struct strbuf *out, double value)
{
	if (value >= 999.95)
		format_count(out, value);
	else
		strbuf_addf(out, "%.1f", value);
	strbuf_addch(out, '%');
}

static void format_readable(struct strbuf *out, struct unit unit, number value)
{
	static const char *const times[] = { "ns", "us", "ms", "s", NULL };
	static const char *const sizes[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", NULL };

	switch (unit.kind) {
	case UNIT_NANOSECONDS:
		format_scaled(out, value, 1000, times);
		break;
	case UNIT_BYTES:
	case UNIT_BYTES_PER_SECOND:
		format_scaled(out, value, 1024, sizes);
		if (unit.kind == UNIT_BYTES_PER_SECOND && value > 0)
			strbuf_addstr(out, "/s");
		break;
	case UNIT_PERCENT:
	case UNIT_SHARE:
		format_percent(out, (double)value);
		break;
	case UNIT_FACTOR:
		format_decimal(out, (double)value);
		strbuf_addch(out, 'x');
		break;
	case UNIT_SCORE:
		strbuf_addf(out, "%.2f", (double)value);
		break;
	case UNIT_PROBABILITY:
		strbuf_addf(out, "%s%.3f", value < 0.001 ? "<" : "", fmax((double)value, 0.001));
		break;
	case UNIT_RAW:
		number_format_exact(out, value);
		break;
	case UNIT_OF_METRIC:
	case UNIT_COUNT:
		format_count(out, value);
		if (unit.suffix) {
			strbuf_addch(out, ' ');
			text_escape(out, span_of(unit.suffix));
		}
		break;
	}
}

void unit_format(struct strbuf *out, struct unit unit, number value, bool sign,
		 const struct style *style)
{
	if (style_preset(style)->format_number) {
		style_preset(style)->format_number(out, unit, value, sign, style);
		return;
	}
	if (value < 0 || (sign && value > 0))
		strbuf_addch(out, value < 0 ? '-' : '+');
	format_readable(out, unit, fabsl(value));
}
