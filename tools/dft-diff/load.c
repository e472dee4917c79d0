#include "tools/dft-diff/load.h"

#include "tools/dft-diff/progress.h"
#include "tools/dft-diff/sides.h"

#define FILE_PREFIX "file://"

typedef ARRAY(struct input) input_list;

/* Adds an argument or, for file://PATH, that file's lines less blank ones and comments. */
static int expand_argument(strlist *out, const char *argument, struct error *err)
{
	struct source source;
	struct span line;

	if (!span_starts_with(span_of(argument), FILE_PREFIX)) {
		strlist_add(out, span_of(argument));
		return 0;
	}
	const char *path = argument + strlen(FILE_PREFIX);
	int ret = source_open(&source, path, err);

	while (ret >= 0 && (ret = source_line(&source, &line, err)) > 0) {
		line = span_trim(line);
		if (line.len && line.at[0] != '#')
			strlist_add(out, line);
	}
	source_close(&source);
	return ret < 0 ? error_prefix(err, "cannot read '%s'", path) : 0;
}

static int parse_aliases(alias_list *aliases, const strlist *arguments, struct error *err)
{
	strlist rules = { 0 };
	int ret = 0;

	for (size_t i = 0; i < arguments->nr && !ret; i++)
		ret = expand_argument(&rules, arguments->at[i], err);
	for (size_t i = 0; i < rules.nr && !ret; i++)
		ret = alias_list_add(aliases, rules.at[i], err);
	strlist_release(&rules);
	return ret < 0 ? error_prefix(err, "--alias") : 0;
}

static int open_inputs(input_list *inputs, const struct arguments *args, struct error *err)
{
	const struct reader *forced = NULL;

	if (args->input_format && !(forced = reader_find(args->input_format, err)))
		return error_prefix(err, "--input-format");
	array_for_each(operand, &args->operands)
		if (input_open(array_add(inputs), operand->path, forced, err) < 0)
			return -1;
	return 0;
}

/* A key can hold the fields that all the inputs have. */
static int choose_key(struct key_layout *key, const input_list *inputs, const char *sort,
		      struct error *err)
{
	const struct input *first = inputs->at;
	const char *default_key = NULL;
	field_set offered = ~(field_set)0;

	array_for_each(input, inputs) {
		default_key = first->reader->default_key;
		if (strcmp(input->reader->default_key, default_key) != 0)
			return error_set(
				err, "the sides measure different things: '%s' is %s, '%s' is %s",
				first->path, first->reader->name, input->path, input->reader->name);
		offered &= input->reader->fields;
	}
	bool adds = sort && *sort == '+';

	if ((!sort || adds) && key_layout_add(key, default_key, offered, err) < 0)
		return -1;
	if (sort && key_layout_add(key, sort + adds, offered, err) < 0)
		return error_prefix(err, "--sort");
	return 0;
}

static int read_inputs(struct comparison *comparison, input_list *inputs,
		       const struct arguments *args, enum needs needs, struct error *err)
{
	struct request request = {
		.key = comparison->keys.layout,
		.stacks = needs & NEEDS_STACKS,
		.percentiles = needs & NEEDS_PERCENTILES,
		.alone = inputs->nr == 1 && !args->report,
		.unit = args->unit,
		.nr_inputs = inputs->nr,
		.symbols = symbol_store_new(&args->symbols),
		.cpus = args->cpus,
		.times = args->times,
	};
	struct progress_line progress = { 0 };
	struct load_options options = {
		.request = &request,
		.nr_threads = args->jobs,
		.strict = args->strict,
		.show_progress = args->quiet ? NULL : progress_show,
		.context = &progress,
	};
	int ret = load_inputs(inputs->at, inputs->nr, &options, err);

	progress_clear(&progress);
	symbol_store_free(request.symbols);
	array_for_each(input, inputs)
		array_for_each(warning, &input->profile.warnings)
			if (!strlist_has(&comparison->warnings, span_of(*warning)))
				strlist_add(&comparison->warnings, span_of(*warning));
	return ret;
}

int load_comparison(struct comparison *comparison, const struct arguments *args, enum needs needs,
		    struct error *err)
{
	alias_list aliases = { 0 };
	input_list inputs = { 0 };
	struct comparison_options options = {
		.pairing.aliases = &aliases,
		.per_total = sides_scale_to_total(args),
	};
	int ret = -1;

	if (sides_check_operands(args, err) < 0 ||
	    parse_aliases(&aliases, &args->aliases, err) < 0 ||
	    open_inputs(&inputs, args, err) < 0 ||
	    choose_key(&comparison->keys.layout, &inputs, args->sort, err) < 0 ||
	    read_inputs(comparison, &inputs, args, needs, err) < 0 ||
	    sides_assemble(&comparison->sides, inputs.at, args, err) < 0)
		goto done;
	ret = comparison_build(comparison, &options, err);
done:
	array_for_each(input, &inputs)
		input_release(input);
	array_release(&inputs);
	alias_list_release(&aliases);
	return ret;
}
