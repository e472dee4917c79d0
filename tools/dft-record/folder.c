#include "tools/dft-record/folder.h"

#include "tools/dft-record/plan.h"
#include "util/base/alloc.h"
#include "util/base/strbuf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A write can fail for want of space while a few blocks still count as free. */
#define LEAST_FREE_BYTES (256UL * 1024)

static bool is_empty_folder(const char *path)
{
	DIR *folder = opendir(path);
	int nr_entries = 0;

	if (!folder)
		return false;
	while (readdir(folder))
		nr_entries++;
	closedir(folder);
	return nr_entries == 2; /* . and .. */
}

static int cannot_create(const char *path, struct error *err)
{
	return error_set(err, "cannot create '%s': %s", path, strerror(errno));
}

static int create_numbered(struct strbuf *path, struct error *err)
{
	for (unsigned count = 0;; count++) {
		strbuf_reset(path);
		strbuf_addf(path, "dft-record.%u", count);
		if (mkdir(path->at, 0777) == 0)
			return 0;
		if (errno != EEXIST)
			return cannot_create(path->at, err);
	}
}

static int create_named(struct strbuf *path, const char *wanted, struct error *err)
{
	strbuf_addf(path, "%s%s", wanted[0] == '-' ? "./" : "", wanted);
	while (path->len > 1 && path->at[path->len - 1] == '/')
		strbuf_truncate(path, path->len - 1);
	if (mkdir(path->at, 0777) == 0)
		return 0;
	if (errno != EEXIST)
		return cannot_create(path->at, err);
	if (is_empty_folder(path->at))
		return 0;
	return error_set(err, "'%s' already holds something; name a new folder with -o", wanted);
}

char *folder_create(const char *wanted, struct error *err)
{
	struct strbuf folder = { 0 };
	int ret = wanted ? create_named(&folder, wanted, err) : create_numbered(&folder, err);

	for (int side = 0; side < NR_SIDES && ret == 0; side++) {
		char *path = must_asprintf("%s/%s", folder.at, side_name(side));

		if (mkdir(path, 0777) < 0)
			ret = cannot_create(path, err);
		free(path);
	}
	if (ret == 0)
		return strbuf_detach(&folder);
	strbuf_release(&folder);
	return NULL;
}

/* Visits a folder before and after its contents, and follows no links. Stops at a failure. */
static int walk(const char *path, int (*visit)(const FTSENT *entry))
{
	char *roots[] = { (char *)path, NULL };
	FTS *tree = must_alloc(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
	FTSENT *entry;
	int ret = 0;

	while (ret >= 0 && (entry = fts_read(tree)))
		ret = visit(entry);
	int cause = errno;

	fts_close(tree);
	errno = cause;
	return ret;
}

static int remove_entry(const FTSENT *entry)
{
	if (entry->fts_info != FTS_D)
		return remove(entry->fts_path);
	/* Some builds leave folders that are read-only. */
	chmod(entry->fts_path, S_IRWXU);
	return 0;
}

void folder_remove(const char *path)
{
	walk(path, remove_entry);
}

/* A failure shows when the file is created. */
static void make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0777);
		*slash = '/';
	}
}

/* Has `fill` write a draft, which takes the place of `path` unless that returns -1. */
static int create_whole(const char *path, int (*fill)(int to, const void *from), const void *from)
{
	char *draft = must_asprintf("%s.copy", path);

	make_parents(draft);
	int to = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	int ret = to < 0 || fill(to, from) < 0 ? -1 : rename(draft, path), cause = errno;

	close(to);
	free(draft);
	errno = cause;
	return ret;
}

/* A binary's age tells which sources it can have been built from, so a copy keeps it. */
static int fill_from_file(int to, const void *file)
{
	int from = *(const int *)file;
	struct stat status;
	ssize_t len;

	while ((len = sendfile(to, from, NULL, INT_MAX)) > 0)
		;
	if (len < 0 || fstat(from, &status) < 0)
		return -1;
	futimens(to, (struct timespec[]){ status.st_atim, status.st_mtim });
	return 0;
}

static int fill_from_text(int to, const void *text)
{
	for (struct span rest = *(const struct span *)text; rest.len;) {
		ssize_t len = write(to, rest.at, rest.len);

		if (len < 0)
			return -1;
		rest = span_skip(rest, (size_t)len);
	}
	return 0;
}

int folder_copy_file(int from, const char *path)
{
	return create_whole(path, fill_from_file, &from);
}

int folder_write_file(const char *path, struct span text)
{
	return create_whole(path, fill_from_text, &text);
}

static int copy_if_linked(const FTSENT *entry)
{
	if (entry->fts_info != FTS_F || entry->fts_statp->st_nlink == 1)
		return 0;
	int from = open(entry->fts_path, O_RDONLY | O_CLOEXEC);

	if (from < 0)
		return -1;
	int ret = folder_copy_file(from, entry->fts_path), cause = errno;

	close(from);
	errno = cause;
	return ret;
}

int folder_own_binaries(const char *folder, struct error *err)
{
	char *cache = must_asprintf("%s/" BINARIES_FOLDER, folder);
	int ret = walk(cache, copy_if_linked);

	if (ret < 0)
		error_format(err, "cannot copy the binaries in '%s': %s", cache, strerror(errno));
	free(cache);
	return ret;
}

bool folder_blame_full_disk(const char *folder, struct error *err)
{
	struct statvfs disk;

	if (statvfs(folder, &disk) < 0)
		return false;
	/* A file system without such a limit gives a total of 0. */
	bool lacks_space = disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
	bool lacks_inodes = disk.f_files && !disk.f_favail;

	if (!lacks_space && !lacks_inodes)
		return false;
	error_prepend(err, "the disk of '%s' is full; make room, or name another folder with -o",
		      folder);
	return true;
}
