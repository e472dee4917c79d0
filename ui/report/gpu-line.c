#include "ui/report/gpu-line.h"

#include "util/base/text.h"

#include <math.h>

static void add_time(struct strbuf *out, number time)
{
	strbuf_addf(out, "%.*Lf", time == 0 || time >= 99.95 ? 0 : time >= 9.995 ? 1 : 2, time);
}

void gpu_line(const struct side *base, const struct side *variant, const struct style *style,
	      int width, struct strbuf *out)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	static const char *const names[NR_GPU_FIGURES] = { "busy", "idle", "compute", "comm" };
	number before = side_activity(base, GPU_BUSY), after = side_activity(variant, GPU_BUSY);
	number scale = 1;
	size_t unit = 0;

	if (isnan(before) || isnan(after))
		return;
	for (; unit + 1 < ARRAY_SIZE(units) && MAX(before, after) >= 10000 * scale; unit++)
		scale *= 1000;
	for (enum activity_figure figure = 0; figure < NR_GPU_FIGURES; figure++) {
		size_t len = out->len;

		if (!len)
			strbuf_addf(out, "GPU %s:", units[unit]);
		strbuf_addf(out, "%s %s ", len ? "," : "", names[figure]);
		add_time(out, side_activity(base, figure) / scale);
		if (variant != base) {
			strbuf_addstr(out, glyph(style, " → ", " -> "));
			add_time(out, side_activity(variant, figure) / scale);
		}
		if (text_width(strbuf_span(out)) > width) {
			strbuf_truncate(out, len);
			return;
		}
	}
}
