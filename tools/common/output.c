#include "tools/common/output.h"

#include "tools/common/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where less is not installed, the report should still appear. */
#define DEFAULT_PAGER "command -v less >/dev/null && exec less -FRX; exec cat"

enum {
	NOT_EXECUTABLE = 126, /* as the shell reports it */
	NOT_FOUND = 127,
};

static void do_nothing(int signal_number)
{
	(void)signal_number;
}

/* A handler, because a pager or a recorded command would inherit SIG_IGN. */
void survive_failed_writes(void)
{
	signal(SIGPIPE, do_nothing);
	signal(SIGXFSZ, do_nothing);
}

void output_open(struct output *output, bool may_page)
{
	const char *pager = getenv("PAGER");

	*output = (struct output){ .stream = stdout };
	if (may_page && terminal_is_smart(STDOUT_FILENO) && (!pager || *pager)) {
		/* Without R, PAGER=less would show colours as ESC[31m. */
		setenv("LESS", "FRX", 0);
		FILE *pipe = popen(pager ? pager : DEFAULT_PAGER, "we"); /* NOLINT(cert-env33-c) */

		if (pipe) {
			*output = (struct output){ .stream = pipe, .paged = true };
			/* Ctrl-C is the pager's now; leaving first would orphan it. */
			signal(SIGINT, SIG_IGN);
		}
	}
}

int output_close(struct output *output, struct error *err)
{
	int cause = fflush(output->stream) || ferror(output->stream) ? errno : 0;

	if (output->paged) {
		int status = pclose(output->stream);

		if (WIFEXITED(status) &&
		    (WEXITSTATUS(status) == NOT_EXECUTABLE || WEXITSTATUS(status) == NOT_FOUND))
			return error_set(err, "cannot run the pager; set PAGER, or use --no-pager");
	}
	if (cause && cause != EPIPE)
		return error_set(err, "cannot write the output: %s", strerror(cause));
	return 0;
}
