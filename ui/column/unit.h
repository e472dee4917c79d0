/* Units, and how a number in each is written. */
#ifndef UI_COLUMN_UNIT_H
#define UI_COLUMN_UNIT_H

#include "ui/column/style.h"
#include "util/base/number.h"

enum unit_kind {
	UNIT_OF_METRIC, /* in a column type: whatever the table measures in */
	UNIT_COUNT,
	UNIT_NANOSECONDS,
	UNIT_BYTES,
	UNIT_BYTES_PER_SECOND,
	UNIT_PERCENT,
	UNIT_SHARE, /* a percentage of a total */
	UNIT_FACTOR,
	UNIT_SCORE,
	UNIT_PROBABILITY,
	UNIT_RAW, /* every digit, in the metric's base unit */
};

struct unit {
	enum unit_kind kind;
	const char *suffix; /* for a count of something named; may be NULL */
};

/* Knows "ns", "bytes", "bytes/s", "%", "x" and "count". Any other name becomes a suffix. */
struct unit unit_named(const char *name);

/* With `sign`, a positive value gets a '+'. */
void unit_format(struct strbuf *out, struct unit unit, number value, bool sign,
		 const struct style *style);

#endif
