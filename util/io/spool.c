#include "util/io/spool.h"

#include "util/base/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool spool_is_needed(const char *path)
{
	struct stat status;

	return !strcmp(path, "-") || (!stat(path, &status) && S_ISFIFO(status.st_mode));
}

int spool_fill(struct spool *spool, const char *path, struct error *err)
{
	FILE *pipe = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char block[1 << 16];
	size_t len;
	int ret = 0;

	if (!pipe)
		return error_set(err, "%s", strerror(errno));
	spool->file = tmpfile();
	while (spool->file && (len = fread(block, 1, sizeof(block), pipe)) &&
	       fwrite(block, 1, len, spool->file) == len)
		;
	if (!spool->file || ferror(pipe) || ferror(spool->file) || fflush(spool->file))
		ret = error_set(err, "cannot copy it to a temporary file: %s", strerror(errno));
	else
		spool->path = must_asprintf("/proc/self/fd/%d", fileno(spool->file));
	if (pipe != stdin)
		fclose(pipe);
	return ret;
}

void spool_release(struct spool *spool)
{
	if (spool->file)
		fclose(spool->file);
	free(spool->path);
}
