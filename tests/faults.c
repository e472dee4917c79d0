/*
 * Preloaded by tests/cli/test_faults.py, to make the C library fail as the environment says:
 *
 *   FAIL_ALLOCATION=N  the Nth allocation fails, counted from main()'s first setlocale()
 *   FAIL_THREADS=N     only N threads can be started
 *   SHRINK=PATH        the file loses its second half once 1 MiB has been read
 *   KILL_ON_SYNC=N     signal N comes when a file is about to be complete
 *
 * Asking for a socket ends the program with status 98.
 */
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT(function) ((typeof(&function))dlsym(RTLD_NEXT, #function))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static atomic_long allocations_left;

static long setting(const char *name, long otherwise)
{
	const char *value = getenv(name);

	return value ? strtol(value, NULL, 10) : otherwise;
}

char *setlocale(int category, const char *locale)
{
	static bool has_started;
	char *result = NEXT(setlocale)(category, locale);

	if (!has_started)
		allocations_left = setting("FAIL_ALLOCATION", 0);
	has_started = true;
	return result;
}

static bool may_allocate(void)
{
	if (--allocations_left)
		return true;
	errno = ENOMEM;
	return false;
}

void *malloc(size_t size)
{
	return may_allocate() ? __libc_malloc(size) : NULL;
}

void *calloc(size_t count, size_t size)
{
	return may_allocate() ? __libc_calloc(count, size) : NULL;
}

void *realloc(void *old, size_t size)
{
	return may_allocate() ? __libc_realloc(old, size) : NULL;
}

/* So that a test knows how many there are to fail. */
__attribute__((destructor)) static void tell_allocations(void)
{
	if (getenv("COUNT_ALLOCATIONS"))
		dprintf(STDERR_FILENO, "%ld\n", -allocations_left);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
		   void *argument)
{
	static atomic_long nr_started;

	if (nr_started++ >= setting("FAIL_THREADS", 1000))
		return EAGAIN;
	return NEXT(pthread_create)(thread, attributes, start, argument);
}

static ssize_t count_read(ssize_t len)
{
	static atomic_long total;
	const char *path = getenv("SHRINK");
	long before = atomic_fetch_add(&total, len);
	struct stat status;

	if (path && before < 1 << 20 && before + len >= 1 << 20 &&
	    (stat(path, &status) < 0 || truncate(path, status.st_size / 2) < 0))
		abort();
	return len;
}

ssize_t read(int fd, void *out, size_t size)
{
	return count_read(NEXT(read)(fd, out, size));
}

ssize_t pread(int fd, void *out, size_t size, off_t offset)
{
	return count_read(NEXT(pread)(fd, out, size, offset));
}

int fsync(int fd)
{
	raise((int)setting("KILL_ON_SYNC", 0));
	return NEXT(fsync)(fd);
}

int socket(int domain, int type, int protocol)
{
	(void)domain, (void)type, (void)protocol;
	_exit(98);
}
