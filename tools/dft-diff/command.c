#include "tools/dft-diff/command.h"

#include "tools/common/flags.h"
#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/stages.h"
#include "tools/common/version.h"
#include "tools/dft-diff/browse.h"
#include "tools/dft-diff/outputs.h"
#include "tools/dft-diff/series/gate.h"
#include "tools/dft-diff/view-flags.h"
#include "ui/report/warnings.h"
#include "ui/tui/terminal.h"
#include "util/base/clock.h"
#include "util/base/text.h"
#include "util/input/formats.h"

static void list_columns(FILE *out, const struct registry *registry)
{
	struct strbuf usage = { 0 };
	int width = 0;

	array_for_each(type, &registry->types) {
		strbuf_reset(&usage);
		column_type_usage(*type, &usage);
		width = MAX(width, (int)usage.len);
	}
	array_for_each(type, &registry->types) {
		strbuf_reset(&usage);
		column_type_usage(*type, &usage);
		fprintf(out, "%-*s  %s\n", width, usage.at, (*type)->help);
		if (column_type_is_computed(*type))
			fprintf(out, "%*s  = %s\n", width, "", (*type)->expr);
	}
	strbuf_release(&usage);
}

static void print_paragraph(FILE *out, const char *title, struct strbuf *text)
{
	fprintf(out, "\n%s:\n", title);
	for (struct span rest = strbuf_span(text); rest.len;) {
		struct span line = text_wrap(&rest, HELP_WIDTH - 2);

		fprintf(out, "  %.*s\n", SPAN_ARGS(line));
	}
	strbuf_release(text);
}

static void print_help(FILE *out, const struct registry *registry)
{
	struct strbuf names = { 0 };

	arguments_print_help(out);
	array_for_each(type, &registry->types)
		strbuf_add_item(&names, (*type)->name);
	print_paragraph(out, "Column names", &names);
	for (int id = 0; id <= FIELD_ARGS; id++)
		if (reader_all_fields() & FIELD_BIT(id))
			strbuf_add_item(&names, field_name(id));
	print_paragraph(out, "Keys", &names);
	reader_list(&names);
	print_paragraph(out, "Input formats", &names);
}

static int print_information(const struct arguments *args, const struct registry *registry,
			     struct error *err)
{
	struct output output;

	output_open(&output, !args->no_pager && !args->version && !args->usage);
	if (args->help)
		print_help(output.stream, registry);
	else if (args->usage)
		arguments_print_usage(output.stream);
	else if (args->version)
		print_version(output.stream, "dft-diff");
	else
		list_columns(output.stream, registry);
	return output_close(&output, err);
}

static bool can_browse(void)
{
	const char *obstacle = tui_obstacle();
	struct error text;

	if (!obstacle)
		return true;
	error_format(&text, "%s, so --tui falls back to --stdio", obstacle);
	report_warning(text.message);
	return false;
}

static int ask(const struct task *task, struct engine *engine, struct answer *answer,
	       struct error *err)
{
	struct progress_line progress = { 0 };
	struct watcher watcher = { task->args->quiet ? NULL : progress_show, &progress };
	int ret = engine_answer(engine, &task->question, watcher, answer, err);

	progress_clear(&progress);
	return ret < 0 ? -1 : view_flags_check(&task->view, answer->comparison.sides.nr, err);
}

static int show(const struct task *task, struct engine *engine, const struct answer *answer,
		struct table *first, struct error *err)
{
	if (task->browses)
		return browse(task, engine, first, wants_colour(task->args), err);
	if (!task->args->quiet) {
		strlist warnings =
			warnings_grouped(&answer->comparison.warnings, task->args->verbose);

		array_for_each(notice, &answer->comparison.notices)
			report_note(*notice);
		array_for_each(warning, &warnings)
			report_warning(*warning);
		strlist_release(&warnings);
	}
	return outputs_write(task, answer, first, err);
}

/* The command began at `start`, and had found its files at `found`. */
static void report_stages(const struct engine *engine, const struct answer *answer, double start,
			  double found)
{
	const struct effort *effort = &answer->effort;
	size_t nr_files = 0;

	array_for_each(input, &engine->sources.inputs)
		nr_files += input->files.nr;
	report_stage("find", found - start, 0, nr_files, "file");
	report_stage("read", effort->reading_seconds, effort->nr_bytes, effort->nr_records,
		     "record");
	report_stage("compare", effort->seconds - effort->reading_seconds, 0,
		     answer->comparison.tables.at[0]->entries.nr, "row");
	report_stage("show", clock_seconds() - found - effort->seconds, 0, 0, NULL);
}

/* Returns an exit status, or -1 with err set. */
static int compare(struct task *task, struct error *err)
{
	struct engine engine = { 0 };
	struct answer answer = { 0 };
	table_list tables = { 0 };
	strlist trips = { 0 }, passed_over = { 0 };
	double start = clock_seconds(), found;
	int ret = -1;

	if (task_open(task, &engine, err) < 0 ||
	    outputs_check(task->args, &engine.sources, err) < 0)
		goto done;
	found = clock_seconds();
	task->gate.pair_is_extreme = task->question.split && !task->question.pair;
	/* The gate judges the same tables in every output format. */
	if (ask(task, &engine, &answer, err) < 0 ||
	    answer_tables(&answer, &task->question, false, &tables, err) < 0 || !tables.at ||
	    view_flags_resolve(&task->view, task->args, &answer, &tables, err) < 0 ||
	    (task->question.series ? gate_judge_last_point(&task->gate, &tables, &trips, err)
				   : gate_judge(&task->gate, &tables, &task->view, &trips,
						&passed_over, err)) < 0)
		goto done;

	ret = show(task, &engine, &answer, tables.at[0], err);
	if (task->args->stats)
		report_stages(&engine, &answer, start, found);
	array_for_each(warning, &passed_over)
		report_warning(*warning);
	array_for_each(trip, &trips)
		report_note(*trip);
	if (!ret && trips.nr)
		ret = STATUS_GATE_TRIPPED;
done:
	strlist_release(&trips);
	strlist_release(&passed_over);
	array_release(&tables);
	answer_release(&answer);
	engine_release(&engine);
	return ret;
}

static int run(const struct arguments *args, struct registry *registry, bool shows_utf8,
	       struct error *err)
{
	struct task task;

	if (view_flags_define(args, registry, err) < 0)
		return -1;
	if (arguments_ask_for_information(args))
		return print_information(args, registry, err);

	bool browses = args->tui && !args->pairs && can_browse();
	int ret = task_prepare(&task, args, registry, browses, err);

	task.view.style.ascii |= !shows_utf8;
	if (ret == 0)
		ret = compare(&task, err);
	task_release(&task);
	return ret;
}

int dft_diff(int argc, char **argv, struct registry *registry)
{
	bool shows_utf8 = use_utf8();
	struct arguments args;
	struct error err;

	survive_failed_writes();

	int ret = arguments_parse(&args, argc, argv, &err);

	if (ret == 0)
		ret = run(&args, registry, shows_utf8, &err);
	if (ret < 0)
		report_error(&err);
	arguments_release(&args);
	return ret < 0 ? STATUS_ERROR : ret;
}

int dft_diff_main(int argc, char **argv)
{
	struct registry registry;
	struct error err;
	int status = STATUS_ERROR;

	if (registry_init(&registry, &err) < 0)
		report_error(&err);
	else
		status = dft_diff(argc, argv, &registry);
	registry_release(&registry);
	return status;
}
