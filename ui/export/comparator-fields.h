/* A comparison tree in the terms of dftracer_comparator, for its JSON and its Arrow table. */
#ifndef UI_EXPORT_COMPARATOR_FIELDS_H
#define UI_EXPORT_COMPARATOR_FIELDS_H

#include "ui/export/json-writer.h"
#include "util/comparator/group.h"

/* Times are in microseconds, and what a side lacks is 0. */
struct comparator_metric {
	const char *name;
	double baseline, variant;
	double baseline_stdev, variant_stdev;
	bool has_baseline, has_variant;
	double delta;
	double pct_change; /* NAN for growth from zero */
	double cohens_d;
	const char *significance;
	bool is_regression;
};

struct comparator_metric comparator_metric(const struct comparator *tree, const struct row *figure);

/* Adds the top-level members to the object that is being written. */
void comparator_write_json(struct json_writer *writer, const struct comparator *tree,
			   double seconds);

#endif
