/* The times of the GPUs in one line, for a header that has no room for four. */
#ifndef UI_REPORT_GPU_LINE_H
#define UI_REPORT_GPU_LINE_H

#include "ui/view/view.h"

/* Gives as many of them as fit in `width`, or nothing unless both sides, perhaps one, have them. */
void gpu_line(const struct side *base, const struct side *variant, const struct style *style,
	      int width, struct strbuf *out);

#endif
