#include "util/symbol/debug/fetch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

/* As in <elfutils/debuginfod.h>, which building does not need. A length of 0 means hex. */
typedef void *begin_call(void);
typedef void end_call(void *client);
typedef int find_call(void *client, const char *build_id, int len, char **found);
typedef int find_source_call(void *client, const char *build_id, int len, const char *path,
			     char **found);

static char *ask(void *library, const char *call, const char *build_id, const char *source)
{
	begin_call *begin = dlsym(library, "debuginfod_begin");
	end_call *end = dlsym(library, "debuginfod_end");
	void *find = dlsym(library, call), *client = begin && end && find ? begin() : NULL;
	char *found = NULL;

	if (!client)
		return NULL;
	int fd = source ? ((find_source_call *)find)(client, build_id, 0, source, &found)
			: ((find_call *)find)(client, build_id, 0, &found);

	end(client);
	if (fd < 0)
		return NULL;
	close(fd);
	return found;
}

/* Linking to the library would load curl and its thirty libraries at every start. */
static char *fetch(const char *call, const char *build_id, const char *source)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (!servers || !*servers || !*build_id)
		return NULL;
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);

	if (!library)
		return NULL;
	char *found = ask(library, call, build_id, source);

	dlclose(library);
	return found;
}

char *fetch_binary(const char *build_id)
{
	return fetch("debuginfod_find_executable", build_id, NULL);
}

char *fetch_debug_file(const char *build_id)
{
	return fetch("debuginfod_find_debuginfo", build_id, NULL);
}

char *fetch_source(const char *build_id, const char *path)
{
	return fetch("debuginfod_find_source", build_id, path);
}
