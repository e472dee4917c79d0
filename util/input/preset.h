/* The comparison tree for traces of the DLIO benchmark. */
#ifndef UTIL_INPUT_PRESET_H
#define UTIL_INPUT_PRESET_H

#include "util/hist/tree-plan.h"

/* `outer` is as for tree_plan_add(). */
int add_dlio_nodes(struct tree_plan *plan, const char *outer, const struct node_settings *settings,
		   struct error *err);

#endif
