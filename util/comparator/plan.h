/* The shape of a comparison tree: which records each node takes, and what it shows of them. */
#ifndef UTIL_COMPARATOR_PLAN_H
#define UTIL_COMPARATOR_PLAN_H

#include "util/base/array.h"
#include "util/hist/field.h"
#include "util/input/classes.h"

#define NO_NODE NO_CLASS
#define MOST_PERCENTILES 16

/* The groups of figures, as bits. */
enum figure_group {
	FIGURES_COUNT = 1,
	FIGURES_DURATION = 2,
	FIGURES_SIZE = 4,
	FIGURES_TRANSFER_SIZE = 8,
	FIGURES_BANDWIDTH = 16,
	FIGURES_ALL = 31,
};

enum operation_order {
	ORDER_REGRESSION, /* by the time that they added */
	ORDER_NAME,
	ORDER_COUNT,
	ORDER_DURATION,
};

/* A node passes these on to its descendants. */
struct node_settings {
	enum figure_group figures;
	double percentiles[MOST_PERCENTILES]; /* from 0 to 1 */
	size_t nr_percentiles;
	double threshold; /* in percent */
	enum operation_order order;
	struct key_layout group_by; /* a level of the tree for each field */
};

struct node_plan {
	char *name;

	char *composed; /* the text of the whole filter */
	struct node_settings settings;
};

/* A zeroed plan has no nodes, and asks for no tree. */
struct comparator_plan {
	ARRAY(struct node_plan) nodes; /* each after its parent */
	struct record_classes classes; /* one for each node; peak figures are over its windows */
	bool compact;
	size_t nr_top_regressions; /* in the footer */
};

struct node_settings default_node_settings(void);

/* `filter` may be NULL or blank. `outer` is the filter that the records have already passed. */
int comparator_plan_add(struct comparator_plan *plan, const char *name, size_t parent,
			const char *filter, const char *outer, const struct node_settings *settings,
			struct error *err);

/* Adds the fields that building the tree needs to a key. */
int comparator_plan_extend_key(const struct comparator_plan *plan, struct key_layout *key,
			       struct error *err);

void comparator_plan_release(struct comparator_plan *plan);

#endif
