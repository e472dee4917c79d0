#include "ui/column/registry.h"

#include "ui/column/builtin.h"
#include "ui/column/operand.h"

#include <ctype.h>

int registry_init(struct registry *registry, struct error *err)
{
	*registry = (struct registry){ 0 };
	for (const struct column_type *type = builtin_columns; type->name; type++)
		if (registry_add(registry, type, err) < 0)
			return -1;
	return 0;
}

const struct column_type *registry_find(const struct registry *registry, struct span name)
{
	array_for_each(type, &registry->types)
		if (span_is(name, (*type)->name))
			return *type;
	return NULL;
}

int registry_add(struct registry *registry, const struct column_type *type, struct error *err)
{
	struct column_type *copy = arena_alloc(&registry->storage, sizeof(*copy));
	const struct expr_variable *variable;

	if (registry_find(registry, span_of(type->name)))
		return error_set(err, "there is already a column '%s'", type->name);
	*copy = *type;
	if (copy->expr) {
		copy->compiled = expr_compile(copy->expr, operand_resolve, copy, err);
		if (!copy->compiled)
			return -1;
		for (size_t i = 0; (variable = expr_variable(copy->compiled, i)); i++)
			copy->needs |= operand_needs(variable);
	}
	array_push(&registry->types, copy);
	return 0;
}

static bool is_column_name(struct span name)
{
	for (size_t i = 0; i < name.len; i++)
		if (!isalnum((unsigned char)name.at[i]) && name.at[i] != '-' && name.at[i] != '_')
			return false;
	return name.len && isalpha((unsigned char)name.at[0]);
}

int registry_define(struct registry *registry, const char *definition, struct error *err)
{
	struct arena *storage = &registry->storage;
	struct span rest = span_of(definition), head, name;
	double quantile;

	if (!span_next(&rest, '=', &head) || !rest.at || !span_next(&head, ':', &name))
		return error_set(err,
				 "expected NAME[:UNIT]=EXPR, such as 'growth:x=v.mean / b.mean'");
	name = span_trim(name);
	if (!is_column_name(name))
		return error_set(err,
				 "a column's name is a letter, then letters, digits, '-' or '_'");
	if (parse_percentile(name, &quantile))
		return error_set(err, "'%.*s' is the name of a percentile", SPAN_ARGS(name));

	struct column_type type = {
		.name = arena_copy(storage, name),
		.expr = arena_copy(storage, span_trim(rest)),
		.help = "defined on the command line",
		.unit = unit_named(span_trim(head).len ? arena_copy(storage, span_trim(head))
						       : "count"),
		.defined = true,
	};

	type.header = type.json = type.name;
	return registry_add(registry, &type, err);
}

static int add_percentile(struct registry *registry, struct span name, struct error *err)
{
	char *expr = arena_alloc(&registry->storage, name.len + sizeof("v."));
	char *header = arena_copy(&registry->storage, name);

	memcpy(stpcpy(expr, "v."), name.at, name.len);
	header[0] = 'P';
	struct column_type type = {
		.name = expr + strlen("v."),
		.json = expr + strlen("v."),
		.header = header,
		.help = "a percentile",
		.arity = FOR_EACH_SIDE,
		.expr = expr,
	};

	return registry_add(registry, &type, err);
}

static int refuse_name(const struct registry *registry, struct span name, struct error *err)
{
	struct strbuf names = { 0 };

	array_for_each(type, &registry->types)
		strbuf_add_item(&names, (*type)->name);
	error_format(err, "unknown column '%.*s'; choose from: %s", SPAN_ARGS(name),
		     strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

struct column_choice choice_of(const struct column_type *type)
{
	struct column_choice choice = { .type = type };

	for (int i = 0; i < MOST_ARGUMENTS; i++)
		choice.arguments[i] = 1;
	return choice;
}

void column_type_usage(const struct column_type *type, struct strbuf *out)
{
	strbuf_addstr(out, type->name);
	for (int i = 0; i < MOST_ARGUMENTS && type->parameters[i]; i++)
		strbuf_addf(out, "%s%s", i ? "," : "[:", type->parameters[i]);
	if (type->parameters[0])
		strbuf_addch(out, ']');
}

/* The first argument is in `text`. Commas also separate arguments, so the others are in `rest`. */
static int take_arguments(struct column_choice *choice, struct span text, struct span *rest,
			  struct error *err)
{
	const struct column_type *type = choice->type;
	struct strbuf usage = { 0 };
	bool valid = type->parameters[0];

	for (int i = 0; valid && i < MOST_ARGUMENTS && type->parameters[i]; i++)
		valid = (!i || span_next(rest, ',', &text)) &&
			number_parse(span_trim(text), &choice->arguments[i]);
	if (valid)
		return 0;
	column_type_usage(type, &usage);
	error_format(err, "bad arguments for column '%s'; expected %s%s", type->name,
		     strbuf_str(&usage), type->parameters[0] ? " with numbers" : " alone");
	strbuf_release(&usage);
	return -1;
}

int choice_parse_arguments(struct column_choice *choice, struct span text, struct error *err)
{
	struct span first = { 0 };

	span_next(&text, ',', &first);
	if (take_arguments(choice, first, &text, err) < 0)
		return -1;
	return text.at ? error_set(err, "too many arguments for column '%s'", choice->type->name)
		       : 0;
}

void choice_format(const struct column_choice *choice, struct strbuf *out)
{
	strbuf_addstr(out, choice->type->name);
	for (int i = 0; i < MOST_ARGUMENTS && choice->type->parameters[i]; i++) {
		strbuf_addch(out, i ? ',' : ':');
		number_format_exact(out, choice->arguments[i]);
	}
}

const struct column_type *registry_next_computation(const struct registry *registry,
						    const struct column_type *current)
{
	bool passed = !current;

	array_for_each(type, &registry->types) {
		if (passed && (*type)->perf_result)
			return *type;
		passed |= *type == current;
	}
	return NULL;
}

int registry_choose(struct registry *registry, const char *list, choice_list *out,
		    struct error *err)
{
	struct span rest = span_of(list), item, name;
	double quantile;

	while (span_next(&rest, ',', &item) && span_next(&item, ':', &name)) {
		name = span_trim(name);
		if (!registry_find(registry, name) && parse_percentile(name, &quantile) &&
		    add_percentile(registry, name, err) < 0)
			return -1;
		struct column_choice choice = choice_of(registry_find(registry, name));

		if (!choice.type)
			return refuse_name(registry, name, err);
		if (item.at && take_arguments(&choice, item, &rest, err) < 0)
			return -1;
		array_push(out, choice);
	}
	return 0;
}

void registry_release(struct registry *registry)
{
	array_for_each(type, &registry->types)
		expr_free((*type)->compiled);
	array_release(&registry->types);
	arena_release(&registry->storage);
}
