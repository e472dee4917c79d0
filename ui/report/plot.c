#include "ui/report/plot.h"

#include "util/base/alloc.h"
#include "util/base/text.h"

#include <math.h>

/* Values that span more than this factor would crowd into one end of a linear axis. */
#define LOG_SPAN 30

struct axis axis_for(const struct accum *sets, size_t nr_sets, int width)
{
	struct axis axis = { .low = INFINITY, .high = -INFINITY };
	double least_positive = INFINITY;

	for (const struct accum *set = sets; set < sets + nr_sets; set++) {
		struct accum spare = { 0 };
		const struct sketch *sketch = &accum_inspect(set, &spare)->sketch;

		axis.low = fmin(axis.low, (double)accum_min(set));
		axis.high = fmax(axis.high, (double)accum_max(set));
		array_for_each(bin, &sketch->bins)
			if (bin->index > 0)
				least_positive = fmin(least_positive, sketch_bin_value(bin));
		accum_release(&spare);
	}
	if (axis.low > 0)
		least_positive = axis.low;
	if (axis.low >= 0 && axis.high > LOG_SPAN * least_positive)
		axis.log_floor = least_positive;
	axis.width = axis.low <= axis.high ? MAX(width, 1) : 0;
	return axis;
}

static int cell_of(const struct axis *axis, double value)
{
	double position = axis->log_floor > 0
				  ? log(value / axis->log_floor) / log(axis->high / axis->log_floor)
				  : (value - axis->low) / (axis->high - axis->low);

	return (int)fmin(fmax(position, 0) * axis->width, axis->width - 1);
}

void plot_distribution(const struct axis *axis, const struct accum *set, const struct style *style,
		       struct strbuf *out)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const marks[] = { "_", ".", ":", "-", "=", "+", "*", "#" };
	uint64_t *counts = must_calloc((size_t)axis->width, sizeof(*counts)), most = 1;
	struct accum spare = { 0 };
	const struct accum_detail *detail = accum_inspect(set, &spare);
	bool has_values = detail->sketch.count == set->count;

	array_for_each(bin, &detail->sketch.bins) {
		int cell =
			cell_of(axis, fmin(fmax(sketch_bin_value(bin), detail->min), detail->max));

		counts[cell] += bin->count;
		most = MAX(most, counts[cell]);
	}
	size_t tallest = ARRAY_SIZE(blocks) - 1;

	strbuf_repeat(out, " ", cell_of(axis, detail->min));
	for (int cell = cell_of(axis, detail->min); cell <= cell_of(axis, detail->max); cell++) {
		size_t height = (size_t)((double)counts[cell] / (double)most * (double)tallest);

		if (!has_values)
			strbuf_addstr(out, glyph(style, "─", "-"));
		else
			strbuf_addstr(out, counts[cell]
						   ? glyph(style, blocks[height], marks[height])
						   : " ");
	}
	accum_release(&spare);
	free(counts);
}

void plot_axis(const struct axis *axis, struct unit unit, const struct style *style,
	       struct strbuf *out)
{
	struct strbuf right = { 0 };
	size_t start = out->len;

	unit_format(out, unit, axis->log_floor > 0 ? axis->log_floor : axis->low, false, style);
	strbuf_addch(out, ' ');
	strbuf_addstr(&right, axis->log_floor > 0 ? " log scale " : "");
	strbuf_addf(&right, "%s ", glyph(style, "─", "-"));
	unit_format(&right, unit, axis->high, false, style);
	strbuf_repeat(out, glyph(style, "─", "-"),
		      axis->width - text_width(span_skip(strbuf_span(out), start)) -
			      text_width(strbuf_span(&right)));
	strbuf_add(out, strbuf_span(&right));
	strbuf_release(&right);
}
