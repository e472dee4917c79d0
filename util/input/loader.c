#include "util/input/loader.h"

#include "util/base/alloc.h"
#include "util/base/parallel.h"

#include <math.h>

struct job {
	struct input *input;
	const struct input_file *file;
	struct profile profile;
	char *failure;
};

struct loader {
	const struct load_options *options;
	const struct input *inputs;
	ARRAY(struct job) jobs;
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
	struct error err;
	struct sink sink;

	sink_init(&sink, loader->options->request, job->file->path,
		  (size_t)(job->input - loader->inputs));
	if (job->file->unusable) {
		sink_damage(&sink, job->file->unusable);
		profile_remove(&sink.profile, sink.hist);
	} else if (read_file(loader, job, &sink, &err) < 0) {
		job->failure = must_strdup(err.message);
	}
	profile_absorb(&job->profile, &sink.profile);
	sink_release(&sink);
}

static int collect_job(void *context, size_t index)
{
	struct loader *loader = context;
	struct job *job = &loader->jobs.at[index];

	if (job->failure)
		return error_set(loader->err, "cannot read '%s': %s", job->file->path,
				 job->failure);
	profile_absorb(&job->input->profile, &job->profile);
	loader->progress.files_done++;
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

int load_inputs(struct input *inputs, size_t nr_inputs, const struct load_options *options,
		struct error *err)
{
	struct loader loader = { .options = options, .inputs = inputs, .err = err };

	for (size_t i = 0; i < nr_inputs; i++) {
		array_for_each(file, &inputs[i].files) {
			array_push(&loader.jobs, (struct job){ .input = &inputs[i], .file = file });
			loader.progress.bytes += file->size;
			loader.progress.files++;
		}
	}
	struct parallel_jobs jobs = {
		.count = loader.jobs.nr,
		.context = &loader,
		.work = run_job,
		.collect = collect_job,
		.tick = show_progress,
		.backlog = 7, /* files differ in size */
	};
	int ret = parallel_run(&jobs, options->nr_threads);

	for (size_t i = 0; i < nr_inputs && ret == 0 && !options->unchecked; i++)
		ret = load_check(&inputs[i], options->strict, err);
	if (ret == 0)
		ret = finish_formats(inputs, nr_inputs, options->request, err);
	if (ret == 0)
		warn_of_absent_fields(inputs, nr_inputs, options->request->query);
	array_for_each(job, &loader.jobs) {
		profile_release(&job->profile);
		free(job->failure);
	}
	array_release(&loader.jobs);
	return ret;
}
