#include "util/input/input.h"

#include "util/base/alloc.h"
#include "util/input/directory.h"
#include "util/input/file-name.h"
#include "util/input/format/summary/summary.h"

#include <errno.h>
#include <sys/stat.h>

static int open_file(struct input *input, const struct stat *status, struct error *err)
{
	bool reopens = status && S_ISREG(status->st_mode);
	enum match match = MATCH_NONE;

	if (source_open(&input->stream, input->path, err) < 0)
		return -1;
	if (source_why_unusable(&input->stream))
		return error_set(err, "%s", source_why_unusable(&input->stream));
	if (!input->reader)
		input->reader = reader_detect(input->stream.window, &match);
	if (!input->reader && span_contains(input->stream.window, "\r") &&
	    !span_contains(input->stream.window, "\n"))
		return reader_refuse("its lines end in CR alone, so it is not in", err);
	if (!input->reader)
		return reader_refuse("it is not in", err);
	if (match == MATCH_IF_NAMED && !has_extension_of(input->path, input->reader))
		return error_set(err,
				 "it is not in a format that dft-diff recognises; if it really is "
				 "%s, give --input-format %s",
				 input->reader->name, input->reader->name);
	array_push(&input->files, (struct input_file){
					  .path = must_strdup(input->path),
					  .reader = input->reader,
					  .size = reopens ? (uint64_t)status->st_size : 0,
				  });
	if (reopens)
		source_close(&input->stream);
	return 0;
}

static int adopt_origin(struct input *input, struct error *err)
{
	struct summary_header header;

	if (summary_peek(&header, input, err) < 0)
		return -1;
	input->reader = header.origin;
	input->left_out_stacks = !header.stacks;
	input->kept_fields = key_layout_fields(&header.key);
	input->is_summary = true;
	return 0;
}

int input_open(struct input *input, const char *path, const struct reader *forced,
	       struct error *err)
{
	struct stat status;
	int ret;

	*input = (struct input){ .path = path, .reader = forced };
	if (!strcmp(path, "-"))
		ret = open_file(input, NULL, err);
	else if (stat(path, &status) < 0)
		ret = error_set(err, "%s", strerror(errno));
	else if (S_ISDIR(status.st_mode))
		ret = directory_open(input, err);
	else
		ret = open_file(input, &status, err);
	if (ret == 0 && input->reader == &reader_summary)
		ret = adopt_origin(input, err);
	if (ret == 0 && input->reader->refusal)
		ret = error_set(err, "%s", input->reader->refusal);
	return ret < 0 ? error_prefix(err, "cannot read '%s'", path) : 0;
}

void input_release(struct input *input)
{
	array_for_each(file, &input->files) {
		free(file->path);
		strlist_release(&file->notices);
		survey_release(&file->survey);
	}
	array_release(&input->files);
	free(input->surveyed.phase);
	source_close(&input->stream);
	profile_release(&input->profile);
}
