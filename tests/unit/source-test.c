/* Which text source_of() gives for a path. */
#include "tests/unit/support.h"
#include "util/base/alloc.h"
#include "util/code/places.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUILT 1000000000

struct scene {
	char root[32];
	struct search_path search;
	struct binary *binary;
};

static void put(const struct scene *scene, const char *name, struct span text, time_t modified)
{
	char *path = must_asprintf("%s/%s", scene->root, name);

	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0777);
	}
	int fd = open(path, O_WRONLY | O_CREAT, 0666);

	assert_int_equal(write(fd, text.at, text.len), text.len);
	assert_int_equal(futimens(fd, (struct timespec[]){ { modified }, { modified } }), 0);
	close(fd);
	free(path);
}

/* A file system, as for --symfs, whose /app is an ELF header and no more. */
static struct scene make_scene(void)
{
	const Elf64_Ehdr header = { { 0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT } };
	struct scene scene = { "/tmp/source-test-XXXXXX" };

	elf_version(EV_CURRENT);
	assert_non_null(mkdtemp(scene.root));
	put(&scene, "app", (struct span){ (const char *)&header, sizeof(header) }, BUILT);
	search_path_init(&scene.search, scene.root, NULL);
	return scene;
}

static const struct source_file *find(struct scene *scene, const char *path)
{
	if (!scene->binary)
		scene->binary = binary_load(&(struct binary_source){ BINARY_FILE, "/app", "" },
					    &scene->search);
	return source_of(scene->binary, path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void end_scene(struct scene *scene)
{
	binary_free(scene->binary);
	search_path_release(&scene->search);
	nftw(scene->root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void a_source_is_no_younger_than_its_binary(void **state)
{
	struct scene scene = make_scene();

	(void)state;
	put(&scene, "src/old.c", span_of("\xef\xbb\xbfone\r\n\r\nthree"), BUILT);
	put(&scene, "src/edited.c", span_of("one\n"), BUILT + 1);
	const struct source_file *file = find(&scene, "/src/old.c");

	assert_non_null(file);
	assert_int_equal(file->lines.nr, 3);
	assert_true(span_is(file->lines.at[0], "one") && span_is(file->lines.at[1], "") &&
		    span_is(file->lines.at[2], "three"));
	assert_null(find(&scene, "/src/edited.c"));
	assert_null(find(&scene, "/src"));
	end_scene(&scene);
}

static void a_kept_copy_wins_whatever_its_age(void **state)
{
	struct scene scene = make_scene();
	char *kept = must_asprintf("%s/kept", scene.root);

	(void)state;
	scene.search.sources = kept;
	put(&scene, "src/a.c", span_of("in the tree\n"), BUILT);
	put(&scene, "kept/app/src/a.c", span_of("kept\n"), BUILT + 1);
	const struct source_file *file = find(&scene, "/build/../../src/a.c");

	assert_non_null(file);
	assert_int_equal(file->lines.nr, 1);
	assert_true(span_is(file->lines.at[0], "kept"));
	end_scene(&scene);
	free(kept);
}

TEST_MAIN(cmocka_unit_test(a_source_is_no_younger_than_its_binary),
	  cmocka_unit_test(a_kept_copy_wins_whatever_its_age))
