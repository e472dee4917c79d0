#include "util/engine/engine.h"

#include "util/base/alloc.h"
#include "util/base/clock.h"
#include "util/cause/annotation.h"
#include "util/cause/changes.h"
#include "util/cause/families.h"
#include "util/cause/lines.h"
#include "util/cause/renames.h"
#include "util/cause/spans.h"
#include "util/comparator/comparator.h"
#include "util/compare/build.h"
#include "util/compare/imbalance.h"
#include "util/compare/outliers.h"
#include "util/engine/activity-tables.h"
#include "util/engine/culprit.h"
#include "util/engine/folder-tables.h"
#include "util/engine/series/points.h"
#include "util/engine/sides.h"
#include "util/hist/project.h"
#include "util/input/formats.h"

/* One question on its way to an answer. */
struct work {
	struct engine *engine;
	struct inquiry inquiry;
	struct comparison detailed;   /* by the inquiry's detailed key */
	ARRAY(struct store *) stores; /* of the runs that are not borrowed from a reading */
};

static struct store *new_store(struct work *work)
{
	return array_push(&work->stores, must_calloc(1, sizeof(struct store)));
}

static int compile(struct inquiry *inquiry, const struct source_options *options,
		   const struct question *question, struct error *err)
{
	size_t nr_sides = question->split ? 0 : source_options_nr_sides(options);

	if (inquiry_compile(inquiry, question, err) < 0)
		return -1;
	if (question->series && points_check(options, question, err) < 0)
		return -1;
	if (question->split && options->sides != ONE_SIDE)
		return error_set(err, "--split divides one side, and there are several");
	return nr_sides ? sides_check(question, nr_sides, err) : 0;
}

int engine_check(const struct source_options *options, const struct question *question,
		 struct error *err)
{
	struct inquiry inquiry;
	int ret = compile(&inquiry, options, question, err);

	inquiry_release(&inquiry);
	return ret < 0 ? -1 : source_options_check(options, err);
}

int engine_check_format(const struct source_options *options, const struct question *question,
			const char *format, struct error *err)
{
	struct input input = { .path = "each run", .reader = reader_find(format, err) };
	const struct sources sources = { .options = *options, .inputs = { &input, 1 } };
	struct inquiry inquiry = { 0 };
	int ret = -1;

	if (input.reader && compile(&inquiry, options, question, err) == 0)
		ret = inquiry_resolve(&inquiry, &sources, err);
	inquiry_release(&inquiry);
	return ret;
}

int engine_open(struct engine *engine, const struct source_options *options, struct error *err)
{
	*engine = (struct engine){ 0 };
	return sources_open(&engine->sources, options, err);
}

field_set engine_fields(const struct engine *engine)
{
	return engine->sources.inputs.nr ? offered_fields(&engine->sources) : 0;
}

void engine_arg_keys(const struct engine *engine, strlist *out)
{
	struct profile all = { 0 };

	array_for_each(reading, &engine->readings.list)
		array_for_each(profile, &reading->profiles)
			array_for_each(name, &profile->arg_names)
				profile_note_arg(&all, span_of(*name));
	array_for_each(name, &all.arg_names)
		strlist_addf(out, ARGS_PREFIX "%s", *name);
	profile_release(&all);
}

void engine_advise_on_stacks(const struct engine *engine, struct strbuf *out)
{
	const struct input *summary = sources_without_stacks(&engine->sources);
	const struct input *first = engine->sources.inputs.at;

	if (!first)
		strbuf_addstr(out, "run dft-record -g where perf is allowed to record");
	else if (summary)
		strbuf_addf(out, "summarize the run behind '%s' again without --no-stacks",
			    summary->path);
	else if (first->reader->stack_advice)
		strbuf_addstr(out, first->reader->stack_advice);
	else
		strbuf_addf(out,
			    "%s results cannot have any, so profile the program with dft-record -g",
			    first->reader->name);
}

static bool is_as_requested(const struct reading *reading, const struct request *request)
{
	for (size_t i = 0; i < MIN(reading->key.nr, request->key.nr); i++)
		if (strcmp(reading->key.fields[i].name, request->key.fields[i].name) != 0)
			return false;
	return reading->key.nr == request->key.nr && reading->stacks == request->stacks &&
	       reading->nesting == request->nesting;
}

static struct projection projection_for(const struct work *work, const struct key_layout *from,
					const struct key_layout *to)
{
	const struct request *request = &work->inquiry.request;

	return (struct projection){ from, to, request->stacks, request->nesting };
}

/* Fills the detailed sides. */
static void take_runs(struct work *work, const struct reading *reading)
{
	const struct request *request = &work->inquiry.request;
	const char *last_field = request->key.fields[request->key.nr - 1].name;
	struct projection projection = projection_for(work, &reading->key, &work->inquiry.detailed);
	side_list *sides = &work->detailed.sides, whole = { 0 };

	sides_gather(&whole, &work->engine->sources.options, reading);
	if (work->inquiry.question->split) {
		split_side(sides, &whole.at[0], &projection,
			   (size_t)key_layout_find_name(&reading->key, span_of(last_field)),
			   new_store(work));
	} else if (!is_as_requested(reading, request)) {
		project_sides(sides, &whole, &projection, new_store(work));
	} else {
		*sides = whole;
		return;
	}
	side_list_release(&whole);
	if (!work->engine->sources.options.read_again)
		readings_forget(&work->engine->readings);
}

static int check_sides(const struct work *work, struct error *err)
{
	const struct source_options *options = &work->engine->sources.options;
	const struct question *question = work->inquiry.question;
	size_t nr_sides = work->detailed.sides.nr;

	if (nr_sides < 2 && question->split)
		return error_set(
			err,
			"--split: '%s' has fewer than two values, so there is nothing to compare",
			question->split);
	if (nr_sides < 2 && options->sides != ONE_SIDE)
		return error_set(err, "cannot compare '%s': " ONE_RUN_ADVICE,
				 options->runs.at[0].path);
	return sides_check(question, nr_sides, err);
}

static struct comparison_options options_for(const struct inquiry *inquiry)
{
	const struct question *question = inquiry->question;
	struct comparison_options options = {
		.pairing = { &inquiry->aliases, question->exact_names, question->explains_pairs },
		.rules = question->rules,
		.per_total = sides_scale_to_total(question),
		.relative = inquiry->relative,
	};

	/* Whoever names a symbol wants it tested, however small it is. */
	if (question->records.symbols)
		options.rules.min_share = 0;
	return options;
}

static int annotate(struct work *work, struct answer *answer, struct error *err)
{
	const struct inquiry *inquiry = &work->inquiry;
	struct projection flat = projection_for(work, &inquiry->detailed, &inquiry->key);
	struct comparison_options options = options_for(inquiry);
	struct comparison functions = { .keys.layout = inquiry->key }; /* only for its renames */
	const struct annotation_request request = { inquiry->question->annotate, &inquiry->detailed,
						    answer->pair, &functions.renames };
	int ret = 0;

	if (!inquiry->question->exact_names && !inquiry->question->split) {
		project_sides(&functions.sides, &work->detailed.sides, &flat, new_store(work));
		ret = tabulate_with_renames(&functions, &options, err);
	}
	answer->comparison.sides = work->detailed.sides;
	work->detailed.sides = (side_list){ 0 };
	if (ret == 0)
		ret = annotation_build(&answer->comparison, &answer->lines, &request, options, err);
	comparison_release(&functions);
	return ret < 0 ? error_prefix(err, "--annotate") : 0;
}

static int build(struct comparison *comparison, const struct inquiry *inquiry, struct error *err)
{
	const struct question *question = inquiry->question;
	struct comparison_options options = options_for(inquiry);
	/* The sides of a split ran one build. */
	bool follows_code = !question->exact_names && !question->split;

	if ((follows_code ? tabulate_with_renames : comparison_tabulate)(comparison, &options,
									 err) < 0)
		return -1;
	if (follows_code)
		find_families(comparison);
	if (question->needs & NEEDS_CODE)
		find_changes(comparison);
	comparison_return_runs(comparison);
	return 0;
}

static int add_imbalances(struct work *work, struct comparison *comparison, struct error *err)
{
	struct comparison by_rank = { .keys.layout = work->inquiry.key };
	struct projection projection =
		projection_for(work, &work->inquiry.detailed, &by_rank.keys.layout);

	key_layout_add_id(&by_rank.keys.layout, FIELD_RANK);
	project_sides(&by_rank.sides, &work->detailed.sides, &projection, new_store(work));
	int ret = build(&by_rank, &work->inquiry, err);

	if (ret == 0)
		find_imbalances(comparison, &by_rank);
	if (key_set_empty_fields(&by_rank.keys) & FIELD_BIT(FIELD_RANK))
		strlist_add_once(&comparison->warnings, span_of("no record has the key 'rank'"));
	comparison_release(&by_rank);
	return ret;
}

/* Among the many sides of a split, a tree is about the same two that a table would show. */
static struct pair_choice pair_for_comparator(const struct answer *answer, bool is_split)
{
	const struct table *durations = comparison_find_table(&answer->comparison, METRIC_DURATION);

	if (answer->pair.chosen || !is_split || !durations)
		return answer->pair;

	outlier_list outliers = rank_outliers(durations);
	struct pair_choice pair = outliers_pair(&outliers);

	array_release(&outliers);
	return pair;
}

static int build_answer(struct work *work, struct answer *answer, struct error *err)
{
	const struct inquiry *inquiry = &work->inquiry;
	const struct question *question = inquiry->question;
	struct projection flat = projection_for(work, &inquiry->detailed, &inquiry->key);
	struct comparison *comparison = &answer->comparison;

	flat.stacks = inquiry->shows_stacks;
	flat.self = inquiry->shows_self;
	comparison->keys.layout = inquiry->key;
	answer->pair = sides_pair(question);
	if (question->annotate)
		return annotate(work, answer, err);
	if (inquiry->follows_lines)
		lines_follow_baseline(&work->detailed.sides, &inquiry->detailed, new_store(work));
	if (!question->comparator && !inquiry->finds_causes && !inquiry->finds_imbalance &&
	    inquiry->detailed.nr == inquiry->key.nr) {
		comparison->sides = work->detailed.sides;
		work->detailed.sides = (side_list){ 0 };
		return build(comparison, inquiry, err);
	}
	work->detailed.keys.layout = inquiry->detailed;
	project_sides(&comparison->sides, &work->detailed.sides, &flat, new_store(work));
	if (build(comparison, inquiry, err) < 0)
		return -1;
	if (inquiry->finds_causes &&
	    culprit_find(answer, inquiry, &work->engine->sources, &work->detailed.sides, err) < 0)
		return -1;
	if (inquiry->finds_imbalance && add_imbalances(work, comparison, err) < 0)
		return -1;
	if (!question->comparator)
		return 0;
	if (build(&work->detailed, inquiry, err) < 0)
		return -1;
	answer->comparator =
		comparator_build(comparison, &work->detailed, &question->comparator->plan,
				 pair_for_comparator(answer, question->split), err);
	return answer->comparator ? 0 : -1;
}

static field_set constant_fields(const struct request *request, const struct key_set *keys)
{
	field_set constant = 0;

	array_for_each(filter, &request->filters) {
		int place = key_layout_find(&keys->layout, filter->field);
		bool is_constant = place >= 0 && filter->names.nr == 1;

		array_for_each(key, &keys->keys)
			is_constant =
				is_constant && key->values[place] == keys->keys.at[0].values[place];
		constant |= is_constant ? FIELD_BIT(filter->field) : 0;
	}
	return constant;
}

/* The records are those of the first metric, since the others count the same ones again. */
static void count_input(struct effort *effort, const struct sources *sources,
			const struct reading *reading)
{
	array_for_each(input, &sources->inputs)
		array_for_each(file, &input->files)
			effort->nr_bytes += file->size;
	array_for_each(profile, &reading->profiles) {
		array_for_each(part, &profile->parts) {
			const struct run_series *first = (*part)->stored.series.at;

			if (!first)
				continue;
			effort->nr_records += first->filtered_out.count;
			array_for_each(entry, &first->entries)
				effort->nr_records += entry->accum.count;
		}
	}
}

static int answer_from_records(struct engine *engine, const struct question *question,
			       struct watcher watcher, struct answer *answer, struct error *err)
{
	strlist *warnings = &answer->comparison.warnings;
	struct sources *sources = &engine->sources;
	struct work work = { .engine = engine };
	const struct reading *reading;
	double start = clock_seconds();
	int ret = -1;

	if (compile(&work.inquiry, &sources->options, question, err) < 0 ||
	    inquiry_resolve(&work.inquiry, sources, err) < 0 ||
	    !(reading = readings_get(&engine->readings, sources, &work.inquiry, watcher, err)))
		goto done;
	answer->effort.reading_seconds = clock_seconds() - start;
	count_input(&answer->effort, sources, reading);
	if (question->comparator)
		array_for_each(warning, &question->comparator->warnings)
			strlist_add_once(warnings, span_of(*warning));
	reading_add_warnings(reading, &work.inquiry, warnings);
	sources_add_warnings(sources, warnings);
	sources_add_notices(sources, &answer->comparison.notices);

	take_runs(&work, reading);
	if (check_sides(&work, err) < 0)
		goto done;
	sides_describe(&work.detailed.sides, question);
	answer->has_other_code = question->causes == CAUSES_IF_WORSE && !question->annotate &&
				 sides_differ_in_code(&work.detailed.sides);
	ret = build_answer(&work, answer, err);
	if (ret == 0)
		activity_add_tables(&answer->comparison, &work.inquiry.request);
	if (ret == 0 && question->slowest.nr)
		ret = comparison_add_slowest(&answer->comparison, &answer->calls,
					     &question->slowest, err);
	answer->constant_fields = constant_fields(&work.inquiry.request, &answer->comparison.keys);
done:
	comparison_release(&work.detailed);
	array_for_each(store, &work.stores) {
		store_release(*store);
		free(*store);
	}
	array_release(&work.stores);
	inquiry_release(&work.inquiry);
	if (!sources->options.read_again)
		readings_forget(&engine->readings);
	answer->effort.seconds = clock_seconds() - start;
	return ret;
}

/* Nobody asked for this second reading, so its failure costs only the causes. */
static void seek_causes(struct engine *engine, const struct question *question,
			struct watcher watcher, struct answer *answer)
{
	struct question deeper = *question;
	struct answer second = { 0 };
	struct error ignored;

	deeper.causes = CAUSES_OFFERED;
	deeper.needs = 0;
	engine->readings.has_read &= engine->sources.options.read_again;
	if (answer_from_records(engine, &deeper, watcher, &second, &ignored) == 0)
		culprit_take(&answer->comparison, &second.comparison);
	answer_release(&second);
}

static int answer_with_causes(struct engine *engine, const struct question *question,
			      struct watcher watcher, struct answer *answer, struct error *err)
{
	if (answer_from_records(engine, question, watcher, answer, err) < 0)
		return -1;
	enum culprit_prospect prospect =
		question->causes == CAUSES_IF_WORSE
			? culprit_prospect(answer, question, &engine->sources)
			: CULPRIT_NONE;

	if (prospect == CULPRIT_AT_HAND)
		seek_causes(engine, question, watcher, answer);
	answer->comparison.causes.await_request = prospect == CULPRIT_ON_REQUEST;
	spans_fold_paths(&answer->comparison);
	return 0;
}

static bool chooses_records(const struct question *question)
{
	const struct record_choice *records = &question->records;

	return question->keys || records->query || records->dsos || records->comms ||
	       records->symbols || records->pids || records->tids || records->cpus ||
	       records->times || records->phase;
}

/* The runs were only timed, so there are sides, and nothing to read. */
static int answer_without_records(const struct source_options *options,
				  const struct question *question, struct answer *answer,
				  struct error *err)
{
	struct comparison *comparison = &answer->comparison;

	if (engine_check(options, question, err) < 0)
		return -1;
	if (question->comparator)
		return error_set(err,
				 "a comparison tree needs traces, and the runs were only timed");
	if (question->slowest.nr)
		return error_set(err, "--slowest needs traces, and the runs were only timed");
	if (question->causes == CAUSES_WANTED)
		return error_set(err, "--why needs profiles, and the runs were only timed");
	if (question->annotate)
		return error_set(err, "--annotate needs profiles, and the runs were only timed");
	if (chooses_records(question))
		strlist_addf(
			&comparison->warnings,
			"the runs were timed but not profiled, so keys and filters do not apply");
	folder_make_sides(&comparison->sides, options->folder);
	sides_describe(&comparison->sides, question);
	comparison->rules = question->rules;
	answer->pair = sides_pair(question);
	return 0;
}

static int answer_series(struct sources *sources, const struct question *question,
			 struct watcher watcher, struct answer *answer, struct error *err)
{
	struct question sums = *question;
	struct inquiry inquiry;
	int ret = -1;

	sums.needs &= NEEDS_NESTING;
	if (compile(&inquiry, &sources->options, &sums, err) == 0 &&
	    inquiry_resolve(&inquiry, sources, err) == 0) {
		struct comparison_options options = options_for(&inquiry);

		ret = points_answer(sources, &inquiry, &options, watcher, answer, err);
	}
	inquiry_release(&inquiry);
	return ret;
}

int engine_compare_points(const struct engine *engine, const struct question *question,
			  struct point_range range, struct watcher watcher, struct answer *answer,
			  struct error *err)
{
	struct question plain = *question;
	struct source_options options;
	struct engine own = { 0 };
	int ret = -1;

	plain.series = false;
	plain.labels = (strlist){ 0 };
	strlist_addf(&plain.labels, "before");
	strlist_addf(&plain.labels, "after");
	if (points_around(&engine->sources.options, range, &options, err) < 0)
		goto done;
	if (question->per)
		error_format(err, "--per divides each point, so points cannot be pooled");
	else if (sources_check_unchanged(&engine->sources, err) == 0 &&
		 engine_open(&own, &options, err) == 0)
		ret = engine_answer(&own, &plain, watcher, answer, err);
done:
	engine_release(&own);
	strlist_release(&plain.labels);
	array_release(&options.runs);
	return ret;
}

int engine_answer(struct engine *engine, const struct question *question, struct watcher watcher,
		  struct answer *answer, struct error *err)
{
	if (question->series)
		return answer_series(&engine->sources, question, watcher, answer, err);

	const struct source_options *options = &engine->sources.options;
	int ret = options->folder && !options->folder->has_recordings
			  ? answer_without_records(options, question, answer, err)
			  : answer_with_causes(engine, question, watcher, answer, err);

	if (ret == 0 && options->folder)
		folder_complete_tables(&answer->comparison, options->folder);
	return ret;
}

void engine_release(struct engine *engine)
{
	readings_release(&engine->readings);
	sources_release(&engine->sources);
}
