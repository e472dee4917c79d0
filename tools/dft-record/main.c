#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"
#include "tools/common/version.h"
#include "tools/dft-diff/command.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/process.h"
#include "tools/dft-record/rounds.h"

static void report_stop(const struct manifest *manifest, const char *folder, const char *command)
{
	size_t nr_old = manifest->runs[0].nr, nr_new = manifest->runs[1].nr;

	if (nr_old && nr_new)
		fprintf(stderr, "Stopped after %zu old and %zu new runs. To compare those:\n  %s\n",
			nr_old, nr_new, command);
	else if (process_interrupt())
		fprintf(stderr, "Stopped; what was recorded is in %s\n", folder);
}

static int record_and_compare(const struct plan *plan)
{
	strlist words = plan_report_command(plan);
	struct manifest manifest = { 0 };
	struct strbuf command = { 0 };
	struct error err;
	int status = STATUS_ERROR;

	shell_join(&command, &words);
	process_catch_signals();
	bool complete = rounds_record(plan, &manifest, &err) == 0;

	pace_clear();
	if (!complete && !process_interrupt())
		report_error(&err);
	if (!complete)
		report_stop(&manifest, plan->folder, command.at);
	process_release_signals();
	if (complete) {
		status = dft_diff_main((int)words.nr, words.at);
		fprintf(stderr, "%s:\n  %s\n",
			status == STATUS_ERROR ? "The runs are kept; this failed"
					       : "To see this report again",
			command.at);
	}
	manifest_release(&manifest);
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
	struct plan plan;
	char *folder = NULL;
	struct error err;

	use_utf8();
	survive_failed_writes();
	int status = plan_parse(&plan, argc, argv, &err);

	if (!status && (plan.help || plan.version))
		status = print_information(&plan, &err);
	else if (!status && (plan.folder = folder = folder_create(plan.folder, &err)))
		status = record_and_compare(&plan);
	else
		status = -1;
	if (status < 0)
		report_error(&err);
	plan_release(&plan);
	free(folder);
	return status < 0 ? STATUS_ERROR : status;
}
