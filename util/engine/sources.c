#include "util/engine/sources.h"

#include "util/input/formats.h"

#include <errno.h>
#include <sys/stat.h>

struct file_stamp {
	uint64_t device, inode, size;
	struct timespec modified, changed;
};

int source_options_check(const struct source_options *options, struct error *err)
{
	size_t nr_stdin = 0;

	if (options->format && !reader_find(options->format, err))
		return error_prefix(err, "--input-format");
	array_for_each(run, &options->runs)
		nr_stdin += !strcmp(run->path, "-");
	if (nr_stdin > 1)
		return error_set(err, "standard input can be only one of the runs");
	return options->runs.nr || options->folder ? 0
						   : error_set(err, "there is nothing to compare");
}

size_t source_options_nr_sides(const struct source_options *options)
{
	if (options->sides == ONE_SIDE)
		return 1;
	if (options->folder)
		return NR_RECORDED_SIDES;
	if (options->runs.nr < 2)
		return 0;
	return options->sides == SIDE_FOR_EACH_GROUP ? array_last(&options->runs).group + 1
						     : options->runs.nr;
}

static int open_input(struct sources *sources, const char *path, const struct reader *forced,
		      struct error *err)
{
	struct input *input = array_add(&sources->inputs);

	if (!sources->options.read_again || !spool_is_needed(path))
		return input_open(input, path, forced, err);

	struct spool *spool = array_add(&sources->spools);

	if (spool_fill(spool, path, err) < 0)
		return error_prefix(err, "cannot read '%s'", path);

	int ret = input_open(input, spool->path, forced, err);

	input->path = path;
	return ret;
}

/* perf diff compares a lone recording with the one before it. */
static int add_earlier_run(struct sources *sources, struct error *err)
{
	run_path_list *runs = &sources->options.runs;

	array_push(runs, runs->at[0]);
	array_push(&sources->inputs, sources->inputs.at[0]);
	runs->at[0].path = sources->options.earlier_run;
	if (input_open(&sources->inputs.at[0], runs->at[0].path, NULL, err) < 0)
		return error_prefix(err, "no baseline was named (--report shows one run)");
	return 0;
}

/* Leaves it zeroed, with errno set, if there is no such file. */
static struct file_stamp stamp_of(const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return (struct file_stamp){ 0 };
	return (struct file_stamp){ status.st_dev, status.st_ino, (uint64_t)status.st_size,
				    status.st_mtim, status.st_ctim };
}

static void stamp_files(struct sources *sources)
{
	array_for_each(input, &sources->inputs) {
		array_for_each(file, &input->files) {
			strlist_add(&sources->files, span_of(file->path));
			if (file->reader->list_companions)
				file->reader->list_companions(file->path, &sources->files);
		}
	}
	array_for_each(path, &sources->files)
		array_push(&sources->stamps, stamp_of(*path));
}

int sources_open(struct sources *sources, const struct source_options *options, struct error *err)
{
	*sources = (struct sources){ .options = *options };
	array_duplicate(&sources->options.runs);
	if (source_options_check(options, err) < 0)
		return -1;

	const struct reader *forced = options->format ? reader_find(options->format, err) : NULL;

	array_for_each(run, &options->runs)
		if (open_input(sources, run->path, forced, err) < 0)
			return -1;
	if (options->earlier_run && !source_options_nr_sides(options) && sources->inputs.nr &&
	    sources->inputs.at[0].reader->samples_in_time && add_earlier_run(sources, err) < 0)
		return -1;
	if (options->read_again)
		stamp_files(sources);
	return 0;
}

bool sources_can_be_read_again(const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (!sources->options.read_again && spool_is_needed(input->path))
			return false;
	return true;
}

void sources_add_warnings(const struct sources *sources, strlist *out)
{
	array_for_each(run, &sources->options.runs)
		if (is_record_folder(run->path))
			strlist_addf(out,
				     "'%s' is read as one run, but it holds both sides of a "
				     "dft-record; name it alone to compare them",
				     run->path);
}

void sources_add_notices(const struct sources *sources, strlist *out)
{
	array_for_each(input, &sources->inputs)
		array_for_each(file, &input->files)
			array_for_each(notice, &file->notices)
				strlist_add_once(out, span_of(*notice));
}

const struct input *sources_without_stacks(const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (input->left_out_stacks)
			return input;
	return NULL;
}

int sources_check_unchanged(const struct sources *sources, struct error *err)
{
	for (size_t i = 0; i < sources->files.nr; i++) {
		const char *path = sources->files.at[i];
		struct file_stamp now = stamp_of(path);

		if (!now.inode)
			return error_set(err, "cannot read '%s' again: %s", path, strerror(errno));
		if (memcmp(&now, &sources->stamps.at[i], sizeof(now)) != 0)
			return error_set(
				err, "'%s' has changed since it was first read; start again", path);
	}
	return 0;
}

void sources_release(struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		input_release(input);
	array_for_each(spool, &sources->spools)
		spool_release(spool);
	array_release(&sources->inputs);
	array_release(&sources->spools);
	strlist_release(&sources->files);
	array_release(&sources->stamps);
	array_release(&sources->options.runs);
}
