/* Shortens the names of one column in the middle, keeping the part that tells them apart. */
#ifndef UI_VIEW_SHORTEN_H
#define UI_VIEW_SHORTEN_H

#include "ui/column/style.h"
#include "util/base/dict.h"
#include "util/base/strbuf.h"

/* Names are escaped text. A zeroed shortener has seen none. */
struct shortener {
	struct dict cuts; /* what a plain cut in the middle leaves */
	ARRAY(struct lookalikes) by_cut;
	struct arena names;
	struct strbuf scratch;
};

/* Shows it a name that will be shortened to `width`. */
void shortener_learn(struct shortener *shortener, struct span name, int width,
		     const struct style *style);

/* Adds `name` in at most `width` cells. */
void shortener_apply(struct shortener *shortener, struct span name, int width,
		     const struct style *style, struct strbuf *out);

void shortener_release(struct shortener *shortener);

#endif
