#include "tools/dft-summarize/work.h"

#include "tools/common/file-status.h"
#include "util/base/alloc.h"
#include "util/input/loader.h"

#include <libgen.h>
#include <stdlib.h>

/* The first path sets the defaults: what it kept if it is a summary, or else its format's. */
static int choose_header(struct summary_header *header, const struct input *first,
			 const struct options *options, struct error *err)
{
	const struct reader *origin = first->reader;
	const char *sort = options->sort;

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
	if (sort && *sort != '+')
		header->key.nr = 0;
	if (sort && key_layout_add(&header->key, sort + (*sort == '+'), origin->fields, err) < 0)
		return error_prefix(err, "--sort");
	return 0;
}

static int check_part(const struct work *work, const struct input *part,
		      const struct options *options, struct error *err)
{
	struct summary_header own = { 0 };

	if (part->reader != work->header.origin)
		return error_set(err, "it is %s, and '%s' is %s", part->reader->name,
				 options->paths.at[0], work->header.origin->name);
	if (part->stream.file && options->paths.nr > 1)
		return error_set(err, "a pipe must be the only path");
	if (part->is_summary && summary_peek(&own, part, err) < 0)
		return -1;
	if (part->reader == &reader_folded && part->is_summary &&
	    strcmp(own.unit, work->header.unit) != 0)
		return error_set(err, "it was made with another --unit");
	if (!part->is_summary && work->header.unit[0] && !options->unit)
		return error_set(err, "the summary counts %s; give --unit if this does too",
				 work->header.unit);
	return summary_check_origin(part->reader, err);
}

static int add_path(struct work *work, const char *path, const struct reader *forced,
		    const struct options *options, struct error *err)
{
	struct input part;
	int ret = input_open(&part, path, forced, err);

	if (ret == 0 && !work->header.origin)
		ret = choose_header(&work->header, &part, options, err);
	if (ret == 0 && check_part(work, &part, options, err) < 0)
		ret = error_prefix(err, "cannot summarize '%s'", path);
	if (ret == 0) {
		array_for_each(file, &part.files)
			array_push(&work->input.files, *file);
		part.files.nr = 0;
		work->input.is_summary |= part.is_summary;
		work->input.stream = part.stream;
		part.stream = (struct source){ 0 };
	}
	input_release(&part);
	return ret;
}

/* Notes the file behind a path, whatever links lead to it. Was it noted before? */
static bool is_known(struct dict *known, const char *path)
{
	struct stat status;

	if (stat_input(path, &status) < 0)
		return false;
	uint64_t identity[] = { status.st_dev, status.st_ino };

	return !dict_add(known, BYTES_OF(identity));
}

static int check_files(const struct input *input, const char *output, struct error *err)
{
	struct dict known = { 0 };
	int ret = 0;

	array_for_each(file, &input->files)
		if (is_known(&known, file->path))
			ret = error_set(err, "'%s' is named twice, and would count twice",
					file->path);
	if (ret == 0 && is_known(&known, output))
		ret = error_set(err, "'%s' is an input; write the summary elsewhere", output);
	dict_release(&known);
	return ret;
}

/* As when the output's name is forgotten in `-o *.pfw`. */
static bool holds_other_data(const char *path)
{
	struct source source = { 0 };
	struct stat status;
	struct error ignored;
	bool is_other = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
			source_open(&source, path, &ignored) == 0 && source.window.len &&
			!span_starts_with(source.window, SUMMARY_MAGIC);

	source_close(&source);
	return is_other;
}

static bool lies_within(const char *file, const char *folder)
{
	char *copy = must_strdup(file);
	char *inner = realpath(dirname(copy), NULL), *outer = realpath(folder, NULL);
	size_t len = outer ? strlen(outer) : 0;
	bool within =
		inner && outer && !strncmp(inner, outer, len) && (!inner[len] || inner[len] == '/');

	free(copy);
	free(inner);
	free(outer);
	return within;
}

static int check_output(const struct options *options, struct error *err)
{
	if (holds_other_data(options->output))
		return error_set(err,
				 "'%s' exists and is no summary; remove it, or write elsewhere",
				 options->output);
	array_for_each(path, &options->paths)
		if (lies_within(options->output, *path))
			return error_set(
				err,
				"'%s' would become a part of '%s'; write the summary elsewhere",
				options->output, *path);
	return 0;
}

int work_plan(struct work *work, const struct options *options, struct error *err)
{
	const struct reader *forced = NULL;

	if (!strcmp(options->output, "-"))
		return error_set(err, "--output: name a file, or /dev/stdout for a pipe");
	if (options->input_format && !(forced = reader_find(options->input_format, err)))
		return error_prefix(err, "--input-format");
	array_for_each(path, &options->paths)
		if (add_path(work, *path, forced, options, err) < 0)
			return -1;
	return check_files(&work->input, options->output, err) < 0 ? -1
								   : check_output(options, err);
}

int work_read(struct work *work, const struct options *options, struct error *err)
{
	const struct summary_header *header = &work->header;
	struct request request = {
		.key = header->key,
		.stacks = header->stacks,
		.nesting = header->stacks,
		.percentiles = true,
		.summarizing = true,
		.unit = header->unit[0] ? header->unit : NULL,
		.nr_inputs = 1,
		.symbols = symbol_store_new(&options->symbols),
	};
	struct load_options loading = {
		.request = &request,
		.nr_threads = options->jobs,
		.unchecked = true,
	};

	work->input.path = options->paths.at[0];
	work->input.reader = header->origin;
	int ret = work->input.files.nr ? load_inputs(&work->input, 1, &loading, err) : 0;

	symbol_store_free(request.symbols);
	array_for_each(part, &work->input.profile.parts)
		if (ret == 0 && ((*part)->side || (*part)->run))
			ret = error_set(err, "'%s' holds several runs, and a summary is of one",
					work->input.path);
	return ret;
}

void work_release(struct work *work)
{
	input_release(&work->input);
	input_release(&work->whole);
	strbuf_release(&work->share);
}
