#include "util/comparator/plan.h"

#include "util/base/alloc.h"

struct node_settings default_node_settings(void)
{
	struct node_settings settings = {
		.figures = FIGURES_ALL,
		.percentiles = { 0.5, 0.95, 0.99 },
		.nr_percentiles = 3,
	};

	key_layout_add_id(&settings.group_by, FIELD_CAT);
	key_layout_add_id(&settings.group_by, FIELD_NAME);
	return settings;
}

int comparator_plan_add(struct comparator_plan *plan, const char *name, size_t parent,
			const char *filter, const char *outer, const struct node_settings *settings,
			struct error *err)
{
	struct node_plan node = { .settings = *settings };
	struct query *query = NULL;

	if (parent != NO_NODE)
		outer = plan->nodes.at[parent].composed;
	if (span_trim(span_of(filter)).len && !(query = query_compile(filter, err)))
		return -1;
	if (query && outer && *outer)
		node.composed = must_asprintf("(%s) AND (%s)", outer, filter);
	else
		node.composed = must_strdup(query ? filter : outer ? outer : "");
	node.name = must_strdup(name);
	array_push(&plan->nodes, node);
	classes_add(&plan->classes, parent, query);
	return 0;
}

int comparator_plan_extend_key(const struct comparator_plan *plan, struct key_layout *key,
			       struct error *err)
{
	static const int for_windows[] = { FIELD_HOST, FIELD_PID, FIELD_WINDOW };

	array_for_each(node, &plan->nodes)
		for (size_t i = 0; i < node->settings.group_by.nr; i++)
			if (key_layout_add(key, node->settings.group_by.fields[i].name, ALL_FIELDS,
					   err) < 0)
				return -1;
	for (size_t i = 0; i < ARRAY_SIZE(for_windows) && plan->classes.interval > 0; i++)
		key_layout_add_id(key, for_windows[i]);
	key_layout_add_id(key, FIELD_CAT);
	return key_layout_add(key, field_name(FIELD_NODES), FIELD_BIT(FIELD_NODES), err);
}

void comparator_plan_release(struct comparator_plan *plan)
{
	array_for_each(node, &plan->nodes) {
		free(node->name);
		free(node->composed);
	}
	classes_release(&plan->classes);
	array_release(&plan->nodes);
}
