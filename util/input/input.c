#include "util/input/input.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <fts.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct candidate {
	struct input_file file;
	const struct reader *reader;
	enum match match;
};

typedef ARRAY(struct candidate) candidate_list;

static const char *why_unrecognised(const struct source *source)
{
	struct span head = source->window;

	if (!span_trim(head).len)
		return source->damage ? source->damage : "it is empty";
	if (span_starts_with(head, "\xff\xfe") || span_starts_with(head, "\xfe\xff"))
		return "it is UTF-16 text; save it as UTF-8";
	return NULL;
}

static int refuse_format(const char *problem, struct error *err)
{
	struct strbuf names = { 0 };

	reader_list(&names);
	error_format(err, "%s a format that dft-diff reads (%s)", problem, strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

static int open_file(struct input *input, const struct stat *status, struct error *err)
{
	bool reopens = status && S_ISREG(status->st_mode);
	enum match match;

	if (source_open(&input->stream, input->path, err) < 0)
		return -1;
	if (why_unrecognised(&input->stream))
		return error_set(err, "%s", why_unrecognised(&input->stream));
	if (!input->reader)
		input->reader = reader_detect(input->stream.window, &match);
	if (!input->reader)
		return refuse_format("it is not in", err);
	array_push(&input->files, (struct input_file){
					  .path = must_strdup(input->path),
					  .size = reopens ? (uint64_t)status->st_size : 0,
				  });
	if (reopens)
		source_close(&input->stream);
	return 0;
}

static int add_candidate(candidate_list *found, const char *path, const struct stat *status,
			 const struct reader *forced, struct error *err)
{
	struct candidate candidate = { .file.size = (uint64_t)status->st_size };
	struct source source;
	int ret = source_open(&source, path, err);

	if (ret == 0) {
		candidate.file.path = must_strdup(path);
		candidate.file.unusable = why_unrecognised(&source);
		candidate.reader = reader_detect(source.window, &candidate.match);
		if (forced) {
			candidate.match = forced->probe(source.window);
			candidate.reader = candidate.match ? forced : NULL;
		}
		array_push(found, candidate);
	}
	source_close(&source);
	return ret < 0 ? error_prefix(err, "%s", path) : 0;
}

static bool has_entry(const char *folder, const char *name)
{
	char *path = must_asprintf("%s/%s", folder, name);
	bool exists = access(path, F_OK) == 0;

	free(path);
	return exists;
}

/* `perf record --threads` and `--kcore` write a directory, which is read through its file "data".
 */
static int add_perf_directory(candidate_list *found, FTS *walk, FTSENT *folder,
			      const struct reader *forced, struct error *err)
{
	const char *name = folder->fts_path;

	if (!has_entry(name, "data.0") && !has_entry(name, "kcore_dir"))
		return 0;
	char *path = must_asprintf("%s%sdata", name, span_ends_with(span_of(name), "/") ? "" : "/");
	struct stat status;
	int ret = 0;

	if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
		ret = add_candidate(found, path, &status, forced, err);
		if (ret == 0 && found->at && array_last(found).reader == &reader_perf_data)
			fts_set(walk, folder, FTS_SKIP);
	}
	free(path);
	return ret;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links can lead to one file or directory by many paths. */
static bool is_first_visit(struct dict *visited, const struct stat *status)
{
	uint64_t identity[] = { status->st_dev, status->st_ino };
	uint32_t nr_before = dict_size(visited);

	return dict_intern(visited, BYTES_OF(identity)) == nr_before;
}

static int find_candidates(candidate_list *found, const struct input *input, struct error *err)
{
	char *roots[] = { must_strdup(input->path), NULL };
	FTS *walk = must_alloc(fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names));
	struct dict visited = { 0 };
	FTSENT *entry;
	int ret = 0;

	while (ret == 0 && (entry = fts_read(walk))) {
		int kind = entry->fts_info;

		if (kind == FTS_DNR || kind == FTS_ERR ||
		    (kind == FTS_NS && entry->fts_errno != ELOOP))
			ret = error_set(err, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
		else if (kind == FTS_D && !is_first_visit(&visited, entry->fts_statp))
			fts_set(walk, entry, FTS_SKIP);
		else if (kind == FTS_D)
			ret = add_perf_directory(found, walk, entry, input->reader, err);
		else if (kind == FTS_F && is_first_visit(&visited, entry->fts_statp))
			ret = add_candidate(found, entry->fts_path, entry->fts_statp, input->reader,
					    err);
	}
	dict_release(&visited);
	fts_close(walk);
	free(roots[0]);
	return ret;
}

/* Takes ".EXTENSION", in either case, off `path`. */
static bool strip_extension(struct span *path, struct span extension)
{
	if (path->len <= extension.len || path->at[path->len - extension.len - 1] != '.' ||
	    strncasecmp(path->at + path->len - extension.len, extension.at, extension.len) != 0)
		return false;
	path->len -= extension.len + 1;
	return true;
}

static struct span without_gz(const char *path)
{
	struct span rest = span_of(path);

	strip_extension(&rest, span_of("gz"));
	return rest;
}

static struct span stem_of(const char *path, const struct reader *reader)
{
	struct span stem = without_gz(path), extensions = span_of(reader->extensions), extension;

	while (span_next(&extensions, ',', &extension))
		if (strip_extension(&stem, extension))
			break;
	return stem;
}

static bool is_named_like(const char *path, const char *model)
{
	struct span name = without_gz(basename(model)), other = without_gz(path);
	const char *dot = memrchr(name.at, '.', name.len);

	if (!dot)
		return !strchr(basename(path), '.');
	return strip_extension(&other, span_between(dot + 1, name.at + name.len));
}

/*
 * A weak match is a stray, such as a README, unless it is named like the best. A file so named
 * that matches nothing is a lost part of the run, which the user must hear of.
 */
static bool belongs(struct candidate *candidate, const struct candidate *best)
{
	if (candidate->reader == best->reader && candidate->match > MATCH_WEAK)
		return true;
	if (!is_named_like(candidate->file.path, best->file.path))
		return false;
	if (candidate->reader != best->reader && !candidate->file.unusable)
		candidate->file.unusable = "it is not in the format of the files beside it";
	return true;
}

static bool has_own_extension(const struct candidate *candidate)
{
	const char *path = candidate->file.path;
	struct span first, extensions = span_of(candidate->reader->extensions);
	struct span name = without_gz(path);

	return span_next(&extensions, ',', &first) && strip_extension(&name, first);
}

/* Content decides; between equals, the format's usual extension does. */
static int strength(const struct candidate *candidate)
{
	return candidate && candidate->reader
		       ? 2 * (int)candidate->match + has_own_extension(candidate)
		       : 0;
}

static int choose_files(struct input *input, candidate_list *found, struct error *err)
{
	const struct candidate *best = NULL;
	struct dict stems = { 0 };

	array_for_each(candidate, found)
		if (strength(candidate) > strength(best))
			best = candidate;
	if (!best)
		return refuse_format("it holds no file in", err);
	array_for_each(other, found)
		if (other->match == MATCH_CERTAIN && other->reader != best->reader)
			return error_set(
				err,
				"it holds both %s (%s) and %s (%s); choose one with --input-format",
				best->reader->name, best->file.path, other->reader->name,
				other->file.path);
	input->reader = best->reader;

	array_for_each(candidate, found) {
		struct input_file *file = &candidate->file;

		if (!belongs(candidate, best))
			continue;
		uint32_t stem = dict_intern(&stems, stem_of(file->path, input->reader));

		array_extend(&input->files, (size_t)stem + 1);
		struct input_file *chosen = &input->files.at[stem];

		if (!chosen->path || (chosen->unusable && !file->unusable)) {
			free(chosen->path);
			*chosen = (struct input_file){ must_strdup(file->path), file->size,
						       file->unusable };
		}
	}
	dict_release(&stems);
	return 0;
}

/* Is `path` the file `whole`, or a file in that directory? */
static bool is_part_of(const char *path, struct span whole)
{
	struct span name = without_gz(path);

	return name.len >= whole.len && !memcmp(path, whole.at, whole.len) &&
	       (name.len == whole.len || path[whole.len] == '/');
}

/* perf record keeps the run before as NAME.old, and adding the two up would mean nothing. */
static int refuse_earlier_run(const struct input *input, struct error *err)
{
	array_for_each(file, &input->files) {
		struct span name = without_gz(file->path);

		if (!strip_extension(&name, span_of("old")) &&
		    !strip_extension(&name, span_of("old/data")))
			continue;
		array_for_each(other, &input->files)
			if (is_part_of(other->path, name))
				return error_set(err,
						 "it holds two runs, '%.*s.old' and '%.*s'; name "
						 "one of them",
						 SPAN_ARGS(name), SPAN_ARGS(name));
	}
	return 0;
}

static int open_directory(struct input *input, struct error *err)
{
	candidate_list found = { 0 };
	int ret = find_candidates(&found, input, err);

	if (ret == 0)
		ret = choose_files(input, &found, err);
	if (ret == 0 && input->reader == &reader_perf_data)
		ret = refuse_earlier_run(input, err);
	array_for_each(candidate, &found)
		free(candidate->file.path);
	array_release(&found);
	return ret;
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
		ret = open_directory(input, err);
	else
		ret = open_file(input, &status, err);
	return ret < 0 ? error_prefix(err, "cannot read '%s'", path) : 0;
}

void input_release(struct input *input)
{
	array_for_each(file, &input->files)
		free(file->path);
	array_release(&input->files);
	source_close(&input->stream);
	profile_release(&input->profile);
}
