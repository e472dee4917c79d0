#include "util/stats/dbscan.h"

#include "util/base/array.h"

bool vectors_within(const double *a, const double *b, size_t nr_dimensions, double distance)
{
	double squares = 0, limit = distance * distance;

	for (size_t i = 0; i < nr_dimensions && squares <= limit; i++)
		squares += (a[i] - b[i]) * (a[i] - b[i]);
	return squares <= limit;
}

static bool are_neighbours(const struct vectors *vectors, size_t a, size_t b, double epsilon)
{
	return vectors_within(vector_at(vectors, a), vector_at(vectors, b), vectors->nr_dimensions,
			      epsilon);
}

static bool is_core(const struct vectors *vectors, size_t point, double epsilon, size_t min_points)
{
	size_t count = 0;

	for (size_t other = 0; other < vectors->nr_points && count < min_points; other++)
		count += are_neighbours(vectors, point, other, epsilon);
	return count >= min_points;
}

size_t dbscan(const struct vectors *vectors, double epsilon, size_t min_points, size_t *clusters)
{
	ARRAY(size_t) cores = { 0 };
	size_t nr_clusters = 0;

	for (size_t point = 0; point < vectors->nr_points; point++)
		clusters[point] = DBSCAN_NOISE;
	for (size_t seed = 0; seed < vectors->nr_points; seed++) {
		if (clusters[seed] != DBSCAN_NOISE || !is_core(vectors, seed, epsilon, min_points))
			continue;
		clusters[seed] = nr_clusters;
		array_push(&cores, seed);
		while (cores.nr) {
			size_t core = cores.at[--cores.nr];

			for (size_t point = 0; point < vectors->nr_points; point++) {
				if (clusters[point] != DBSCAN_NOISE ||
				    !are_neighbours(vectors, core, point, epsilon))
					continue;
				clusters[point] = nr_clusters;
				if (is_core(vectors, point, epsilon, min_points))
					array_push(&cores, point);
			}
		}
		nr_clusters++;
	}
	array_release(&cores);
	return nr_clusters;
}
