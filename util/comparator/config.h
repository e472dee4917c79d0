/* Reads the JSON config of dftracer_comparator, which describes a comparison tree. */
#ifndef UTIL_COMPARATOR_CONFIG_H
#define UTIL_COMPARATOR_CONFIG_H

#include "util/base/strlist.h"
#include "util/comparator/plan.h"

/* A zeroed config is empty. */
struct config {
	char *baseline, *variant; /* paths, or NULL */
	struct comparator_plan plan;
	strlist warnings;
};

/* What the command line adds. */
struct config_overrides {
	struct node_settings defaults; /* where the config's own are silent */
	double threshold;	       /* unless negative, replaces the config's default */
	const char *outer_query;       /* may be NULL */
};

/* Each fills a zeroed config, which needs releasing even after an error. */
int config_read(struct config *config, const char *path, const struct config_overrides *overrides,
		struct error *err);
int config_preset(struct config *config, const char *name, const struct config_overrides *overrides,
		  struct error *err);

/* One node, "root". */
int config_plain(struct config *config, const struct config_overrides *overrides,
		 struct error *err);

/* Adds the fields in a list for group_by, where the hashes stand for their files and hosts. */
int config_add_grouping(struct key_layout *key, const char *list, struct error *err);

void config_release(struct config *config);

#endif
