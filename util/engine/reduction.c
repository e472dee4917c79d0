#include "util/engine/reduction.h"

#include "util/input/formats.h"
#include "util/input/loader.h"

#include <stdio.h>

/* The first path sets the defaults: what it kept if it is a summary, or else its format's. */
static int choose_header(struct summary_header *header, const struct input *first,
			 const struct reduction_options *options, struct error *err)
{
	const struct reader *origin = first->reader;

	*header = (struct summary_header){ .origin = origin, .stacks = true };
	if (first->is_summary
		    ? summary_peek(header, first, err) < 0
		    : key_layout_add(&header->key, origin->default_key, origin->fields, err) < 0)
		return -1;
	header->stacks &= !options->no_stacks;
	if (options->unit && snprintf(header->unit, sizeof(header->unit), "%s", options->unit) >=
				     (int)sizeof(header->unit))
		return error_set(err, "--unit: the name is too long");
	if (options->unit && origin != &reader_folded)
		return error_set(err, "--unit: these inputs name their own units");
	if (options->timelines && !origin->is_trace)
		return error_set(err, "--timeline needs traces, and '%s' is %s", first->path,
				 origin->name);
	if (key_layout_amend(&header->key, options->keys, origin->fields, err) < 0)
		return error_prefix(err, "--sort");
	if (options->job_io && origin != &reader_dftracer)
		return error_set(err, "--job-io needs DFTracer traces, and '%s' is %s", first->path,
				 origin->name);
	if (options->phase && origin->is_trace)
		key_layout_add_id(&header->key, FIELD_PHASE);
	return 0;
}

static int check_part(const struct reduction *reduction, const struct input *part,
		      const struct reduction_options *options, struct error *err)
{
	struct summary_header own = { 0 };

	if (part->reader != reduction->header.origin)
		return error_set(err, "it is %s, and '%s' is %s", part->reader->name,
				 options->paths.at[0], reduction->header.origin->name);
	if (options->phase && (part->is_summary || !part->reader->is_trace))
		return error_set(err, "--phase needs traces, and it is %s",
				 part->is_summary ? "a summary" : part->reader->name);
	if (part->stream.file && options->paths.nr > 1)
		return error_set(err, "a pipe must be the only path");
	if (part->is_summary && summary_peek(&own, part, err) < 0)
		return -1;
	if (part->reader == &reader_folded && part->is_summary &&
	    strcmp(own.unit, reduction->header.unit) != 0)
		return error_set(err, "it was made with another --unit");
	if (!part->is_summary && reduction->header.unit[0] && !options->unit)
		return error_set(err, "the summary counts %s; give --unit if this does too",
				 reduction->header.unit);
	return summary_check_origin(part->reader, err);
}

static int add_path(struct reduction *reduction, const char *path, const struct reader *forced,
		    const struct reduction_options *options, struct error *err)
{
	struct input part;
	int ret = input_open(&part, path, forced, err);

	if (ret == 0 && !reduction->header.origin)
		ret = choose_header(&reduction->header, &part, options, err);
	if (ret == 0 && check_part(reduction, &part, options, err) < 0)
		ret = error_prefix(err, "cannot summarize '%s'", path);
	if (ret == 0) {
		array_for_each(file, &part.files)
			array_push(&reduction->input.files, *file);
		part.files.nr = 0;
		reduction->input.is_summary |= part.is_summary;
		reduction->input.stream = part.stream;
		part.stream = (struct source){ 0 };
	}
	input_release(&part);
	return ret;
}

int reduction_open(struct reduction *reduction, const struct reduction_options *options,
		   struct error *err)
{
	const struct reader *forced = NULL;

	if (options->format && !(forced = reader_find(options->format, err)))
		return error_prefix(err, "--input-format");
	array_for_each(path, &options->paths)
		if (add_path(reduction, *path, forced, options, err) < 0)
			return -1;
	return 0;
}

int reduction_read(struct reduction *reduction, const struct reduction_options *options,
		   struct error *err)
{
	const struct summary_header *header = &reduction->header;
	struct request request = {
		.key = header->key,
		.stacks = header->stacks,
		.nesting = header->stacks,
		.gpu = header->stacks,
		.percentiles = true,
		.timelines = options->timelines,
		.job_io = options->job_io,
		.phase = options->phase,
		.summarizing = true,
		.unit = header->unit[0] ? header->unit : NULL,
		.nr_inputs = 1,
		.symbols = symbol_store_new(&options->symbol_files),
	};
	struct load_options loading = {
		.request = &request,
		.nr_threads = options->nr_threads,
		.unchecked = true,
	};

	reduction->input.path = options->paths.at[0];
	reduction->input.reader = header->origin;
	int ret = reduction->input.files.nr ? load_inputs(&reduction->input, 1, &loading, err) : 0;

	symbol_store_free(request.symbols);
	array_for_each(part, &reduction->input.profile.parts)
		if (ret == 0 && ((*part)->side || (*part)->run))
			ret = error_set(err, "'%s' holds several runs, and a summary is of one",
					reduction->input.path);
	return ret;
}

void reduction_release(struct reduction *reduction)
{
	input_release(&reduction->input);
}
