#include "util/input/directory.h"

#include "util/base/alloc.h"
#include "util/input/file-name.h"
#include "util/input/formats.h"
#include "util/io/content.h"
#include "util/json/json.h"

#include <errno.h>
#include <fts.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct candidate {
	struct input_file file;
	const struct reader *reader;
	enum match match;
	bool readable;
	bool is_blank;
	bool is_packed; /* in a way that is not undone, as an archive is */
	bool is_json;	/* by its name, and well formed */
};

typedef ARRAY(struct candidate) candidate_list;

/* The files of one other kind than the run's. */
struct omission {
	const char *kind;
	const struct candidate *first;
	size_t nr_files;
};

typedef ARRAY(struct omission) omission_list;

/* Judges only the window. An empty array or object is rather what is left of a failed run. */
static bool is_json_document(const struct source *source)
{
	struct span name = unpacked_name(source->path), text = span_trim(source->window);
	struct json json = json_scan(text);

	if (!strip_extension(&name, "json") || source->damage || text.len < 2 ||
	    span_trim(span_skip(text, 1)).len < 2)
		return false;
	json_read_value(&json);
	return source->at_end ? json.state == JSON_OK && json.at == json.end
			      : json.state == JSON_INCOMPLETE;
}

static void judge(struct candidate *candidate, const struct source *source,
		  const struct reader *forced)
{
	candidate->file.unusable = source_why_unusable(source);
	candidate->is_blank = !span_trim(source->window).len && !source->damage;
	candidate->is_packed = content_why_packed(source->window) != NULL;
	if (candidate->file.unusable)
		return;
	if (forced)
		candidate->match = forced->probe(source->window);
	candidate->reader = forced ? forced : reader_detect(source->window, &candidate->match);
	if (candidate->match == MATCH_IF_NAMED)
		candidate->match = forced || has_extension_of(source->path, candidate->reader)
					   ? MATCH_WEAK
					   : MATCH_NONE;
	if (!candidate->match)
		candidate->reader = NULL;
	candidate->is_json = candidate->match < MATCH_LIKELY && is_json_document(source);
}

/* One that cannot be read matches nothing, and is an error later if it proves to be of the run. */
static void add_candidate(candidate_list *found, const char *path, const struct stat *status,
			  const struct reader *forced)
{
	struct candidate candidate = { .file = { must_strdup(path), (uint64_t)status->st_size } };
	struct source source;
	struct error ignored;

	candidate.readable = source_open(&source, path, &ignored) == 0;
	if (candidate.readable)
		judge(&candidate, &source, forced);
	array_push(found, candidate);
	source_close(&source);
}

static bool has_entry(const char *folder, const char *name)
{
	char *path = must_asprintf("%s/%s", folder, name);
	bool exists = access(path, F_OK) == 0;

	free(path);
	return exists;
}

/* `perf record --threads` and `--kcore` write a directory, read through its file "data". */
static void add_perf_directory(candidate_list *found, FTS *walk, FTSENT *folder,
			       const struct reader *forced)
{
	const char *name = folder->fts_path;

	if (!has_entry(name, "data.0") && !has_entry(name, "kcore_dir"))
		return;
	char *path = must_asprintf("%s%sdata", name, span_ends_with(span_of(name), "/") ? "" : "/");
	struct stat status;

	if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
		add_candidate(found, path, &status, forced);
		if (array_last(found).reader == &reader_perf_data)
			fts_set(walk, folder, FTS_SKIP);
	}
	free(path);
}

/* macOS puts a file's attributes in ._NAME when it copies to another file system. */
static bool is_attribute_file(const FTSENT *entry)
{
	return span_starts_with(span_of(entry->fts_name), "._");
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links can lead to one file or directory by many paths. */
static bool is_first_visit(struct dict *visited, const struct stat *status)
{
	uint64_t identity[] = { status->st_dev, status->st_ino };

	return dict_add(visited, BYTES_OF(identity));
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
			add_perf_directory(found, walk, entry, input->reader);
		else if (kind == FTS_F && !is_attribute_file(entry) &&
			 is_first_visit(&visited, entry->fts_statp))
			add_candidate(found, entry->fts_path, entry->fts_statp, input->reader);
	}
	dict_release(&visited);
	fts_close(walk);
	free(roots[0]);
	return ret;
}

static bool has_own_extension(const struct candidate *candidate)
{
	return has_extension_of(candidate->file.path, candidate->reader);
}

static bool is_readme(const char *path)
{
	return !strncasecmp(basename(path), "README", strlen("README"));
}

/*
 * Both its content and its name must say so, since many a text would parse as something. A README
 * or a log can quote a format, or hold it as a program's output, without being meant as data.
 */
static bool is_plainly_data(const struct candidate *candidate)
{
	struct span name = unpacked_name(candidate->file.path);

	return candidate->match >= MATCH_LIKELY && candidate->reader->read &&
	       has_own_extension(candidate) && !is_readme(candidate->file.path) &&
	       !strip_extension(&name, "log");
}

/* Many formats of data, such as NumPy's and Java's, are zip files under other names. */
static bool is_archive(const struct candidate *candidate)
{
	return candidate->is_packed &&
	       unpacked_name(candidate->file.path).len < strlen(candidate->file.path);
}

/* Readers that finish together read different forms of the same thing. */
static bool is_same_format(const struct candidate *candidate, const struct candidate *best)
{
	return candidate->reader == best->reader ||
	       (candidate->reader && best->reader->finish &&
		candidate->reader->finish == best->reader->finish);
}

/*
 * A match that is not certain is a stray, such as a README, unless it is named like the best. A
 * file so named is a lost part of the run, which the user must hear of, unless it is plainly
 * something else.
 */
static bool belongs(struct candidate *candidate, const struct candidate *best)
{
	if (is_same_format(candidate, best) &&
	    (candidate->match == MATCH_CERTAIN || has_own_extension(candidate)))
		return true;
	if (!is_named_like(candidate->file.path, best->file.path))
		return false;
	if (is_same_format(candidate, best))
		return true;
	if (candidate->is_json || is_plainly_data(candidate) || is_readme(candidate->file.path))
		return false;
	if (candidate->readable && !candidate->file.unusable)
		candidate->file.unusable = "it is not in the format of the files beside it";
	return true;
}

/* Content decides; between equals, a usual extension of the format does. */
static int strength(const struct candidate *candidate)
{
	return candidate && candidate->reader
		       ? 2 * (int)candidate->match + has_own_extension(candidate)
		       : 0;
}

/* What to call a file that is left out, or NULL if nobody would miss it. */
static const char *kind_of_omitted(const struct candidate *candidate, const struct candidate *best)
{
	if (is_plainly_data(candidate))
		return candidate->reader->name;
	if (is_archive(candidate))
		return "packed";
	return candidate->is_json && is_named_like(candidate->file.path, best->file.path)
		       ? "other JSON"
		       : NULL;
}

static void note_omission(omission_list *omissions, const char *kind,
			  const struct candidate *candidate)
{
	if (!kind)
		return;
	array_for_each(omission, omissions) {
		if (!strcmp(omission->kind, kind)) {
			omission->nr_files++;
			return;
		}
	}
	array_push(omissions, (struct omission){ kind, candidate, 1 });
}

static void give_notice(struct input *input, const struct omission *omission)
{
	const struct candidate *first = omission->first;
	bool several = omission->nr_files > 1;
	struct strbuf text = { 0 };

	strbuf_addf(&text, "'%s' was read as %s, leaving out %zu %s file%s (%s%s", input->path,
		    input->reader->name, omission->nr_files, omission->kind, several ? "s" : "",
		    several ? "first, " : "", first->file.path);
	if (first->file.unusable)
		strbuf_addf(&text, ": %s", first->file.unusable);
	strbuf_addch(&text, ')');
	if (is_plainly_data(first))
		strbuf_addf(&text, "; to read %s instead, give --input-format %s or name the file",
			    several ? "those" : "that", omission->kind);
	strlist_addf(&input->files.at[0].notices, "%s", strbuf_str(&text));
	strbuf_release(&text);
}

/* A file that no reader got to see may be the one that the user meant. */
static int refuse_all(const candidate_list *found, struct error *err)
{
	array_for_each(candidate, found)
		if (candidate->file.unusable && !candidate->is_blank)
			return error_set(
				err, "it holds no file in a format that dft-diff reads (%s: %s)",
				candidate->file.path, candidate->file.unusable);
	return reader_refuse("it holds no file in", err);
}

static int choose_files(struct input *input, candidate_list *found, struct error *err)
{
	const struct candidate *best = NULL;
	omission_list omissions = { 0 };
	struct dict stems = { 0 };

	array_for_each(candidate, found)
		if (strength(candidate) > strength(best))
			best = candidate;
	if (!best || (best->match == MATCH_WEAK && !has_own_extension(best) && !input->reader))
		return refuse_all(found, err);
	array_for_each(other, found)
		if (other->match == MATCH_CERTAIN && !is_same_format(other, best) &&
		    other->reader->read)
			return error_set(
				err,
				"it holds both %s (%s) and %s (%s); choose one with --input-format",
				best->reader->name, best->file.path, other->reader->name,
				other->file.path);
	input->reader = best->reader;

	array_for_each(candidate, found) {
		struct input_file *file = &candidate->file;

		if (!belongs(candidate, best)) {
			note_omission(&omissions, kind_of_omitted(candidate, best), candidate);
			continue;
		}
		file->reader = is_same_format(candidate, best) ? candidate->reader : best->reader;
		uint32_t stem = dict_intern(&stems, stem_of(file->path, file->reader));

		array_extend(&input->files, (size_t)stem + 1);
		struct input_file *chosen = &input->files.at[stem];

		if (!chosen->path || (chosen->unusable && !file->unusable) ||
		    (chosen->reader != best->reader && file->reader == best->reader)) {
			free(chosen->path);
			*chosen = *file;
			chosen->path = must_strdup(file->path);
		}
	}
	array_for_each(omission, &omissions)
		give_notice(input, omission);
	array_release(&omissions);
	dict_release(&stems);
	return 0;
}

/* Is `path` the file `whole`, or a file in that directory? */
static bool is_part_of(const char *path, struct span whole)
{
	struct span name = unpacked_name(path);

	return name.len >= whole.len && !memcmp(path, whole.at, whole.len) &&
	       (name.len == whole.len || path[whole.len] == '/');
}

/* perf record keeps the run before as NAME.old, and adding the two up would mean nothing. */
static int refuse_earlier_run(const struct input *input, struct error *err)
{
	array_for_each(file, &input->files) {
		struct span name = unpacked_name(file->path);

		if (!strip_extension(&name, "old,old/data"))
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

int directory_open(struct input *input, struct error *err)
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
