/* Reads the JSON config of dftracer_comparator, which describes a comparison tree. */
#ifndef UTIL_COMPARATOR_CONFIG_H
#define UTIL_COMPARATOR_CONFIG_H

#include "util/base/strlist.h"
#include "util/comparator/plan.h"

/* A zeroed config is empty. */
struct config {
	char *baseline, *variant; /* paths, or NULL */
	struct comparator_plan plan;
	bool wants_json, no_colour; /* unless the command line says otherwise */
	strlist warnings;
};

/* What the command line adds. */
struct config_overrides {
	struct node_settings defaults; /* for what the config's own defaults leave open */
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

/*
 * Replaces the levels of grouping with those in `list`, or adds them if `list` starts with a plus.
 * "fhash" and "hhash" mean the file and the host. An empty or NULL list changes nothing.
 */
int config_group_by(struct node_settings *settings, const char *list, struct error *err);

void config_release(struct config *config);

#endif
