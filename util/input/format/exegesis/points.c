#include "util/input/format/exegesis/points.h"

#include <inttypes.h>
#include <math.h>

uint32_t points_add(struct sink *sink, const struct point *point, uint64_t line)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s%c%s%c%s%c%s:%" PRIu64, point->mode, 0, point->opcode, 0,
		    point->config, 0, sink->path, line);
	uint32_t key = dict_intern(&sink->hist->keys, strbuf_span(&text));

	strbuf_release(&text);
	return key;
}

struct point points_at(const struct hist *points, uint32_t key)
{
	struct point point = { .mode = dict_key(&points->keys, key).at };

	point.opcode = strchr(point.mode, '\0') + 1;
	point.config = strchr(point.opcode, '\0') + 1;
	point.identity = span_between(point.mode, strchr(point.config, '\0'));
	return point;
}

number point_value(const struct series *series, uint32_t key)
{
	return key < series->by_key.nr ? accum_mean(&series->by_key.at[key]) : NAN;
}
