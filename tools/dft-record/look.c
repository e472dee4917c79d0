#include "tools/dft-record/look.h"

#include "tools/common/message.h"
#include "tools/dft-diff/command.h"
#include "tools/dft-diff/task.h"
#include "tools/dft-diff/view-flags.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/process.h"
#include "util/verdict/verdict.h"

#define STATUS_UNCLEAR STATUS_GATE_TRIPPED

int look_at_run(const struct plan *plan, const char *path, struct error *err)
{
	strlist words = { 0 };

	strlist_split(&words,
		      plan->wants_stacks ? "dft-diff --report --children" : "dft-diff --report",
		      ' ');
	if (!plan->recorder)
		strlist_addf(&words, "--buildid-dir=%s/" BINARIES_FOLDER, plan->folder);
	array_for_each(option, &plan->key_options)
		strlist_add(&words, span_of(*option));
	strlist_add(&words, span_of(path));
	/* An interrupt cuts the check short, but the run is finished. */
	bool usable = process_call(dft_diff_main, &words) == STATUS_DONE || process_interrupt();

	strlist_release(&words);
	if (usable)
		return 0;
	return error_set(err,
			 "the recorder left nothing to compare; does the command run long enough?");
}

static bool is_conclusive(const struct table *table, enum scope scope)
{
	const struct side_pair pair = { 0, 1, scope };

	if (row_is_unclear(table->total, pair))
		return false;
	array_for_each(row, &table->entries)
		if (row_is_unclear(*row, pair))
			return false;
	return true;
}

static int judge_tables(const struct task *task, const table_list *tables)
{
	/* Rows that do not add up have no verdicts, but those behind their total do. */
	array_for_each(table, tables)
		if (!is_conclusive((*table)->total->table, task->view.scope))
			return STATUS_UNCLEAR;
	return STATUS_DONE;
}

/* Returns an exit status, or -1 with err set. */
static int judge(struct task *task, struct error *err)
{
	struct engine engine = { 0 };
	struct answer answer = { 0 };
	table_list tables = { 0 };
	int status = -1;

	if (task_open(task, &engine, err) == 0 &&
	    engine_answer(&engine, &task->question, (struct watcher){ 0 }, &answer, err) == 0 &&
	    answer_tables(&answer, &task->question, false, &tables, err) == 0) {
		if (!task->question.metrics.nr)
			answer_add_run_tables(&answer, &tables);
		status = judge_tables(task, &tables);
	}
	array_release(&tables);
	answer_release(&answer);
	engine_release(&engine);
	return status;
}

/* Takes the command line of dft-diff. */
static int judge_main(int argc, char **argv)
{
	struct registry registry = { 0 };
	struct task task = { 0 };
	struct arguments args;
	struct error err;
	int status = -1;

	if (arguments_parse(&args, argc, argv, &err) == 0 && registry_init(&registry, &err) == 0 &&
	    view_flags_define(&args, &registry, &err) == 0 &&
	    task_prepare(&task, &args, &registry, false, &err) == 0)
		status = judge(&task, &err);
	if (status < 0)
		report_error(&err);
	task_release(&task);
	registry_release(&registry);
	arguments_release(&args);
	return status < 0 ? STATUS_ERROR : status;
}

int look_at_folder(const struct plan *plan, bool *conclusive, struct error *err)
{
	strlist words = plan_report_command(plan);
	int status = process_call(judge_main, &words);

	strlist_release(&words);
	*conclusive = status == STATUS_DONE;
	if (status == STATUS_ERROR || process_interrupt())
		return error_set(err, "--budget cannot judge the runs so far");
	return 0;
}
