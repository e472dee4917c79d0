#include "util/symbol/debug/source-tree.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"
#include "util/symbol/debug/fetch.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* The largest amalgamations have a fifth of this. */
#define LARGEST_SOURCE ((off_t)64 << 20)

struct source_tree {
	const struct search_path *search;
	char *build_id;
	char *kept;	       /* the folder of this build's copies, or NULL */
	struct timespec built; /* zero if unknown */

	pthread_mutex_t lock;
	struct dict paths;
	ARRAY(struct source_file *) files; /* by id in `paths`; NULL for one that is missing */
	struct arena memory;
};

/* Without any "..", so that it stays within the folder that it is put in. */
static void add_resolved(struct strbuf *out, const char *path)
{
	struct span rest = span_of(path), step;
	size_t start = out->len;

	while (span_next(&rest, '/', &step)) {
		if (!span_is(step, "..") && step.len && !span_is(step, "."))
			strbuf_addf(out, "/%.*s", SPAN_ARGS(step));
		else if (span_is(step, "..") && out->len > start)
			strbuf_truncate(out, (size_t)(strrchr(out->at, '/') - out->at));
	}
}

/* A build is known by its id, or else by the path of its binary. */
static char *kept_folder(const struct search_path *search, const char *path, const char *build_id)
{
	struct strbuf folder = { 0 };

	if (!search->sources)
		return NULL;
	strbuf_addstr(&folder, search->sources);
	add_resolved(&folder, *build_id ? build_id : path);
	return strbuf_detach(&folder);
}

static struct timespec modified(const struct located *found)
{
	struct stat status = { 0 };

	fstat(found->file.fd, &status);
	return status.st_mtim;
}

/*
 * A copy is often younger than the build, so the original counts while it is there. Without it, a
 * copy's age is no evidence if it was downloaded, or against what was judged when it was recorded.
 */
static struct timespec time_of_build(const struct source_tree *tree, const char *path,
				     const struct located *code)
{
	const struct search_path *search = tree->search;
	bool was_judged = search->sources && !search->gathers_sources;
	struct timespec built = { 0 };
	struct located original = { 0 };

	if (*tree->build_id)
		locate_at(&original, search_path_file(search, path), tree->build_id);
	if (original.path || !(code->was_fetched || was_judged))
		built = modified(code);
	if (original.path && is_later(built, modified(&original)))
		built = modified(&original);
	located_release(&original);
	return built;
}

struct source_tree *source_tree_new(const struct search_path *search, const char *path,
				    const struct located *code)
{
	struct source_tree *tree = must_calloc(1, sizeof(*tree));

	tree->search = search;
	tree->build_id = must_strdup(strbuf_str(&code->file.build_id));
	tree->kept = kept_folder(search, path, tree->build_id);
	tree->built = time_of_build(tree, path, code);
	pthread_mutex_init(&tree->lock, NULL);
	return tree;
}

char *source_tree_kept_path(const struct source_tree *tree, const char *path)
{
	struct strbuf kept = { 0 };

	if (!tree->kept)
		return NULL;
	strbuf_addstr(&kept, tree->kept);
	add_resolved(&kept, path);
	return strbuf_detach(&kept);
}

void source_tree_free(struct source_tree *tree)
{
	if (!tree)
		return;
	array_for_each(file, &tree->files)
		if (*file)
			array_release(&(*file)->lines);
	array_release(&tree->files);
	dict_release(&tree->paths);
	arena_release(&tree->memory);
	pthread_mutex_destroy(&tree->lock);
	free(tree->build_id);
	free(tree->kept);
	free(tree);
}

static void split_lines(struct source_file *file)
{
	struct span rest = file->text, line;

	if (span_starts_with(rest, "\xef\xbb\xbf"))
		rest = span_skip(rest, 3);
	while (rest.len && span_next(&rest, '\n', &line)) {
		line.len -= span_ends_with(line, "\r");
		array_push(&file->lines, line);
	}
}

/* Frees `path`, which may be NULL. With `latest`, refuses a file that was modified after it. */
static struct source_file *read_source(struct source_tree *tree, char *path,
				       const struct timespec *latest)
{
	int fd = path ? open_regular_file(path) : -1;
	struct source_file *file = NULL;
	struct stat status;

	free(path);
	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && status.st_size <= LARGEST_SOURCE &&
	    !(latest && is_later(status.st_mtim, *latest))) {
		size_t size = (size_t)status.st_size;
		char *text = arena_alloc(&tree->memory, size + 1);

		if (read(fd, text, size + 1) == status.st_size) {
			file = arena_alloc(&tree->memory, sizeof(*file));
			file->text = (struct span){ text, size };
			split_lines(file);
		}
	}
	close(fd);
	return file;
}

static struct source_file *load(struct source_tree *tree, const char *path, struct source_test test)
{
	const struct search_path *search = tree->search;
	struct source_file *file = read_source(tree, source_tree_kept_path(tree, path), NULL);

	if (!file && tree->built.tv_sec) {
		file = read_source(tree, search_path_file(search, path), &tree->built);
		if (file && !test.passes(test.context, path, file)) {
			array_release(&file->lines);
			file = NULL;
		}
	}
	if (!file && !search->gathers_sources)
		file = read_source(tree, fetch_source(tree->build_id, path), NULL);
	return file;
}

const struct source_file *source_tree_find(struct source_tree *tree, const char *path,
					   struct source_test test)
{
	pthread_mutex_lock(&tree->lock);
	uint32_t id = dict_intern(&tree->paths, span_of(path));

	if (id == tree->files.nr)
		array_push(&tree->files, load(tree, path, test));
	const struct source_file *file = tree->files.at[id];

	pthread_mutex_unlock(&tree->lock);
	return file;
}
