#include "ui/column/perf-preset.h"

#include "ui/column/unit.h"

#include <math.h>

static void format_number(struct strbuf *out, struct unit unit, number value, bool sign,
			  const struct style *style)
{
	if (unit.kind == UNIT_PERCENT || unit.kind == UNIT_SHARE) {
		strbuf_addf(out, sign ? "%+.2f" : "%.2f", (double)value);
		if (unit.kind == UNIT_PERCENT || !style->separated)
			strbuf_addch(out, '%');
	} else if (unit.kind == UNIT_SCORE) {
		strbuf_addf(out, sign ? "%+.2f" : "%.2f", (double)value);
	} else if (unit.kind != UNIT_FACTOR && number_is_whole(value)) {
		number_format_exact(out, value);
	} else {
		strbuf_addf(out, unit.kind != UNIT_FACTOR && fabsl(value) < 1e-3 ? "%.6g" : "%.6f",
			    (double)value);
	}
}

static const char *const titles[][2] = {
	{ "Share", "Baseline" },     { "Object", "Shared Object" }, { "Line", "Source:Line" },
	{ "Source", "Source File" }, { "Caller", "Parent symbol" }, { NULL },
};

const struct preset perf_preset = {
	.leading_column = "share",
	.result = "delta-abs",
	.absent = "",
	.undefined = "N/A",
	.titles = titles,
	.format_number = format_number,
	.add_sort_key = strbuf_addstr,
	.marks_origin = true,
	.underlines_titles = true,
};
