#include "tools/dft-diff/comparator.h"

#include "tools/dft-diff/outputs.h"

bool comparator_wants_tree(const struct arguments *args)
{
	const struct comparator_flags *flags = &args->comparator;

	return flags->baseline || flags->variant || flags->config || flags->preset ||
	       flags->group_by || flags->compact || flags->threshold >= 0 || flags->interval > 0 ||
	       outputs_include(args, FORMAT_ARROW);
}

static void overrule(struct config *config, bool given, const char *what)
{
	if (given)
		strlist_addf(&config->warnings, "the config takes the place of %s", what);
}

static int read_config(struct config *config, struct arguments *args,
		       struct config_overrides *overrides, struct error *err)
{
	struct comparator_flags *flags = &args->comparator;

	if (config_read(config, flags->config, overrides, err) < 0)
		return -1;
	overrule(config, flags->preset, "--preset");
	overrule(config, flags->group_by, "--group-by");
	overrule(config, args->query, "--query");
	args->query = NULL;
	if (!config->baseline && !config->variant)
		return 0;
	overrule(config, flags->baseline || flags->variant || args->operands.nr,
		 "the paths on the command line");
	args->operands.nr = args->nr_vs = 0;
	flags->baseline = config->baseline;
	flags->variant = config->variant;
	return 0;
}

static int add_paths(struct arguments *args, struct error *err)
{
	const struct comparator_flags *flags = &args->comparator;

	if (!flags->baseline && !flags->variant && args->operands.nr)
		return 0;
	if (!flags->baseline || !flags->variant || args->operands.nr)
		return error_set(err,
				 "give one baseline and one variant: by --baseline and --variant, "
				 "in the config, or as two paths");
	array_push(&args->operands, (struct operand){ .path = flags->baseline });
	array_push(&args->operands, (struct operand){ .path = flags->variant });
	return 0;
}

int comparator_prepare(struct config *config, struct arguments *args, struct error *err)
{
	const struct comparator_flags *flags = &args->comparator;
	struct config_overrides overrides = { default_node_settings(), 100 * flags->threshold };
	struct key_layout grouping = { 0 };
	int ret;

	if (!comparator_wants_tree(args))
		return 0;
	if (!flags->config &&
	    config_add_grouping(&grouping, flags->group_by ? flags->group_by : args->sort, err) < 0)
		return error_prefix(err, "--group-by");
	if (grouping.nr)
		overrides.defaults.group_by = grouping;
	overrides.outer_query = flags->config ? NULL : args->query;

	if (flags->config)
		ret = read_config(config, args, &overrides, err);
	else if (flags->preset)
		ret = config_preset(config, flags->preset, &overrides, err);
	else
		ret = config_plain(config, &overrides, err);
	config->plan.compact = flags->compact;
	if (flags->interval > 0)
		config->plan.classes.interval = flags->interval;
	return ret < 0 ? -1 : add_paths(args, err);
}
