#include "util/input/loader.h"

#include "util/base/alloc.h"
#include "util/base/parallel.h"
#include "util/input/format/trace/place.h"
#include "util/json/shape-pool.h"

#include <math.h>

/* What is kept of each file lies among the buffers that read it, so those are seldom reused. */
#define FILES_BETWEEN_TRIMS 256

struct job {
	struct input *input;
	struct input_file *file;
	struct profile profile;
	struct trace_survey survey;
	char *failure;
};

struct loader {
	const struct load_options *options;
	struct input *inputs;
	size_t nr_inputs;
	struct schedule *schedules; /* by input, if the request needs them */
	ARRAY(struct job) jobs;
	struct shape_pool shape_pool;
	struct load_progress progress;
	atomic_uint_fast64_t bytes_done;
	struct error *err;
};

/* A file that is much of the whole work gets as much of the threads. */
static size_t threads_for(const struct loader *loader, const struct input_file *file)
{
	size_t nr_threads = parallel_threads(loader->options->nr_threads);

	return file->size
		       ? (size_t)lroundl((number)nr_threads * file->size / loader->progress.bytes)
		       : 1;
}

static int read_file(struct loader *loader, struct job *job, struct sink *sink, struct error *err)
{
	struct source opened = { 0 };
	struct source *source = job->input->stream.file ? &job->input->stream : &opened;
	int ret = source->file ? 0 : source_open(source, job->file->path, err);

	source->progress = &loader->bytes_done;
	source->nr_threads = threads_for(loader, job->file);
	if (ret == 0)
		ret = job->file->reader->read(source, sink, err);
	if (ret == 0 && source->damage)
		sink_damage(sink, source->damage);
	source_close(&opened);
	return ret;
}

static void run_job(void *context, size_t index)
{
	struct loader *loader = context;
	struct job *job = &loader->jobs.at[index];
	size_t input = (size_t)(job->input - loader->inputs);
	struct trace_place place;
	struct error err;
	struct sink sink;

	place_init(&place, job->input, job->file,
		   loader->schedules ? &loader->schedules[input] : NULL);
	sink_init(&sink, loader->options->request, job->file->path, input);
	sink.place = &place;
	sink.shape_pool = &loader->shape_pool;
	if (job->file->unusable) {
		sink_damage(&sink, job->file->unusable);
		profile_remove(&sink.profile, sink.hist);
	} else if (read_file(loader, job, &sink, &err) < 0) {
		job->failure = must_strdup(err.message);
	}
	job->survey = sink.profile.survey;
	sink.profile.survey = (struct trace_survey){ 0 };
	profile_absorb(&job->profile, &sink.profile);
	sink_release(&sink);
	place_release(&place);
}

static int collect_job(void *context, size_t index)
{
	struct loader *loader = context;
	struct job *job = &loader->jobs.at[index];

	if (job->failure)
		return error_set(loader->err, "cannot read '%s': %s", job->file->path,
				 job->failure);
	profile_absorb(&job->input->profile, &job->profile);
	if (++loader->progress.files_done % FILES_BETWEEN_TRIMS == 0)
		give_back_memory();

	/* What has no records, or is yet to be finished, stays for the checks that follow. */
	struct input *input = job->input;

	if (loader->options->store && job->file == &array_last(&input->files) &&
	    !input->reader->finish && profile_has_records(&input->profile))
		profile_store(&input->profile, loader->options->store);
	return 0;
}

static void show_progress(void *context)
{
	struct loader *loader = context;

	loader->progress.bytes_done = atomic_load(&loader->bytes_done);
	if (loader->options->show_progress)
		loader->options->show_progress(loader->options->context, &loader->progress);
}

static void describe_damage(const struct input *input, struct strbuf *out)
{
	const struct damage *damage = &input->profile.damage;

	strbuf_addf(out, "%s'%s' is damaged", input->is_summary ? "the run behind " : "",
		    input->path);
	if (input->files.nr > 1 && !input->is_summary)
		strbuf_addf(out, " in %ju of its %zu files", (uintmax_t)damage->nr_files,
			    input->files.nr);
	if (damage->nr_lines) {
		strbuf_addstr(out, ", with ");
		number_format_count(out, damage->nr_lines, "unusable line");
	}
	strbuf_addf(out, " (%s%s)", damage->nr_files > 1 || damage->nr_lines > 1 ? "first, " : "",
		    damage->first);
}

int load_check(struct input *input, bool strict, struct error *err)
{
	const char *first_damage = input->profile.damage.first;
	struct strbuf text = { 0 };

	if (!profile_has_records(&input->profile))
		return error_set(err, "cannot read '%s': it holds no usable %s record%s%s",
				 input->path, input->reader->name, first_damage ? ": " : "",
				 first_damage ? first_damage : "");

	if (!first_damage)
		return 0;
	describe_damage(input, &text);
	if (strict) {
		error_format(err, "%s; without --strict the rest is read", strbuf_str(&text));
	} else {
		strbuf_addstr(&text, "; the rest was read");
		profile_warn(&input->profile, strbuf_str(&text));
	}
	strbuf_release(&text);
	return strict ? -1 : 0;
}

/* Only traces keep track: for other inputs an unknown field is refused beforehand. */
static bool all_lack_field(const struct input *inputs, size_t nr_inputs, size_t index)
{
	for (const struct input *input = inputs; input < inputs + nr_inputs; input++)
		if (index >= input->profile.has_queried.nr || input->profile.has_queried.at[index])
			return false;
	return true;
}

static void warn_of_absent_fields(struct input *inputs, size_t nr_inputs, const struct query *query)
{
	struct span name;

	for (size_t i = 0; query && (name = query_field(query, i)).len; i++) {
		if (!all_lack_field(inputs, nr_inputs, i))
			continue;
		char *text = must_asprintf(
			"--query: no record has a value for '%.*s'; check its spelling",
			SPAN_ARGS(name));

		profile_warn(&inputs->profile, text);
		free(text);
	}
}

/* Readers that share a `finish` get one call of it. */
static int finish_formats(struct input *inputs, size_t nr_inputs, const struct request *request,
			  struct error *err)
{
	for (size_t i = 0; i < nr_inputs; i++) {
		size_t first = 0;

		while (inputs[first].reader->finish != inputs[i].reader->finish)
			first++;
		if (first == i && inputs[i].reader->finish &&
		    inputs[i].reader->finish(inputs, nr_inputs, request, err) < 0)
			return -1;
	}
	return 0;
}

/* A summary has none, but dft-summarize may read traces along with one. */
static bool has_calls(const struct input *input)
{
	array_for_each(file, &input->files)
		if (file->reader && file->reader->is_trace)
			return true;
	return false;
}

static bool is_surveyed(const struct input *input, const struct request *request)
{
	return input->surveyed.is_done &&
	       span_equal(span_of(input->surveyed.phase), span_of(request->phase));
}

static void conclude_survey(struct input *input, const struct request *request)
{
	struct schedule schedule;

	free(input->surveyed.phase);
	input->surveyed.phase = request->phase ? must_strdup(request->phase) : NULL;
	input->surveyed.is_done = true;
	schedule_build(&schedule, input);
	input->surveyed.has_phases = schedule.kind != PHASE_NONE;
	array_for_each(part, &input->profile.parts) {
		input->surveyed.time = (*part)->hist.time;
		schedule_describe(&schedule, &(*part)->hist.facts);
	}
	if (request->phase && !schedule.kind) {
		char *text = must_asprintf("--phase: '%s' has no span named '%s'", input->path,
					   request->phase);

		profile_warn(&input->profile, text);
		free(text);
	}
	schedule_release(&schedule);
}

static void add_jobs(struct loader *loader, struct input *input)
{
	array_for_each(file, &input->files) {
		array_push(&loader->jobs, (struct job){ .input = input, .file = file });
		loader->progress.bytes += file->size;
		loader->progress.files++;
	}
}

/* Fills the profiles of the jobs' inputs, and renews their surveys. */
static int run_jobs(struct loader *loader)
{
	struct parallel_jobs jobs = {
		.count = loader->jobs.nr,
		.context = loader,
		.work = run_job,
		.collect = collect_job,
		.tick = show_progress,
		.backlog = 7, /* files differ in size */
	};
	int ret = parallel_run(&jobs, loader->options->nr_threads);

	array_for_each(job, &loader->jobs) {
		survey_release(&job->file->survey);
		job->file->survey = job->survey;
		job->input->surveyed.is_done = false;
		if (ret == 0 && job->file == &array_last(&job->input->files) &&
		    has_calls(job->input))
			conclude_survey(job->input, loader->options->request);
		profile_release(&job->profile);
		free(job->failure);
	}
	array_release(&loader->jobs);
	shape_pool_release(&loader->shape_pool);
	return ret;
}

/* Reads the traces that have no survey yet, in the fastest way, and keeps nothing else. */
static int survey_inputs(const struct loader *main_pass)
{
	const struct request request = { .phase = main_pass->options->request->phase };
	struct load_options options = *main_pass->options;
	struct input *inputs = main_pass->inputs, *end = inputs + main_pass->nr_inputs;
	struct loader loader = { .options = &options, .inputs = inputs, .err = main_pass->err };

	options.request = &request;
	options.store = NULL;
	for (const struct input *input = inputs; input < end; input++)
		if (has_calls(input) && input->stream.file)
			return error_set(loader.err,
					 "phases and --time need two readings of '%s', which is a "
					 "pipe; save it to a file",
					 input->path);
	for (struct input *input = inputs; input < end; input++)
		if (has_calls(input) && !is_surveyed(input, &request))
			add_jobs(&loader, input);
	int ret = loader.jobs.nr ? run_jobs(&loader) : 0;

	for (struct input *input = inputs; input < end; input++)
		profile_release(&input->profile);
	return ret;
}

static int make_schedules(struct loader *loader)
{
	const struct request *request = loader->options->request;

	if (survey_inputs(loader) < 0)
		return -1;
	loader->schedules = must_calloc(loader->nr_inputs, sizeof(*loader->schedules));
	for (size_t i = 0; i < loader->nr_inputs; i++) {
		struct schedule *schedule = &loader->schedules[i];
		const struct input *input = &loader->inputs[i];
		number length = input->surveyed.time.end - input->surveyed.time.start;

		if (!has_calls(input))
			continue;
		schedule_build(schedule, input);
		if (sample_filter_parse(&schedule->kept, request, i, loader->err) < 0)
			return -1;
		sample_filter_place(&schedule->kept,
				    (struct interval){ 0, (uint64_t)fminl(length, INT64_MAX) });
	}
	return 0;
}

static int read_inputs(struct loader *loader)
{
	const struct request *request = loader->options->request;
	int ret = 0;

	if (request->times || (request_fields(request) & FIELD_BIT(FIELD_PHASE)))
		ret = make_schedules(loader);
	for (size_t i = 0; i < loader->nr_inputs && ret == 0; i++)
		add_jobs(loader, &loader->inputs[i]);
	if (ret == 0)
		ret = run_jobs(loader);
	for (size_t i = 0; loader->schedules && i < loader->nr_inputs; i++)
		schedule_release(&loader->schedules[i]);
	free(loader->schedules);
	return ret;
}

int load_inputs(struct input *inputs, size_t nr_inputs, const struct load_options *options,
		struct error *err)
{
	struct loader loader = {
		.options = options, .inputs = inputs, .nr_inputs = nr_inputs, .err = err
	};
	int ret = read_inputs(&loader);

	for (size_t i = 0; i < nr_inputs && ret == 0 && !options->unchecked; i++)
		ret = load_check(&inputs[i], options->strict, err);
	if (ret == 0)
		ret = finish_formats(inputs, nr_inputs, options->request, err);
	for (size_t i = 0; i < nr_inputs && ret == 0 && options->store; i++)
		profile_store(&inputs[i].profile, options->store);
	if (ret == 0)
		warn_of_absent_fields(inputs, nr_inputs, options->request->query);
	return ret;
}
