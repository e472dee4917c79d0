/* Runs the children of dft-record, and passes the user's signals on. */
#ifndef TOOLS_DFT_RECORD_PROCESS_H
#define TOOLS_DFT_RECORD_PROCESS_H

#include "util/base/error.h"
#include "util/base/strbuf.h"

#include <sys/resource.h>
#include <sys/types.h>

#define ANY_CPU (-1)

/*
 * Pieces of a child's script. HOLD pauses the script until child_release() is called, and NO_INPUT
 * takes its standard input away.
 */
#define HOLD "echo >&0 && read -r dft_record_released || exit; "
#define NO_INPUT "exec </dev/null; "

/* Adds the piece that changes to a directory, unless that is NULL. */
void script_enter(struct strbuf *script, const char *directory);

/*
 * A shell, and all that it starts. The struct must not move while the shell runs. A zeroed child is
 * not running.
 */
struct child {
	pid_t pid; /* 0 unless it runs */
	int line;  /* a socket to its standard input */
	const char *log;
	struct child *volatile next;

	double released, ended; /* by clock_seconds() */
	int status;
	struct rusage usage; /* includes the descendants that were waited for */
};

/*
 * From now on SIGINT, SIGQUIT, SIGTERM and SIGHUP end the running children, not this process, and
 * SIGTSTP suspends all.
 */
void process_catch_signals(void);

/* The interrupt that was caught, or 0. */
int process_interrupt(void);

/* Gives the signals their usual effect again, and ends this process if it was interrupted. */
void process_release_signals(void);

/*
 * Runs a shell command with no input, and its output in the file `log`. If it fails, the error
 * says how, and quotes the end of the log.
 */
int process_run_shell(const char *command, const char *log, struct error *err);
int process_run_shell_in(const char *directory, const char *command, const char *log,
			 struct error *err);

/* Were the latest children suspended at any time while they ran? */
bool process_was_suspended(void);

/*
 * Calls `function` in a child process, so that the memory it uses is given back at the end. Its
 * standard output is discarded. Returns the function's result as an exit status, and copies the
 * `size` bytes at `data` back from the child.
 */
int process_call(int (*function)(void *data), void *data, size_t size);

/* Starts a script, whose output is added to `log`. After success, it must be waited for. */
int child_start(struct child *child, const char *script, const char *log, int cpu,
		struct error *err);

/* Waits until the child's script reaches HOLD. Returns false if the script ends first. */
bool child_await_hold(const struct child *child);

/* These do nothing if the child is not running. */
void child_release(struct child *child);
void child_signal(const struct child *child, int signal_number);
void child_wait(struct child *child);

/* Waits for the next child to end, and returns it. NULL if no child is running. */
struct child *child_wait_any(void);

/*
 * Fails if the child failed or the user interrupted. The error says how the child ended, and quotes
 * its log.
 */
int child_check(const struct child *child, struct error *err);

#endif
