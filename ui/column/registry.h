/* The column types that a report can use, by name. A zeroed registry is empty. */
#ifndef UI_COLUMN_REGISTRY_H
#define UI_COLUMN_REGISTRY_H

#include "ui/column/column.h"

struct registry {
	ARRAY(struct column_type *) types; /* they never move */
	struct arena storage;
};

typedef ARRAY(struct column_choice) choice_list;

/* Registers the built-in columns. */
int registry_init(struct registry *registry, struct error *err);

/* Registers a copy of `type`, whose strings must outlive the registry. Its name must be new. */
int registry_add(struct registry *registry, const struct column_type *type, struct error *err);

/* Registers a user's column from "NAME[:UNIT]=EXPR". */
int registry_define(struct registry *registry, const char *definition, struct error *err);

/* The type with this name, or NULL. */
const struct column_type *registry_find(const struct registry *registry, struct span name);

/* A type with its default arguments. */
struct column_choice choice_of(const struct column_type *type);

/* Sets the choice's arguments from text such as "2,3". */
int choice_parse_arguments(struct column_choice *choice, struct span text, struct error *err);

/* Adds the choice as text, in the form that registry_choose() reads. */
void choice_format(const struct column_choice *choice, struct strbuf *out);

/* The next of perf diff's results after `current`, which may be NULL. NULL after the last. */
const struct column_type *registry_next_computation(const struct registry *registry,
						    const struct column_type *current);

/*
 * Appends the columns in a list such as "diff,wdiff:2,3,p90". Naming a percentile registers it.
 * An unknown name is an error that lists the known ones.
 */
int registry_choose(struct registry *registry, const char *list, choice_list *out,
		    struct error *err);

/* Adds the name as a user would type it, with its parameters: "wdiff[:W1,W2]". */
void column_type_usage(const struct column_type *type, struct strbuf *out);

void registry_release(struct registry *registry);

#endif
