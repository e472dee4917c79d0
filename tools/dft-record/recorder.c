#include "tools/dft-record/recorder.h"

#include "tools/common/shell.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/process.h"
#include "util/base/alloc.h"

#include <unistd.h>

#define PARANOID_FILE "/proc/sys/kernel/perf_event_paranoid"
#define HIGHEST_USABLE_PARANOIA 2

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

void recorder_command(const struct plan *plan, const char *command, const char *path,
		      struct strbuf *out)
{
	if (plan->recorder) {
		fill_template(plan->recorder, command, path, out);
		return;
	}
	/* perf silently caches nothing in a folder with a relative path. */
	char *folder = absolute(plan->folder),
	     *cache = must_asprintf("%s/" BINARIES_FOLDER, folder);

	strbuf_addstr(out, "exec perf");
	add_option(out, "--buildid-dir", cache);
	strbuf_addstr(out, " record");
	add_option(out, "-o", path);
	add_option(out, "-e", plan->event);
	add_option(out, "-F", plan->frequency);
	add_option(out, "--call-graph", plan->call_graph);
	strbuf_addstr(out, " -- ");
	add_command(out, command);
	free(cache);
	free(folder);
}

void recorder_diff_options(const struct plan *plan, strlist *words)
{
	if (!plan->recorder)
		strlist_addf(words, "--buildid-dir=%s/" BINARIES_FOLDER, plan->folder);
}

static bool perf_is_forbidden(long *level)
{
	FILE *file = fopen(PARANOID_FILE, "re");
	char text[16] = "0";

	if (file) {
		*level = strtol(fgets(text, sizeof(text), file) ? text : "0", NULL, 10);
		fclose(file);
	}
	return file && *level > HIGHEST_USABLE_PARANOIA && geteuid() != 0;
}

int recorder_check_perf(const struct plan *plan, struct error *err)
{
	char *path = must_asprintf("%s/check.data", plan->folder),
	     *log = must_asprintf("%s/check.log", plan->folder);
	struct strbuf command = { 0 };
	long level;
	int ret = 0;

	recorder_command(plan, "true", path, &command);
	if (process_run_shell("command -v perf", log, err) < 0)
		ret = error_set(err,
				"perf is not installed; install it (Debian: linux-perf; Ubuntu: "
				"linux-tools-generic), or name another recorder with --recorder");
	else if (process_run_shell(command.at, log, err) == 0)
		unlink(log);
	else if (perf_is_forbidden(&level))
		ret = error_set(err,
				"kernel.perf_event_paranoid is %ld, which forbids perf record; "
				"run: sudo sysctl kernel.perf_event_paranoid=%d",
				level, HIGHEST_USABLE_PARANOIA);
	else
		ret = error_prefix(err,
				   "perf record fails even on 'true'; check -e, -F and "
				   "--call-graph, and its permission (sysctl "
				   "kernel.perf_event_paranoid, or CAP_PERFMON in a container)");
	unlink(path);
	strbuf_release(&command);
	free(path);
	free(log);
	return ret;
}
