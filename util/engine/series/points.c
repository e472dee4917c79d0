#include "util/engine/series/points.h"

#include "util/base/clock.h"
#include "util/engine/sides.h"
#include "util/series/gather.h"

#define INPUTS_AT_ONCE 32
#define MOST_BYTES_AT_ONCE (2 << 20)
#define MOST_POINTS_A_SIDE 10

static size_t point_of(const struct source_options *options, size_t run)
{
	return options->sides == SIDE_FOR_EACH_PATH ? run : options->runs.at[run].group;
}

int points_check(const struct source_options *options, const struct question *question,
		 struct error *err)
{
	const struct {
		bool is_asked;
		const char *flag;
	} others[] = {
		{ options->sides == ONE_SIDE, "--report or --split" },
		{ question->comparator, "a comparison tree" },
		{ question->annotate, "--annotate" },
		{ question->causes == CAUSES_WANTED, "--why" },
		{ question->slowest.nr, "--slowest" },
		{ question->explains_pairs, "--pairs" },
		{ question->by_stacks, "--tree or --children" },
		{ question->pair, "--sides" },
		{ sides_scale_to_total(question), "--per total" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (others[i].is_asked)
			return error_set(err, "--series cannot go with %s", others[i].flag);
	if (options->folder || source_options_nr_sides(options) < 2)
		return error_set(err, "--series needs several points: a path for each, in order");
	return 0;
}

/* Some readers name their rows by what all inputs have, so they get all, unless that is much. */
static size_t batch_size(const struct sources *sources)
{
	uint64_t nr_bytes = 0;

	array_for_each(input, &sources->inputs)
		array_for_each(file, &input->files)
			nr_bytes += file->size;
	return sources->inputs.at[0].reader->finish && nr_bytes <= MOST_BYTES_AT_ONCE
		       ? sources->inputs.nr
		       : INPUTS_AT_ONCE;
}

static void take_input(struct gatherer *gatherer, struct input *input, size_t index,
		       struct answer *answer)
{
	struct profile *profile = &input->profile;
	side_list *points = &answer->chronology.points;

	array_extend(points, index + 1);
	strlist_add(&points->at[index].paths, span_of(input->path));
	array_for_each(part, &profile->parts) {
		points->at[index].nr_runs++;
		gatherer_add_run(gatherer, index, &(*part)->hist, &answer->comparison.keys.layout);
	}
	array_for_each(warning, &profile->warnings)
		if (!strlist_has(&profile->stack_warnings, span_of(*warning)))
			strlist_add_once(&answer->comparison.warnings, span_of(*warning));
	array_for_each(file, &input->files)
		answer->effort.nr_bytes += file->size;
}

static int read_batch(struct gatherer *gatherer, struct sources *sources, size_t first, size_t end,
		      const struct inquiry *inquiry, struct watcher watcher, struct answer *answer,
		      struct error *err)
{
	struct request request = inquiry->request;
	const struct load_options options = {
		.request = &request,
		.nr_threads = sources->options.nr_threads,
		.strict = sources->options.strict,
		.show_progress = watcher.show,
		.context = watcher.context,
	};

	request.key = inquiry->key;
	request.symbols = symbol_store_new(&inquiry->question->records.symbol_files);

	int ret = load_inputs(sources->inputs.at + first, end - first, &options, err);

	for (size_t i = first; i < end; i++) {
		struct input *input = &sources->inputs.at[i];

		if (ret == 0)
			take_input(gatherer, input, point_of(&sources->options, i), answer);
		profile_release(&input->profile);
		input->profile = (struct profile){ 0 };
	}
	array_for_each(era, &gatherer->eras)
		array_for_each(object, &era->objects)
			object->binary = NULL;
	symbol_store_free(request.symbols);
	return ret;
}

int points_answer(struct sources *sources, const struct inquiry *inquiry,
		  const struct comparison_options *options, struct watcher watcher,
		  struct answer *answer, struct error *err)
{
	size_t nr = sources->inputs.nr, batch = batch_size(sources);
	struct gatherer gatherer = { 0 };
	double start = clock_seconds();
	int ret = 0;

	answer->comparison.keys.layout = inquiry->key;
	for (size_t first = 0; first < nr && ret == 0; first += batch)
		ret = read_batch(&gatherer, sources, first, MIN(first + batch, nr), inquiry,
				 watcher, answer, err);
	answer->effort.reading_seconds = clock_seconds() - start;
	if (ret == 0) {
		sources_add_warnings(sources, &answer->comparison.warnings);
		sources_add_notices(sources, &answer->comparison.notices);
		sides_describe(&answer->chronology.points, inquiry->question);
		gatherer_finish(&gatherer, options, &answer->comparison, &answer->chronology);
	}
	gatherer_release(&gatherer);
	answer->effort.seconds = clock_seconds() - start;
	return ret;
}

int points_around(const struct source_options *series, struct point_range range,
		  struct source_options *out, struct error *err)
{
	*out = *series;
	out->sides = SIDE_FOR_EACH_GROUP;
	out->runs = (run_path_list){ 0 };
	for (size_t run = 0; run < series->runs.nr; run++) {
		const char *path = series->runs.at[run].path;
		size_t point = point_of(series, run);

		if (point < range.first || point + MOST_POINTS_A_SIDE < range.at ||
		    point >= MIN(range.end, range.at + MOST_POINTS_A_SIDE))
			continue;
		if (spool_is_needed(path))
			return error_set(err, "cannot read '%s' again: it is a pipe", path);
		array_push(&out->runs, (struct run_path){ path, point >= range.at });
	}
	return 0;
}
