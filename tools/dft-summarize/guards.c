#include "tools/dft-summarize/guards.h"

#include "tools/common/file-status.h"
#include "util/base/alloc.h"

#include <libgen.h>
#include <stdlib.h>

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

static int check_output(const strlist *paths, const char *output, struct error *err)
{
	if (holds_other_data(output))
		return error_set(err,
				 "'%s' exists and is no summary; remove it, or write elsewhere",
				 output);
	array_for_each(path, paths)
		if (lies_within(output, *path))
			return error_set(
				err,
				"'%s' would become a part of '%s'; write the summary elsewhere",
				output, *path);
	return 0;
}

int check_summary_paths(const struct reduction *reduction, const strlist *paths, const char *output,
			struct error *err)
{
	return check_files(&reduction->input, output, err) < 0 ? -1
							       : check_output(paths, output, err);
}
