/* The times of the GPUs in one line, for a header that has no room for four. */
#ifndef UI_REPORT_GPU_LINE_H
#define UI_REPORT_GPU_LINE_H

#include "ui/view/view.h"

/*
 * Adds as many of the times as fit in `width`. Adds nothing unless both sides have GPU times.
 * `base` and `variant` may be the same side.
 */
void gpu_line(const struct side *base, const struct side *variant, const struct style *style,
	      int width, struct strbuf *out);

#endif
