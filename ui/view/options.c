#include "ui/view/options.h"

const char *row_filter_name(enum row_filter filter)
{
	static const char *const names[] = { "all", "slower", "faster", "significant" };

	return names[filter];
}

struct view_options options_copy(const struct view_options *options)
{
	struct view_options copy = *options;

	array_duplicate(&copy.columns);
	array_duplicate(&copy.computed);
	array_duplicate(&copy.unfolded_lines);
	copy.pattern = options->pattern ? regex_copy(options->pattern) : NULL;
	return copy;
}

void options_release(struct view_options *options)
{
	array_release(&options->columns);
	array_release(&options->computed);
	array_release(&options->unfolded_lines);
	regex_free(options->pattern);
	options->pattern = NULL;
}

struct column_choice options_choice(const struct view_options *options,
				    const struct column_type *type)
{
	array_for_each(choice, &options->computed)
		if (choice->type == type)
			return *choice;
	array_for_each(choice, &options->columns)
		if (choice->type == type)
			return *choice;
	return options->order.type == type ? options->order : choice_of(type);
}

static bool is_constant(const struct view_options *options, const struct field *field)
{
	return options->zoom[field->id] || (options->hidden_fields & FIELD_BIT(field->id));
}

bool options_show_field(const struct view_options *options, const struct key_layout *layout,
			size_t field)
{
	if (!is_constant(options, &layout->fields[field]))
		return true;
	for (size_t other = 0; other < layout->nr; other++)
		if (other > field || !is_constant(options, &layout->fields[other]))
			return false;
	return true;
}

enum needs options_needs(const struct view_options *options)
{
	enum needs needs = options->order.type ? options->order.type->needs : 0;

	array_for_each(choice, &options->columns)
		needs |= choice->type->needs;
	array_for_each(choice, &options->computed)
		needs |= choice->type->needs;
	if (options->scope == SCOPE_INCLUSIVE || options->relation != RELATION_MEMBERS)
		needs |= NEEDS_STACKS;
	return needs;
}
