#include "util/input/format/exegesis/points.h"

#include <math.h>

/* Ids in `texts`. */
struct identity {
	uint32_t mode, opcode, config;
};

void points_add(struct points *points, const struct point *like)
{
	struct dict *texts = &points->texts;
	struct identity identity = {
		.mode = dict_intern(texts, span_of(like->mode)),
		.opcode = dict_intern(texts, span_of(like->opcode)),
		.config = dict_intern(texts, span_of(like->config)),
	};
	struct point *point = array_add(&points->list);

	point->mode = dict_key(texts, identity.mode).at;
	point->opcode = dict_key(texts, identity.opcode).at;
	point->config = dict_key(texts, identity.config).at;
	point->identity = dict_intern(&points->identities, BYTES_OF(identity));
}

uint32_t points_find_identity(const struct points *points, const struct point *like)
{
	struct identity identity = {
		.mode = dict_find(&points->texts, span_of(like->mode)),
		.opcode = dict_find(&points->texts, span_of(like->opcode)),
		.config = dict_find(&points->texts, span_of(like->config)),
	};

	return dict_find(&points->identities, BYTES_OF(identity));
}

static size_t metric_index(struct points *points, const struct metric *metric)
{
	for (size_t i = 0; i < points->metrics.nr; i++)
		if (metric_same(&points->metrics.at[i], metric))
			return i;
	array_push(&points->metrics, metric_copy(metric, &points->metric_names));
	return points->metrics.nr - 1;
}

void points_measure(struct points *points, const struct metric *metric, number value)
{
	struct point *point = &array_last(&points->list);

	array_push(&point->measurements,
		   (struct measurement){ metric_index(points, metric), value });
}

number point_value(const struct point *point, size_t metric)
{
	number sum = 0;
	size_t count = 0;

	array_for_each(measurement, &point->measurements) {
		if (measurement->metric == metric) {
			sum += measurement->value;
			count++;
		}
	}
	/* llvm-exegesis wrote a double, so further digits would be false. */
	return count ? (double)(sum / count) : NAN;
}

static bool points_are_empty(const void *draft)
{
	const struct points *points = draft;

	return !points->list.nr;
}

static void points_merge(void *into, const void *later)
{
	const struct points *from = later;

	array_for_each(point, &from->list) {
		points_add(into, point);
		array_for_each(measurement, &point->measurements)
			points_measure(into, &from->metrics.at[measurement->metric],
				       measurement->value);
	}
}

static void points_release(void *draft)
{
	struct points *points = draft;

	array_for_each(point, &points->list)
		array_release(&point->measurements);
	array_release(&points->list);
	array_release(&points->metrics);
	dict_release(&points->texts);
	dict_release(&points->identities);
	arena_release(&points->metric_names);
}

struct points *points_of(struct profile *profile)
{
	static const struct draft_type type = {
		.size = sizeof(struct points),
		.is_empty = points_are_empty,
		.merge = points_merge,
		.release = points_release,
	};

	return profile_draft(profile, &type);
}
