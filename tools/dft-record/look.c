#include "tools/dft-record/look.h"

#include "tools/common/message.h"
#include "tools/dft-diff/command.h"
#include "tools/dft-diff/task.h"
#include "tools/dft-diff/view-flags.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/process.h"
#include "util/base/alloc.h"
#include "util/verdict/verdict.h"

struct visit {
	const struct plan *plan;
	look_fn *look;
	max_align_t findings[];
};

static int run_dft_diff(void *data)
{
	const strlist *words = data;

	return dft_diff_main((int)words->nr, words->at);
}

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
	bool usable = process_call(run_dft_diff, &words, sizeof(words)) == STATUS_DONE ||
		      process_interrupt();

	strlist_release(&words);
	if (usable)
		return 0;
	return error_set(err,
			 "the recorder left nothing to compare; does the command run long enough?");
}

static bool allows_why(const struct task *task, const struct sources *sources)
{
	struct question question = task->question;
	struct error ignored;

	question.causes = CAUSES_WANTED;
	return sources->inputs.nr && !task->args->annotate && !task->args->slowest &&
	       engine_check_format(&task->sources, &question, sources->inputs.at[0].reader->name,
				   &ignored) == 0;
}

static int visit_tables(struct visit *visit, struct task *task, struct error *err)
{
	struct engine engine = { 0 };
	struct answer answer = { 0 };
	table_list tables = { 0 };
	int ret = -1;

	task->question.causes = CAUSES_UNASKED;
	if (task_open(task, &engine, err) == 0 &&
	    engine_answer(&engine, &task->question, (struct watcher){ 0 }, &answer, err) == 0 &&
	    answer_tables(&answer, &task->question, false, &tables, err) == 0) {
		if (!task->question.metrics.nr)
			answer_add_run_tables(&answer, &tables);
		/* Rows that do not add up have no verdicts, but those behind their total do. */
		array_for_each(table, &tables)
			*table = (*table)->total->table;
		visit->look(&(struct sight){ &tables, task->view.scope,
					     allows_why(task, &engine.sources) },
			    visit->findings);
		ret = 0;
	}
	array_release(&tables);
	answer_release(&answer);
	engine_release(&engine);
	return ret;
}

static int visit_folder(void *data)
{
	struct visit *visit = data;
	strlist words = plan_report_command(visit->plan);
	struct registry registry = { 0 };
	struct task task = { 0 };
	struct arguments args;
	struct error err;
	int ret = -1;

	if (arguments_parse(&args, (int)words.nr, words.at, &err) == 0 &&
	    registry_init(&registry, &err) == 0 && view_flags_define(&args, &registry, &err) == 0 &&
	    task_prepare(&task, &args, &registry, false, &err) == 0)
		ret = visit_tables(visit, &task, &err);
	if (ret < 0)
		report_error(&err);
	task_release(&task);
	registry_release(&registry);
	arguments_release(&args);
	strlist_release(&words);
	return ret < 0 ? STATUS_ERROR : STATUS_DONE;
}

int look_with(const struct plan *plan, look_fn *look, void *findings, size_t size,
	      struct error *err)
{
	struct visit *visit = must_alloc(malloc(sizeof(*visit) + size));

	*visit = (struct visit){ plan, look };
	memcpy(visit->findings, findings, size);
	int status = process_call(visit_folder, visit, sizeof(*visit) + size);

	memcpy(findings, visit->findings, size);
	free(visit);
	if (status != STATUS_DONE || process_interrupt())
		return error_set(err, "%s cannot judge the runs so far",
				 plan->bisect ? "--bisect" : "--budget");
	return 0;
}

static void find_unclear(const struct sight *sight, void *findings)
{
	const struct side_pair pair = { 0, 1, sight->scope };
	bool *conclusive = findings;

	array_for_each(table, sight->tables) {
		*conclusive &= !row_is_unclear((*table)->total, pair);
		array_for_each(row, &(*table)->entries)
			*conclusive &= !row_is_unclear(*row, pair);
	}
}

int look_at_folder(const struct plan *plan, bool *conclusive, struct error *err)
{
	*conclusive = true;
	return look_with(plan, find_unclear, conclusive, sizeof(*conclusive), err);
}
