#include "tools/dft-record/process.h"

#include "tools/common/message.h"
#include "tools/common/shell.h"
#include "tools/dft-record/ending.h"
#include "util/base/alloc.h"
#include "util/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CANNOT_RUN 127 /* the status that a shell would give */
#define GRACE_SECONDS 2
#define GRACE_POLL_MICROSECONDS 10000

static const int interrupts[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP };
static volatile sig_atomic_t caught, child_was_suspended;

/* The children that have not ended. The list changes only while signals are blocked. */
static struct child *volatile running;

/* A signal that is ignored, as under nohup, stays so. */
static void set_handler(int signal_number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART }, old;

	if (!sigaction(signal_number, NULL, &old) && old.sa_handler != SIG_IGN)
		sigaction(signal_number, &action, NULL);
}

static void unblock_signal(int signal_number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, signal_number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
}

static void block_signals(sigset_t *old)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, old);
}

void child_signal(const struct child *child, int signal_number)
{
	/* One that was only just forked has no group yet. */
	if (child->pid && kill(-child->pid, signal_number) < 0)
		kill(child->pid, signal_number);
}

static void signal_children(int signal_number)
{
	int cause = errno;

	for (const struct child *child = running; child; child = child->next)
		child_signal(child, signal_number);
	errno = cause;
}

static void pass_on(int signal_number)
{
	caught = signal_number;
	signal_children(signal_number);
	signal_children(SIGCONT);
}

/* A child needs SIGSTOP: the kernel drops SIGTSTP for a group that no shell could continue. */
static void suspend_with_children(int signal_number)
{
	child_was_suspended |= running != NULL;
	signal_children(SIGSTOP);
	set_handler(signal_number, SIG_DFL);
	raise(signal_number);
	unblock_signal(signal_number); /* returns once this process is continued */
	set_handler(signal_number, suspend_with_children);
	signal_children(SIGCONT);
}

static void set_handlers(void (*on_interrupt)(int), void (*on_suspension)(int))
{
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		set_handler(interrupts[i], on_interrupt);
	set_handler(SIGTSTP, on_suspension);
}

void process_catch_signals(void)
{
	set_handlers(pass_on, suspend_with_children);
	/* If it came ignored, the kernel would discard the status of a child that fails. */
	signal(SIGCHLD, SIG_DFL);
}

int process_interrupt(void)
{
	return caught;
}

bool process_was_suspended(void)
{
	return child_was_suspended;
}

void process_release_signals(void)
{
	set_handlers(SIG_DFL, SIG_DFL);
	if (caught)
		raise(caught);
}

static bool pin_to(int cpu)
{
	cpu_set_t *set = CPU_ALLOC(cpu + 1);
	size_t size = CPU_ALLOC_SIZE(cpu + 1);

	if (!set)
		return false;
	CPU_ZERO_S(size, set);
	CPU_SET_S(cpu, size, set);
	bool pinned = sched_setaffinity(0, size, set) == 0;

	CPU_FREE(set);
	return pinned;
}

/* In a session of its own: an interrupt reaches all that it starts, and it has no terminal. */
static void become_shell(const char *script, int input, int output, int cpu, const sigset_t *mask)
{
	setsid();
	set_handlers(SIG_DFL, SIG_DFL);
	sigprocmask(SIG_SETMASK, mask, NULL);
	/* Either may have the number of a standard stream that came closed. */
	input = fcntl(input, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	output = fcntl(output, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (input < 0 || output < 0 || dup2(input, STDIN_FILENO) < 0 ||
	    dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0)
		_exit(CANNOT_RUN);
	if (cpu == ANY_CPU || pin_to(cpu))
		execl("/bin/sh", "sh", "-c", script, (char *)NULL);
	perror(cpu == ANY_CPU ? "cannot run /bin/sh" : "cannot run /bin/sh on one CPU");
	_exit(CANNOT_RUN);
}

/* Not posix_spawn(), whose child would inherit the peak memory of this process. */
static pid_t fork_shell(struct child *child, const char *script, int input, int output, int cpu)
{
	sigset_t mask;

	/* Signals wait until their handlers know the child. */
	block_signals(&mask);
	pid_t pid = fork();

	if (!pid)
		become_shell(script, input, output, cpu, &mask);
	if (pid > 0) {
		if (!running)
			child_was_suspended = false;
		child->pid = pid;
		child->next = running;
		running = child;
	}
	sigprocmask(SIG_SETMASK, &mask, NULL);
	return pid;
}

int child_start(struct child *child, const char *script, const char *log, int cpu,
		struct error *err)
{
	int output = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	int line[2] = { -1, -1 };

	*child = (struct child){ .log = log };
	if (output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) < 0 ||
	    fork_shell(child, script, line[1], output, cpu) < 0) {
		error_format(err, "cannot start it with its output in '%s': %s", log,
			     strerror(errno));
		close(line[0]);
	}
	child->line = line[0];
	close(line[1]);
	close(output);
	if (caught)
		pass_on(caught);
	return child->pid ? 0 : -1;
}

bool child_await_hold(const struct child *child)
{
	char byte;

	return recv(child->line, &byte, 1, 0) == 1;
}

void child_release(struct child *child)
{
	if (!child->pid)
		return;
	child->released = clock_seconds();
	send(child->line, "\n", 1, MSG_NOSIGNAL);
}

static void forget(struct child *child)
{
	struct child *volatile *link = &running;
	sigset_t mask;

	block_signals(&mask);
	while (*link != child)
		link = &(*link)->next;
	*link = child->next;
	child->pid = 0;
	sigprocmask(SIG_SETMASK, &mask, NULL);
	close(child->line);
}

/* What a shell started may outlast it, and its background jobs even ignore SIGINT. */
static void end_group(pid_t group)
{
	double deadline = clock_seconds() + GRACE_SECONDS;

	while (kill(-group, 0) == 0) {
		if (clock_seconds() > deadline) {
			kill(-group, SIGKILL);
			return;
		}
		usleep(GRACE_POLL_MICROSECONDS);
	}
}

struct child *child_wait_any(void)
{
	while (running) {
		struct rusage usage = { 0 };
		int status = W_EXITCODE(CANNOT_RUN, 0);
		pid_t pid = wait4(-1, &status, 0, &usage);
		struct child *child = running;

		/* A shell that became this program may have left it children of its own. */
		while (child && pid > 0 && child->pid != pid)
			child = child->next;
		if (!child)
			continue;
		child->ended = clock_seconds();
		child->status = status;
		child->usage = usage;
		if (caught)
			end_group(child->pid);
		forget(child);
		return child;
	}
	return NULL;
}

void child_wait(struct child *child)
{
	while (child->pid)
		child_wait_any();
}

int child_check(const struct child *child, struct error *err)
{
	return child->status || caught ? ending_explain(child->status, child->log, err) : 0;
}

void script_enter(struct strbuf *script, const char *directory)
{
	if (!directory)
		return;
	strbuf_addstr(script, "cd ");
	shell_quote_raw(script, directory);
	strbuf_addstr(script, " || exit; ");
}

int process_run_shell_in(const char *directory, const char *command, const char *log,
			 struct error *err)
{
	struct strbuf script = { 0 };
	struct child child;

	script_enter(&script, directory);
	strbuf_addf(&script, NO_INPUT "%s", command);
	unlink(log);
	int ret = child_start(&child, script.at, log, ANY_CPU, err);

	strbuf_release(&script);
	child_wait(&child);
	return ret < 0 ? -1 : child_check(&child, err);
}

int process_run_shell(const char *command, const char *log, struct error *err)
{
	return process_run_shell_in(NULL, command, log, err);
}

int process_call(int (*function)(void *data), void *data, size_t size)
{
	void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;

	if (shared == MAP_FAILED)
		return STATUS_ERROR;
	memcpy(shared, data, size);
	fflush(NULL);
	pid_t pid = fork();

	if (!pid) {
		set_handlers(SIG_DFL, SIG_DFL);
		_exit(freopen("/dev/null", "w", stdout) ? function(shared) : STATUS_ERROR);
	}
	bool exited = pid > 0 && waitpid(pid, &status, 0) == pid && WIFEXITED(status);

	memcpy(data, shared, size);
	munmap(shared, size);
	return exited ? WEXITSTATUS(status) : STATUS_ERROR;
}
