#include "util/symbol/debug/sources.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* The largest amalgamations have a fifth of this. */
#define LARGEST_SOURCE ((off_t)64 << 20)

struct sources {
	const struct search_path *search;
	struct timespec built; /* no earlier than the truth */

	pthread_mutex_t lock;
	struct dict paths;
	ARRAY(struct source_file *) files; /* by id in `paths`; NULL for one that is missing */
	struct arena memory;
};

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* A copy in a cache is younger than the build, so the original counts while it is there. */
static struct timespec time_of_build(const struct search_path *search, const char *path,
				     const struct located *code)
{
	struct stat found = { 0 }, status;
	struct located original = { 0 };

	fstat(code->file.fd, &found);
	if (code->file.build_id.len)
		locate_at(&original, search_path_file(search, path), code->file.build_id.at);
	if (original.path && !fstat(original.file.fd, &status) &&
	    is_later(found.st_mtim, status.st_mtim))
		found = status;
	located_release(&original);
	return found.st_mtim;
}

struct sources *sources_new(const struct search_path *search, const char *path,
			    const struct located *code)
{
	struct sources *sources = must_calloc(1, sizeof(*sources));

	sources->search = search;
	sources->built = time_of_build(search, path, code);
	pthread_mutex_init(&sources->lock, NULL);
	return sources;
}

void sources_free(struct sources *sources)
{
	if (!sources)
		return;
	array_for_each(file, &sources->files)
		if (*file)
			array_release(&(*file)->lines);
	array_release(&sources->files);
	dict_release(&sources->paths);
	arena_release(&sources->memory);
	pthread_mutex_destroy(&sources->lock);
	free(sources);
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
static struct source_file *read_source(struct sources *sources, char *path,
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
		char *text = arena_alloc(&sources->memory, size + 1);

		if (read(fd, text, size + 1) == status.st_size) {
			file = arena_alloc(&sources->memory, sizeof(*file));
			file->text = (struct span){ text, size };
			split_lines(file);
		}
	}
	close(fd);
	return file;
}

static struct source_file *load(struct sources *sources, const char *path)
{
	return read_source(sources, search_path_file(sources->search, path), &sources->built);
}

const struct source_file *sources_find(struct sources *sources, const char *path)
{
	pthread_mutex_lock(&sources->lock);
	uint32_t id = dict_intern(&sources->paths, span_of(path));

	if (id == sources->files.nr)
		array_push(&sources->files, load(sources, path));
	const struct source_file *file = sources->files.at[id];

	pthread_mutex_unlock(&sources->lock);
	return file;
}
