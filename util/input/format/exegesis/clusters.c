#include "util/input/format/exegesis/clusters.h"

#include "util/base/alloc.h"
#include "util/stats/dbscan.h"

#include <math.h>

/* x86 has about 20,000 opcodes, and the time is quadratic. */
#define MOST_DBSCAN_POINTS 100000

/* The points of one mode. Indexes are into `members`. */
struct group {
	const struct points *points;
	ARRAY(size_t) members; /* places in the list of points */
	struct vectors vectors;
	size_t *sorted; /* indexes, by opcode and config */
};

static const struct point *point_of(const struct group *group, size_t index)
{
	return &group->points->list.at[group->members.at[index]];
}

static int compare_points(const void *a, const void *b, void *group)
{
	const struct point *left = point_of(group, *(const size_t *)a);
	const struct point *right = point_of(group, *(const size_t *)b);
	int order = strcmp(left->opcode, right->opcode);

	return order ? order : strcmp(left->config, right->config);
}

static int fill_vectors(struct group *group, struct error *err)
{
	const struct points *points = group->points;
	const struct point *first = point_of(group, 0);
	struct vectors *vectors = &group->vectors;

	vectors->nr_points = group->members.nr;
	for (size_t metric = 0; metric < points->metrics.nr; metric++)
		vectors->nr_dimensions += !isnan(point_value(first, metric));
	double *next = vectors->values =
		must_calloc(vectors->nr_points * vectors->nr_dimensions, sizeof(double));

	for (size_t i = 0; i < group->members.nr; i++) {
		for (size_t metric = 0; metric < points->metrics.nr; metric++) {
			number value = point_value(point_of(group, i), metric);

			if (!isnan(value) != !isnan(point_value(first, metric)))
				return error_set(err,
						 "only one of %s and %s has the measurement %s",
						 first->opcode, point_of(group, i)->opcode,
						 points->metrics.at[metric].name);
			if (!isnan(value))
				*next++ = (double)value;
		}
	}
	return 0;
}

/* Where, in `sorted`, the points that are like the one at `start` end. */
static size_t end_of_like(struct group *group, size_t start, bool by_config)
{
	const char *opcode = point_of(group, group->sorted[start])->opcode;
	size_t end = start + 1;

	while (end < group->members.nr &&
	       (by_config ? !compare_points(&group->sorted[start], &group->sorted[end], group)
			  : !strcmp(opcode, point_of(group, group->sorted[end])->opcode)))
		end++;
	return end;
}

static size_t *cluster_at(struct clusters *clusters, const struct group *group, size_t index)
{
	return &clusters->of_point.at[group->members.at[index]];
}

static bool strays_from_mean(const struct vectors *vectors, const size_t *indexes, size_t count,
			     double distance)
{
	double *mean = must_calloc(vectors->nr_dimensions, sizeof(*mean));
	bool strays = false;

	for (size_t dimension = 0; dimension < vectors->nr_dimensions; dimension++) {
		for (size_t i = 0; i < count; i++)
			mean[dimension] += vector_at(vectors, indexes[i])[dimension];
		mean[dimension] /= (double)count;
	}
	for (size_t i = 0; i < count; i++)
		strays |= !vectors_within(vector_at(vectors, indexes[i]), mean,
					  vectors->nr_dimensions, distance);
	free(mean);
	return strays;
}

static void cluster_naively(struct clusters *clusters, struct group *group, double epsilon)
{
	for (size_t start = 0, end; start < group->members.nr; start = end) {
		end = end_of_like(group, start, false);
		for (size_t i = start; i < end; i++)
			*cluster_at(clusters, group, group->sorted[i]) = clusters->unstable.nr;
		array_push(&clusters->unstable,
			   strays_from_mean(&group->vectors, &group->sorted[start], end - start,
					    epsilon / 2));
	}
}

/* Points of one opcode and config that fell in several clusters get a new one. Noise stays. */
static void stabilise(struct clusters *clusters, const struct group *group, size_t start,
		      size_t end)
{
	size_t seen = DBSCAN_NOISE;
	bool is_unstable = false;

	for (size_t i = start; i < end; i++) {
		size_t cluster = *cluster_at(clusters, group, group->sorted[i]);

		if (cluster == DBSCAN_NOISE)
			continue;
		is_unstable |= seen != DBSCAN_NOISE && seen != cluster;
		seen = cluster;
	}
	if (!is_unstable)
		return;
	for (size_t i = start; i < end; i++)
		if (*cluster_at(clusters, group, group->sorted[i]) != DBSCAN_NOISE)
			*cluster_at(clusters, group, group->sorted[i]) = clusters->unstable.nr;
	array_push(&clusters->unstable, true);
}

static int cluster_by_density(struct clusters *clusters, struct group *group,
			      const struct clustering *options, struct error *err)
{
	if (group->members.nr > MOST_DBSCAN_POINTS)
		return error_set(err,
				 "DBSCAN takes up to %d points of a mode; use --clustering naive",
				 MOST_DBSCAN_POINTS);
	size_t *found = must_calloc(group->members.nr, sizeof(*found));
	size_t first = clusters->unstable.nr;
	size_t nr_found = dbscan(&group->vectors, options->epsilon, options->min_points, found);

	array_extend(&clusters->unstable, first + nr_found);
	for (size_t i = 0; i < group->members.nr; i++)
		*cluster_at(clusters, group, i) = found[i] + (found[i] == DBSCAN_NOISE ? 0 : first);
	free(found);
	for (size_t start = 0, end; start < group->members.nr; start = end) {
		end = end_of_like(group, start, true);
		stabilise(clusters, group, start, end);
	}
	return 0;
}

static int cluster_group(struct clusters *clusters, struct group *group,
			 const struct clustering *options, struct error *err)
{
	if (fill_vectors(group, err) < 0)
		return -1;
	group->sorted = must_calloc(group->members.nr, sizeof(*group->sorted));
	for (size_t i = 0; i < group->members.nr; i++)
		group->sorted[i] = i;
	/* LLVM numbers its opcodes, and so these clusters, in the order of their names. */
	qsort_r(group->sorted, group->members.nr, sizeof(*group->sorted), compare_points, group);
	if (!options->naive)
		return cluster_by_density(clusters, group, options, err);
	cluster_naively(clusters, group, options->epsilon);
	return 0;
}

static void index_identities(struct clusters *clusters, const struct points *points)
{
	for (size_t i = 0; i < points->list.nr; i++) {
		uint32_t identity = points->list.at[i].identity;

		if (identity == clusters->of_identity.nr)
			array_push(&clusters->of_identity, DBSCAN_NOISE);
		if (clusters->of_point.at[i] != DBSCAN_NOISE)
			clusters->of_identity.at[identity] = clusters->of_point.at[i];
	}
}

int clusters_find(struct clusters *clusters, const struct points *points,
		  const struct clustering *options, struct error *err)
{
	ARRAY(struct group) groups = { 0 };
	struct dict modes = { 0 };
	int ret = 0;

	array_extend(&clusters->of_point, points->list.nr);
	for (size_t i = 0; i < points->list.nr; i++) {
		uint32_t mode = dict_intern(&modes, span_of(points->list.at[i].mode));

		array_extend(&groups, (size_t)mode + 1);
		groups.at[mode].points = points;
		array_push(&groups.at[mode].members, i);
	}
	array_for_each(group, &groups) {
		if (ret == 0 && group->members.nr)
			ret = cluster_group(clusters, group, options, err);
		array_release(&group->members);
		free(group->vectors.values);
		free(group->sorted);
	}
	index_identities(clusters, points);
	array_release(&groups);
	dict_release(&modes);
	return ret;
}

void clusters_release(struct clusters *clusters)
{
	array_release(&clusters->unstable);
	array_release(&clusters->of_point);
	array_release(&clusters->of_identity);
}
