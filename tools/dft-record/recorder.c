#include "tools/dft-record/recorder.h"

#include "tools/common/shell.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/process.h"
#include "util/base/alloc.h"

#include <unistd.h>

/* A plain program goes without a shell of its own, which would be recorded with it. */
static void add_command(struct strbuf *out, const char *command)
{
	if (!strpbrk(command, ";&|<>()`\n") && !memchr(command, '=', strcspn(command, " \t"))) {
		strbuf_addstr(out, command);
		return;
	}
	strbuf_addstr(out, "sh -c ");
	shell_quote_raw(out, command);
}

static void add_option(struct strbuf *out, const char *name, const char *value)
{
	if (!value)
		return;
	strbuf_addf(out, " %s ", name);
	shell_quote_raw(out, value);
}

static char *absolute(const char *path)
{
	if (path[0] == '/')
		return must_strdup(path);
	char *here = must_alloc(get_current_dir_name());
	char *whole = must_asprintf("%s/%s", here, path);

	free(here);
	return whole;
}

static void fill_template(const char *template, const char *command, const char *path,
			  struct strbuf *out)
{
	/*
	 * Recorders add to the name, or write several files, so each run has a folder. Its path is
	 * absolute, because the command may change its directory.
	 */
	char *folder = absolute(path);
	char *file = must_asprintf("%s/run", folder);

	for (struct span rest = span_of(template); rest.len;) {
		size_t len = 1;

		if (span_starts_with(rest, OUTPUT_MARK)) {
			len = strlen(OUTPUT_MARK);
			shell_quote_raw(out, rest.at[len] == '/' ? folder : file);
		} else if (span_starts_with(rest, COMMAND_MARK)) {
			len = strlen(COMMAND_MARK);
			add_command(out, command);
		} else {
			strbuf_addch(out, rest.at[0]);
		}
		rest = span_skip(rest, len);
	}
	if (!strstr(template, COMMAND_MARK)) {
		strbuf_addch(out, ' ');
		add_command(out, command);
	}
	free(file);
	free(folder);
}

void recorder_command_script(const struct plan *plan, const char *command, const char *path,
			     struct strbuf *out)
{
	strbuf_addstr(out, HOLD NO_INPUT);
	if (plan->recorder) {
		fill_template(plan->recorder, command, path, out);
		return;
	}
	strbuf_addstr(out, "exec ");
	add_command(out, command);
}

static void add_perf_options(const struct plan *plan, const struct perf *perf, struct strbuf *out)
{
	/* The thread that listens for BPF programs keeps perf from ending for up to a second. */
	if (perf->knows_no_bpf_event)
		strbuf_addstr(out, " --no-bpf-event");
	/* Where there is no counter of cycles, perf falls back to a clock, as it does without -e.
	 */
	add_option(out, "-e", plan->off_cpu && !plan->event ? "cycles" : plan->event);
	if (plan->off_cpu)
		strbuf_addstr(out, " -e context-switches/period=1/ --switch-events");
	add_option(out, "-F", plan->frequency);
	add_option(out, "--call-graph", plan->call_graph);
}

void recorder_perf_script(const struct plan *plan, const struct perf *perf, pid_t pid,
			  const char *path, struct strbuf *out)
{
	/* perf silently caches nothing in a folder with a relative path. */
	char *folder = absolute(plan->folder),
	     *cache = must_asprintf("%s/" BINARIES_FOLDER, folder);

	strbuf_addstr(out, "exec perf");
	add_option(out, "--buildid-dir", cache);
	strbuf_addstr(out, " record");
	add_option(out, "-o", path);
	add_perf_options(plan, perf, out);
	/*
	 * perf starts a command of its own once it is recording, and ends with it. If it sees the
	 * target end first it sends that command SIGTERM, and would then die of the same signal.
	 */
	strbuf_addf(out, " -p %d -- /bin/sh -c 'trap \"\" TERM; " HOLD "'", (int)pid);
	free(cache);
	free(folder);
}
