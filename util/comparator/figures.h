/* Works out the figures of a comparison tree from the detailed entries that a group covers. */
#ifndef UTIL_COMPARATOR_FIGURES_H
#define UTIL_COMPARATOR_FIGURES_H

#include "util/comparator/group.h"
#include "util/comparator/plan.h"

struct figure_source {
	struct comparator *tree;
	const struct comparison *detailed;
	const struct comparator_plan *plan;
};

/* A row of the tree's table with a label, and with no figures yet. */
struct row *tree_new_row(struct comparator *tree, const char *label, enum row_role role);

/* Fills the group's own row and its figures. `entries` are rows of the detailed durations. */
void add_group_figures(const struct figure_source *source, struct group *group,
		       const struct node_settings *settings, const row_list *entries);

void add_run_figures(const struct figure_source *source, const row_list *entries);

#endif
