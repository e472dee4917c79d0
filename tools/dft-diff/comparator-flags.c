#include "tools/dft-diff/comparator-flags.h"

#include "tools/dft-diff/output-format.h"

#define USUAL_TOP_REGRESSIONS 5

bool comparator_wants_tree(const struct arguments *args)
{
	const struct comparator_flags *flags = &args->comparator;

	return flags->baseline || flags->variant || flags->config || flags->preset ||
	       flags->group_by || flags->compact || flags->threshold >= 0 || flags->interval > 0 ||
	       flags->nr_top != NOT_GIVEN || outputs_include(args, FORMAT_ARROW);
}

static void overrule(struct config *config, bool given, const char *what)
{
	if (given)
		strlist_addf(&config->warnings, "the config takes the place of %s", what);
}

static int read_config(struct config *config, const struct arguments *args,
		       const struct config_overrides *overrides, struct error *err)
{
	const struct comparator_flags *flags = &args->comparator;

	if (config_read(config, flags->config, overrides, err) < 0)
		return -1;
	overrule(config, flags->preset, "--preset");
	overrule(config, flags->group_by, "--group-by");
	overrule(config, args->query, "--query");
	if (config->baseline || config->variant)
		overrule(config, flags->baseline || flags->variant || args->operands.nr,
			 "the paths on the command line");
	return 0;
}

int comparator_prepare(struct config *config, const struct arguments *args, struct error *err)
{
	const struct comparator_flags *flags = &args->comparator;
	struct config_overrides overrides = { default_node_settings(), 100 * flags->threshold };

	int ret;

	if (!flags->config &&
	    config_group_by(&overrides.defaults, flags->group_by ? flags->group_by : args->sort,
			    err) < 0)
		return error_prefix(err, "--group-by");

	overrides.outer_query = flags->config ? NULL : args->query;

	if (flags->config)
		ret = read_config(config, args, &overrides, err);
	else if (flags->preset)
		ret = config_preset(config, flags->preset, &overrides, err);
	else
		ret = config_plain(config, &overrides, err);
	config->plan.compact |= flags->compact;
	config->plan.nr_top_regressions =
		flags->nr_top == NOT_GIVEN ? USUAL_TOP_REGRESSIONS : flags->nr_top;
	if (flags->interval > 0)
		config->plan.classes.interval = flags->interval;
	return ret;
}

struct arguments comparator_complete(const struct config *config, const struct arguments *args,
				     bool browses)
{
	struct arguments completed = *args;

	if (config->wants_json && args->format == FORMAT_UNSET && !args->outputs.nr &&
	    !args->separator && !browses)
		completed.format = FORMAT_JSON;
	if (config->no_colour && args->colour == COLOUR_AUTO)
		completed.colour = COLOUR_NEVER;
	return completed;
}

int comparator_paths(run_path_list *runs, const struct config *config, const struct arguments *args,
		     struct error *err)
{
	bool configured = config->baseline || config->variant;
	const char *baseline = configured ? config->baseline : args->comparator.baseline;
	const char *variant = configured ? config->variant : args->comparator.variant;

	if (!baseline && !variant && args->operands.nr)
		return 0;
	if (!baseline || !variant || (args->operands.nr && !configured))
		return error_set(err,
				 "give one baseline and one variant: by --baseline and --variant, "
				 "in the config, or as two paths");
	array_push(runs, (struct run_path){ baseline });
	array_push(runs, (struct run_path){ variant });
	return 0;
}
