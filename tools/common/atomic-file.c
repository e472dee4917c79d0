#include "tools/common/atomic-file.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int finish(struct atomic_file *file, int cause, struct error *err)
{
	if (cause && file->temporary)
		unlink(file->temporary);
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
		if (fstat(fd, &status) == 0 && status.st_dev == file->st_dev &&
		    status.st_ino == file->st_ino)
			return true;
	return false;
}

int atomic_file_open(struct atomic_file *file, const char *path, struct error *err)
{
	struct stat status;
	bool exists = stat(path, &status) == 0;

	*file = (struct atomic_file){ .path = path };
	signal(SIGXFSZ, SIG_IGN);
	if (exists && (!S_ISREG(status.st_mode) || is_standard_stream(&status))) {
		file->stream = fopen(path, "ae");
		return file->stream ? 0 : finish(file, errno, err);
	}
	/* A link to a file stays a link. */
	file->target = exists ? realpath(path, NULL) : must_strdup(path);
	if (!file->target)
		return finish(file, errno, err);
	file->temporary = must_asprintf("%s.XXXXXX", file->target);
	int fd = mkstemp(file->temporary);

	if (fd < 0)
		return finish(file, errno, err);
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
	return finish(file, cause, err);
}
