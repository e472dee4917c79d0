#include "tools/dft-diff/task.h"

#include "tools/dft-diff/comparator-flags.h"
#include "tools/dft-diff/output-format.h"
#include "tools/dft-diff/perfconfig.h"
#include "tools/dft-diff/view-flags.h"
#include "ui/column/perf-preset.h"
#include "util/io/source.h"

#include <math.h>

#define PERF_OLD "perf.data.old"
#define PERF_NEW "perf.data"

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

static int expand_list(strlist *out, const char *flag, const strlist *arguments, struct error *err)
{
	array_for_each(argument, arguments)
		if (expand_argument(out, *argument, err) < 0)
			return error_prefix(err, "%s", flag);
	return 0;
}

static int add_filters(struct task *task, struct error *err)
{
	const struct arguments *args = task->args;
	struct record_choice *records = &task->question.records;
	const struct {
		const char *flag;
		const strlist *given, **filter;
	} lists[NR_NAME_FILTERS] = {
		{ "--dsos", &args->dsos, &records->dsos },
		{ "--comms", &args->comms, &records->comms },
		{ "--symbols", &args->symbol_names, &records->symbols },
		{ "--pid", &args->pids, &records->pids },
		{ "--tid", &args->tids, &records->tids },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		if (expand_list(&task->names[i], lists[i].flag, lists[i].given, err) < 0)
			return -1;
		if (lists[i].given->nr)
			*lists[i].filter = &task->names[i];
	}
	return 0;
}

static bool totals_are_relative(const struct task *task, int percentage)
{
	if (task->question.comparator)
		return true;
	return percentage == PERCENTAGE_UNSET ? task->args->query != NULL
					      : percentage == PERCENTAGE_RELATIVE;
}

/* Rows for a program have no place for a cause. */
static enum cause_search cause_search_for(const struct arguments *args)
{
	if (args->why)
		return CAUSES_WANTED;
	return args->fail_on.nr || !(args->quiet || args->separator || args->pairs)
		       ? CAUSES_IF_WORSE
		       : CAUSES_UNASKED;
}

static bool prints_rows_alone(const struct task *task)
{
	const struct arguments *args = task->args;

	return (args->quiet || args->separator) && args->format <= FORMAT_TABLE &&
	       !(args->outputs.nr || args->fail_on.nr || args->why || task->browses);
}

static int make_question(struct task *task, struct error *err)
{
	const struct arguments *args = task->args;
	struct question *question = &task->question;

	*question = (struct question){
		.records = {
			.query = args->comparator.config ? NULL : args->query,
			.cpus = args->cpus,
			.times = args->times,
			.phase = args->phase,
			.unit = args->unit,
			.symbol_files = args->symbols,
			.clustering = { args->naive_clusters, args->cluster_epsilon, args->cluster_points },
		},
		.keys = args->sort,
		.exact_names = args->exact_names,
		.explains_pairs = args->pairs,
		.comparator = comparator_wants_tree(args) ? &task->comparator : NULL,
		.annotate = args->annotate,
		.slowest = { args->slowest, args->zooms },
		.metrics = args->metrics,
		.is_terse = prints_rows_alone(task),
		.needs = options_needs(&task->view) | outputs_needs(args) |
			 (task->browses ? NEEDS_PERCENTILES | NEEDS_KEPT_STACKS : 0),
		.by_stacks = args->tree != TREE_NONE || args->children,
		.rules = args->rules,
.causes = cause_search_for(args),
		.split = args->split,
		.series = args->series,
		.labels = args->labels,
		.per = args->per,
		.pair = args->sides,
	};
	question->relative = totals_are_relative(task, args->percentage);

	if (expand_list(&question->aliases, "--alias", &args->aliases, err) < 0)
		return -1;
	return add_filters(task, err);
}

static int take_operands(struct task *task, struct error *err)
{
	const struct arguments *args = task->args;
	struct source_options *sources = &task->sources;
	size_t nr_groups = 0;

	task->paths_are_implied = !args->operands.nr && !args->nr_vs && !args->series;
	if (task->paths_are_implied && sources->sides != ONE_SIDE)
		array_push(&sources->runs, (struct run_path){ PERF_OLD });
	if (task->paths_are_implied)
		array_push(&sources->runs, (struct run_path){ PERF_NEW });
	array_for_each(operand, &args->operands) {
		nr_groups += operand->group == nr_groups;
		array_push(&sources->runs, *operand);
	}
	if (!args->nr_vs)
		return 0;
	sources->sides = SIDE_FOR_EACH_GROUP;
	if (nr_groups <= args->nr_vs)
		return error_set(err, "--vs needs a run before it and a run after it");
	return 0;
}

static int choose_sources(struct task *task, struct error *err)
{
	const struct arguments *args = task->args;

	task->sources = (struct source_options){
		.sides = args->report || args->split ? ONE_SIDE : SIDE_FOR_EACH_PATH,
		.format = args->input_format,
		.earlier_run = PERF_OLD,
		.strict = args->strict,
		.nr_threads = args->jobs,
		.read_again = task->browses,
	};
	if ((args->nr_vs > 0) + args->report + (args->split != NULL) > 1)
		return error_set(err,
				 "--vs, --report and --split each decide the sides; choose one");
	if (task->question.comparator &&
	    comparator_paths(&task->sources.runs, &task->comparator, args, err) < 0)
		return -1;
	return task->sources.runs.nr ? 0 : take_operands(task, err);
}

int task_prepare(struct task *task, const struct arguments *args, struct registry *registry,
		 bool browses, struct error *err)
{
	*task = (struct task){ .browses = browses };
	if (comparator_wants_tree(args) && comparator_prepare(&task->comparator, args, err) < 0)
		return -1;
	task->completed = comparator_complete(&task->comparator, args, browses);
	args = task->args = &task->completed;
	if (browses && (args->outputs.nr || args->format > FORMAT_TABLE))
		return error_set(err, "--tui cannot go with --format or --output");
	if (args->pairs && args->tui)
		return error_set(err, "--pairs prints a list, so it cannot go with --tui");
	if (args->annotate && !*args->annotate)
		return error_set(err, "--annotate needs the name of a function");
	if (args->annotate && (args->why || args->pairs || args->sort || args->tree != TREE_NONE))
		return error_set(err, "--annotate has a row for each line, so it cannot go with "
				      "--sort, --tree, --pairs or --why");
	if (args->slowest &&
	    (args->annotate || args->why || args->pairs || args->fail_on.nr || args->metrics.nr ||
	     args->children || args->tree != TREE_NONE || comparator_wants_tree(args)))
		return error_set(
			err, "--slowest has a row for each call, so it cannot go with --metric, "
			     "--children, --tree, --pairs, --why, --annotate, --fail-on or a "
			     "comparison tree");
	if (gate_parse(&task->gate, &args->fail_on, err) < 0 ||
	    outputs_check_formats(args, err) < 0 ||
	    view_flags_parse(&task->view, args, registry, err) < 0 ||
	    make_question(task, err) < 0 || choose_sources(task, err) < 0 ||
	    engine_check(&task->sources, &task->question, err) < 0)
		return -1;
	/* perf diff's table is of shares, and the rows of a series have no total in common. */
	if (args->series && task->view.style.preset) {
		task->preset = *task->view.style.preset;
		task->preset.leading_column = NULL;
		task->view.style.preset = &task->preset;
	}
	task->view.style.separated &= !browses;
	task->view.style.released_words &= !browses;

	size_t nr_sides = args->split ? 0 : source_options_nr_sides(&task->sources);

	return nr_sides ? view_flags_check(&task->view, nr_sides, err) : 0;
}

static int apply_perfconfig(struct task *task, size_t nr_sides, struct error *err)
{
	const struct arguments *args = task->args;
	struct view_options *view = &task->view;
	struct perfconfig settings;
	int ret = perfconfig_read(&settings, err);

	task->configured_cache = settings.cache;
	if (!task->question.records.symbol_files.cache && !args->symbols.symfs)
		task->question.records.symbol_files.cache = settings.cache;
	if (args->percentage == PERCENTAGE_UNSET)
		task->question.relative = totals_are_relative(task, settings.percentage);
	if (settings.compute && !args->compute && !args->columns.nr && !args->series &&
	    nr_sides > 1) {
		view->style.preset = &perf_preset;
		array_push(&view->computed,
			   choice_of(registry_find(view->registry, span_of(settings.compute))));
	}
	if (args->order == NOT_GIVEN && settings.order < nr_sides) {
		view->order_by_baseline = !settings.order;
		view->order_variant = settings.order;
	}
	return ret;
}

static bool names_a_record_folder(const struct source_options *sources)
{
	return sources->sides == SIDE_FOR_EACH_PATH && sources->runs.nr == 1 &&
	       is_record_folder(sources->runs.at[0].path);
}

/* Puts the folder's runs in the place of its path. */
static int open_record_folder(struct task *task, struct error *err)
{
	const struct record_folder *folder = &task->folder;
	struct source_options *sources = &task->sources;
	struct question *question = &task->question;
	struct symbol_options *files = &question->records.symbol_files;

	if (record_folder_open(&task->folder, sources->runs.at[0].path, err) < 0)
		return -1;
	sources->folder = folder;
	sources->sides = SIDE_FOR_EACH_GROUP;
	sources->runs.nr = 0;
	for (size_t side = 0; side < NR_RECORDED_SIDES && folder->has_recordings; side++)
		array_for_each(run, &folder->sides[side].runs)
			array_push(&sources->runs, (struct run_path){ run->path, side });
	if (!files->cache && !files->symfs) {
		files->cache = folder->binaries;
		files->copies = folder->copies;
		files->sources = folder->sources;
	}
	if (!question->labels.nr)
		question->labels = folder->labels;
	question->rules.paired = folder->duet;
	/* The shares of all looks, a half, a quarter and so on, add up to no more than alpha. */
	question->rules.alpha = ldexp(question->rules.alpha, -(int)folder->look);
	return 0;
}

int task_open(struct task *task, struct engine *engine, struct error *err)
{
	const struct sources *sources = &engine->sources;

	if (names_a_record_folder(&task->sources) && open_record_folder(task, err) < 0)
		return -1;
	if (engine_open(engine, &task->sources, err) < 0)
		return task->paths_are_implied
			       ? error_prefix(err, "no runs were named (see --help)")
			       : -1;
	if (!sources->inputs.nr || !sources->inputs.at[0].reader->samples_in_time)
		return 0;
	return apply_perfconfig(task, source_options_nr_sides(&sources->options), err);
}

void task_release(struct task *task)
{
	for (size_t i = 0; i < ARRAY_SIZE(task->names); i++)
		strlist_release(&task->names[i]);
	strlist_release(&task->question.aliases);
	array_release(&task->sources.runs);
	options_release(&task->view);
	record_folder_release(&task->folder);
	config_release(&task->comparator);
	free(task->configured_cache);
}
