#include "tools/common/atomic-file.h"

#include "tools/common/file-status.h"
#include "util/base/alloc.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_LINKS 40 /* as Linux follows */

/* One file is written at a time. A signal or a failed allocation must not leave it behind. */
static char *volatile unfinished;

static void remove_unfinished(void)
{
	if (unfinished)
		unlink(unfinished);
}

static void remove_and_die(int signal_number)
{
	remove_unfinished();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void guard_against_early_exit(void)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	static bool is_guarded;

	if (is_guarded)
		return;
	is_guarded = true;
	at_quick_exit(remove_unfinished);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (signal(endings[i], remove_and_die) == SIG_IGN)
			signal(endings[i], SIG_IGN);
}

static int finish(struct atomic_file *file, int cause, struct error *err)
{
	if (cause)
		remove_unfinished();
	unfinished = NULL;
	free(file->target);
	free(file->temporary);
	return cause ? error_set(err, "cannot write '%s': %s", file->path, strerror(cause)) : 0;
}

static mode_t usual_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* As with /dev/stdout. Replacing such a file would lose what is in it and what is to come. */
static bool is_standard_stream(const struct stat *file)
{
	struct stat status;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &status) == 0 && is_same_file(&status, file))
			return true;
	return false;
}

/* A link stays a link. Unlike realpath(), this also follows one to a file that is yet to be. */
static char *follow_links(const char *path)
{
	char *end = must_strdup(path), link[PATH_MAX];
	ssize_t len;

	for (int i = 0; i < MOST_LINKS && (len = readlink(end, link, sizeof(link))) > 0; i++) {
		int folder = link[0] == '/' ? 0 : (int)(basename(end) - end);
		char *next = must_asprintf("%.*s%.*s", folder, end, (int)len, link);

		free(end);
		end = next;
	}
	return end;
}

int atomic_file_open(struct atomic_file *file, const char *path, struct error *err)
{
	struct stat status;
	bool exists = stat(path, &status) == 0;

	*file = (struct atomic_file){ .path = path };
	if (!exists && errno != ENOENT)
		return finish(file, errno, err);
	if (exists && (!S_ISREG(status.st_mode) || is_standard_stream(&status))) {
		file->stream = fopen(path, "ae");
		return file->stream ? 0 : finish(file, errno, err);
	}
	guard_against_early_exit();
	file->target = follow_links(path);
	file->temporary = must_asprintf("%s.XXXXXX", file->target);
	int fd = mkstemp(file->temporary);

	if (fd < 0)
		return finish(file, errno, err);
	unfinished = file->temporary;
	fchmod(fd, exists ? status.st_mode & ACCESSPERMS : usual_mode());
	file->stream = must_alloc(fdopen(fd, "w"));
	return 0;
}

int atomic_file_commit(struct atomic_file *file, struct error *err)
{
	bool failed = fflush(file->stream) || ferror(file->stream) ||
		      (file->temporary && fsync(fileno(file->stream)));
	int cause = failed ? errno : 0;

	if (fclose(file->stream) && !cause)
		cause = errno;
	if (!cause && file->temporary && rename(file->temporary, file->target) < 0)
		cause = errno;
	return finish(file, cause == EPIPE ? 0 : cause, err);
}
