#include "tools/dft-record/process.h"

#include "tools/common/message.h"
#include "tools/dft-diff/command.h"
#include "util/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	QUOTED_LINES = 6,
	QUOTED_WIDTH = 200,
};

static const int interrupts[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP };
static volatile sig_atomic_t caught, child, child_was_suspended;

/* A signal that is ignored, as under nohup, stays so. */
static void set_handler(int signal_number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART }, old;

	if (!sigaction(signal_number, NULL, &old) && old.sa_handler != SIG_IGN)
		sigaction(signal_number, &action, NULL);
}

static void mask_suspension(int how, sigset_t *old)
{
	sigset_t suspension;

	sigemptyset(&suspension);
	sigaddset(&suspension, SIGTSTP);
	sigprocmask(how, &suspension, old);
}

static void signal_child(int signal_number)
{
	int cause = errno;

	if (child)
		kill(-child, signal_number);
	errno = cause;
}

static void pass_on(int signal_number)
{
	caught = signal_number;
	signal_child(signal_number);
	signal_child(SIGCONT);
}

/* The child needs SIGSTOP: the kernel drops SIGTSTP for a group that no shell could continue. */
static void suspend_with_child(int signal_number)
{
	child_was_suspended |= child != 0;
	signal_child(SIGSTOP);
	set_handler(signal_number, SIG_DFL);
	raise(signal_number);
	mask_suspension(SIG_UNBLOCK, NULL); /* returns once this process is continued */
	set_handler(signal_number, suspend_with_child);
	signal_child(SIGCONT);
}

static void set_handlers(void (*on_interrupt)(int), void (*on_suspension)(int))
{
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		set_handler(interrupts[i], on_interrupt);
	set_handler(SIGTSTP, on_suspension);
}

void process_catch_signals(void)
{
	set_handlers(pass_on, suspend_with_child);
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

static void quote_log(const char *log, struct strbuf *out)
{
	struct strbuf last[QUOTED_LINES] = { 0 };
	struct source source;
	struct error ignored;
	struct span line;
	size_t count = 0;

	if (source_open(&source, log, &ignored) == 0) {
		while (source_line(&source, &line, &ignored) > 0) {
			if (!span_trim(line).len)
				continue;
			strbuf_reset(&last[count % QUOTED_LINES]);
			strbuf_add(&last[count++ % QUOTED_LINES],
				   (struct span){ line.at, MIN(line.len, QUOTED_WIDTH) });
		}
	}
	source_close(&source);
	if (count)
		strbuf_addf(out, "; %s ends:", log);
	for (size_t i = count - MIN(count, QUOTED_LINES); i < count; i++) {
		strbuf_addf(out, "\n  %s", strbuf_str(&last[i % QUOTED_LINES]));
		strbuf_release(&last[i % QUOTED_LINES]);
	}
}

/* In a session of its own: an interrupt reaches all that it starts, and it has no terminal. */
static int spawn_shell(pid_t *pid, const char *command, const char *log, const sigset_t *mask)
{
	char *argv[] = { (char *)"sh", (char *)"-c", (char *)command, NULL };
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
					 0666);
	posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, mask);
	int cause = posix_spawn(pid, "/bin/sh", &files, &attributes, argv, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&files);
	return cause;
}

static void describe_ending(int status, struct strbuf *out)
{
	if (!WIFSIGNALED(status))
		strbuf_addf(out, "it exited with status %d", WEXITSTATUS(status));
	else if (sigabbrev_np(WTERMSIG(status)))
		strbuf_addf(out, "it was ended by SIG%s", sigabbrev_np(WTERMSIG(status)));
	else
		strbuf_addf(out, "it was ended by signal %d", WTERMSIG(status));
}

int process_run_shell(const char *command, const char *log, struct error *err)
{
	struct strbuf text = { 0 };
	int status = 0;
	sigset_t mask;
	pid_t pid;

	/* Ctrl-Z waits until its handler knows the child. */
	mask_suspension(SIG_BLOCK, &mask);
	int cause = spawn_shell(&pid, command, log, &mask);

	child = cause ? 0 : pid;
	child_was_suspended = false;
	sigprocmask(SIG_SETMASK, &mask, NULL);
	if (cause)
		return error_set(err, "cannot start it with its output in '%s': %s", log,
				 strerror(cause));
	if (caught)
		pass_on(caught);
	waitpid(pid, &status, 0);
	child = 0;
	if (!status && !caught)
		return 0;
	describe_ending(status, &text);
	quote_log(log, &text);
	error_format(err, "%s", strbuf_str(&text));
	strbuf_release(&text);
	return -1;
}

bool process_diff_succeeds(const strlist *words)
{
	int status;

	fflush(NULL);
	pid_t pid = fork();

	if (!pid) {
		set_handlers(SIG_DFL, SIG_DFL);
		_exit(freopen("/dev/null", "w", stdout) ? dft_diff_main((int)words->nr, words->at)
							: STATUS_ERROR);
	}
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}
