/* Groups points as llvm-exegesis's analysis does, each mode apart. Zeroed clusters are empty. */
#ifndef UTIL_INPUT_FORMAT_EXEGESIS_CLUSTERS_H
#define UTIL_INPUT_FORMAT_EXEGESIS_CLUSTERS_H

#include "util/input/format/exegesis/points.h"
#include "util/input/request.h"

struct clusters {
	ARRAY(bool) unstable;	   /* by cluster number; a cluster may have been emptied */
	ARRAY(size_t) of_point;	   /* a number, or DBSCAN_NOISE */
	ARRAY(size_t) of_identity; /* noise only if all of its points are */
};

/* Points of one mode that have different measurements are an error. */
int clusters_find(struct clusters *clusters, const struct points *points,
		  const struct clustering *options, struct error *err);

void clusters_release(struct clusters *clusters);

#endif
