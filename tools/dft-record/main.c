#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"
#include "tools/common/version.h"
#include "tools/dft-diff/command.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/git/record.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/process.h"
#include "tools/dft-record/rounds.h"

static void print_report_command(const struct plan *plan)
{
	strlist words = plan_report_command(plan);
	struct strbuf command = { 0 };

	shell_join(&command, &words);
	fprintf(stderr, "  %s\n", command.at);
	strbuf_release(&command);
	strlist_release(&words);
}

static void report_stop(const struct plan *plan, const struct manifest *manifest)
{
	size_t nr_old = manifest->runs[0].nr, nr_new = manifest->runs[1].nr;

	if (nr_old && nr_new) {
		fprintf(stderr, "Stopped after %zu old and %zu new runs. To compare those:\n",
			nr_old, nr_new);
		print_report_command(plan);
	} else if (process_interrupt() && plan->folder) {
		fprintf(stderr, "Stopped; what was recorded is in %s\n", plan->folder);
	}
}

static int record(struct plan *plan, struct manifest *manifest, struct error *err)
{
	if (plan->range)
		return git_record(plan, manifest, err);
	plan->folder = folder_create(plan->output, err);
	return plan->folder ? rounds_record(plan, manifest, err) : -1;
}

static int compare(const struct plan *plan)
{
	strlist words = plan_report_command(plan);
	int status = dft_diff_main((int)words.nr, words.at);

	fprintf(stderr, "%s:\n",
		status == STATUS_ERROR ? "The runs are kept; this failed"
				       : "To see this report again");
	print_report_command(plan);
	strlist_release(&words);
	return status;
}

static int record_and_compare(struct plan *plan)
{
	struct manifest manifest = { 0 };
	struct error err;

	process_catch_signals();
	bool complete = record(plan, &manifest, &err) == 0;

	pace_clear();
	if (!complete && !process_interrupt())
		report_error(&err);
	if (!complete)
		report_stop(plan, &manifest);
	manifest_release(&manifest);
	process_release_signals();
	return complete ? compare(plan) : STATUS_ERROR;
}

static int print_information(const struct plan *plan, struct error *err)
{
	struct output output;

	output_open(&output, false);
	if (plan->help)
		plan_print_help(output.stream);
	else if (plan->usage)
		plan_print_usage(output.stream);
	else
		print_version(output.stream, "dft-record");
	return output_close(&output, err);
}

int main(int argc, char **argv)
{
	struct plan plan;
	struct error err;

	use_utf8();
	survive_failed_writes();
	int status = plan_parse(&plan, argc, argv, &err);

	if (!status && (plan.usage || plan.help || plan.version))
		status = print_information(&plan, &err);
	else if (!status)
		status = record_and_compare(&plan);
	if (status < 0)
		report_error(&err);
	plan_release(&plan);
	return status < 0 ? STATUS_ERROR : status;
}
