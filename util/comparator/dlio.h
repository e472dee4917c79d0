/* The comparison tree for traces of the DLIO benchmark. */
#ifndef UTIL_COMPARATOR_DLIO_H
#define UTIL_COMPARATOR_DLIO_H

#include "util/comparator/plan.h"

/* `outer` is as for comparator_plan_add(). */
int add_dlio_nodes(struct comparator_plan *plan, const char *outer,
		   const struct node_settings *settings, struct error *err);

#endif
