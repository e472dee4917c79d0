#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"
#include "tools/common/terminal.h"
#include "tools/common/version.h"
#include "tools/dft-diff/command.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/plan.h"
#include "tools/dft-record/process.h"
#include "tools/dft-record/recorder.h"
#include "util/base/alloc.h"
#include "util/base/clock.h"

#include <errno.h>
#include <math.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct recording {
	struct plan plan;
	size_t nr_done[NR_SIDES];
	double seconds[NR_SIDES]; /* of each command's latest run; 0 before the first */
};

static void clear_progress(void)
{
	if (terminal_is_smart(STDERR_FILENO))
		fputs(CLEAR_LINE, stderr);
}

/* One line that rewrites itself on a terminal, and a line a run in a log. */
static void show_progress(const struct recording *recording, int side, bool warming_up)
{
	size_t nr_runs = recording->plan.nr_runs;
	double left = 0;

	clear_progress();
	if (warming_up)
		fprintf(stderr, "Warming up: %s", side_name(side));
	else
		fprintf(stderr, "Run %zu of %zu: %s",
			recording->nr_done[0] + recording->nr_done[1] + 1, NR_SIDES * nr_runs,
			side_name(side));
	for (int i = 0; i < NR_SIDES; i++)
		left += (double)(nr_runs - recording->nr_done[i]) *
			(recording->seconds[i] > 0 ? recording->seconds[i]
						   : recording->seconds[!i]);
	if (left > 0 && !warming_up)
		fprintf(stderr, ", about %.0f %s left", ceil(left < 120 ? left : left / 60),
			left < 120 ? "s" : "min");
	if (!terminal_is_smart(STDERR_FILENO))
		putc('\n', stderr);
}

static int run_timed(struct recording *recording, int side, const char *command, const char *log,
		     struct error *err)
{
	double start = clock_seconds();
	int ret = process_run_shell(command, log, err);

	recording->seconds[side] = clock_seconds() - start;
	return ret;
}

static int warm_up(struct recording *recording, int side, struct error *err)
{
	const struct plan *plan = &recording->plan;
	char *log = must_asprintf("%s/%s/warmup.log", plan->folder, side_name(side));

	show_progress(recording, side, true);
	int ret = run_timed(recording, side, plan->commands.at[side], log, err);

	free(log);
	return ret < 0 ? error_prefix(err, "the %s command must succeed", side_name(side)) : 0;
}

/* Reads a side's first run, so that broken stacks or a wrong format show before the long wait. */
static int check_run(const struct plan *plan, const char *path, struct error *err)
{
	strlist words = { 0 };

	strlist_split(&words,
		      plan->wants_stacks ? "dft-diff --report --children" : "dft-diff --report",
		      ' ');
	recorder_diff_options(plan, &words);
	array_for_each(option, &plan->key_options)
		strlist_add(&words, span_of(*option));
	strlist_add(&words, span_of(path));
	clear_progress();
	/* An interrupt cuts the check short, but the run is finished. */
	bool usable = process_diff_succeeds(&words) || process_interrupt();

	strlist_release(&words);
	if (usable)
		return 0;
	return error_set(err,
			 "the recorder left nothing to compare; does the command run long enough?");
}

/* A pause spoils a run: a trace counts it, and perf takes it for the end of the command. */
static bool must_record_again(void)
{
	if (!process_was_suspended() || process_interrupt())
		return false;
	clear_progress();
	report_note("the run was suspended, so it is recorded again");
	return true;
}

/* Leaves nothing at `path` if it fails. */
static int record_at(struct recording *recording, int side, const char *path, const char *log,
		     struct error *err)
{
	const struct plan *plan = &recording->plan;
	struct strbuf command = { 0 };
	bool again = true;
	int ret = 0;

	recorder_command(plan, plan->commands.at[side], path, &command);
	while (again) {
		show_progress(recording, side, false);
		if (plan->recorder && mkdir(path, 0777) < 0) {
			ret = error_set(err, "cannot create '%s': %s", path, strerror(errno));
			break;
		}
		ret = run_timed(recording, side, command.at, log, err);
		again = must_record_again();
		if (ret < 0 || again)
			folder_remove(path);
	}
	strbuf_release(&command);
	return ret < 0 ? error_prefix(err, "recording the %s command failed", side_name(side)) : 0;
}

/* Only a finished run enters its side's folder, so no ending leaves half of one there. */
static int record_run(struct recording *recording, int side, struct error *err)
{
	const struct plan *plan = &recording->plan;
	size_t *nr_done = &recording->nr_done[side];
	char *unfinished = must_asprintf("%s/unfinished-%s", plan->folder, side_name(side));
	char *path = plan_run_path(plan, side, *nr_done + 1);
	char *log = must_asprintf("%s.log", path);
	int ret = -1;

	if (record_at(recording, side, unfinished, log, err) < 0 ||
	    folder_own_binaries(plan->folder, err) < 0 ||
	    (!*nr_done && check_run(plan, unfinished, err) < 0))
		goto done;
	ret = rename(unfinished, path);
	if (ret < 0)
		error_format(err, "cannot move '%s' to '%s': %s", unfinished, path,
			     strerror(errno));
	else
		++*nr_done;
done:
	free(unfinished);
	free(path);
	free(log);
	return ret;
}

/* Each round has both commands in a random order, so a slow spell of the machine hits both. */
static int record_all(struct recording *recording, struct error *err)
{
	const struct plan *plan = &recording->plan;
	unsigned char coin = 0;

	if (!plan->recorder && recorder_check_perf(plan, err) < 0)
		return -1;
	for (size_t i = 0; i < NR_SIDES * plan->nr_warmups; i++)
		if (warm_up(recording, (int)(i % NR_SIDES), err) < 0)
			return -1;
	for (size_t round = 0; round < plan->nr_runs; round++) {
		if (getentropy(&coin, sizeof(coin)) < 0)
			return error_set(err, "cannot shuffle the runs: %s", strerror(errno));
		if (record_run(recording, coin & 1, err) < 0 ||
		    record_run(recording, !(coin & 1), err) < 0)
			return -1;
	}
	return 0;
}

/* The dft-diff command for the finished runs: its words, and its text with patterns for paths. */
static void comparing_command(const struct recording *recording, strlist *words,
			      struct strbuf *text)
{
	const struct plan *plan = &recording->plan;

	strlist_add(words, span_of("dft-diff"));
	recorder_diff_options(plan, words);
	array_for_each(option, &plan->diff_options)
		strlist_add(words, span_of(*option));
	shell_join(text, words);
	for (int side = 0; side < NR_SIDES; side++) {
		if (side)
			strlist_add(words, span_of("--vs"));
		for (size_t run = 1; run <= recording->nr_done[side]; run++)
			array_push(words, plan_run_path(plan, side, run));
		strbuf_addstr(text, side ? " --vs " : " ");
		shell_quote(text, plan->folder);
		strbuf_addf(text, "/%s/%s", side_name(side), plan->recorder ? "*[0-9]" : "*.data");
	}
}

static int record_and_compare(struct recording *recording)
{
	struct strbuf command = { 0 };
	strlist words = { 0 };
	struct error err;
	int status = STATUS_ERROR;

	process_catch_signals();
	bool complete = record_all(recording, &err) == 0;

	clear_progress();
	comparing_command(recording, &words, &command);
	if (!complete && !process_interrupt())
		report_error(&err);
	if (!complete && recording->nr_done[0] && recording->nr_done[1])
		fprintf(stderr, "Stopped after %zu old and %zu new runs. To compare those:\n  %s\n",
			recording->nr_done[0], recording->nr_done[1], command.at);
	else if (process_interrupt())
		fprintf(stderr, "Stopped; what was recorded is in %s\n", recording->plan.folder);
	process_release_signals();
	if (complete) {
		status = dft_diff_main((int)words.nr, words.at);
		fprintf(stderr, "%s:\n  %s\n",
			status == STATUS_ERROR ? "The runs are kept; this failed"
					       : "To see this report again",
			command.at);
	}
	strlist_release(&words);
	strbuf_release(&command);
	return status;
}

static int print_information(const struct plan *plan, struct error *err)
{
	struct output output;

	output_open(&output, false);
	if (plan->help)
		plan_print_help(output.stream);
	else
		print_version(output.stream, "dft-record");
	return output_close(&output, err);
}

int main(int argc, char **argv)
{
	struct recording recording = { 0 };
	struct plan *plan = &recording.plan;
	char *folder = NULL;
	struct error err;

	use_utf8();
	survive_failed_writes();
	int status = plan_parse(plan, argc, argv, &err);

	if (!status && (plan->help || plan->version))
		status = print_information(plan, &err);
	else if (!status && (plan->folder = folder = folder_create(plan->folder, &err)))
		status = record_and_compare(&recording);
	else
		status = -1;
	if (status < 0)
		report_error(&err);
	plan_release(plan);
	free(folder);
	return status < 0 ? STATUS_ERROR : status;
}
