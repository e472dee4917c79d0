#include "tools/dft-diff/command.h"

#include "tools/common/flags.h"
#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/version.h"
#include "tools/dft-diff/browse.h"
#include "tools/dft-diff/gate.h"
#include "tools/dft-diff/outputs.h"
#include "tools/dft-diff/progress.h"
#include "tools/dft-diff/question.h"
#include "tools/dft-diff/session.h"
#include "ui/tui/terminal.h"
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

static int load(struct session *session, const struct view_options *options, struct stages *stages,
		struct comparison *comparison, struct error *err)
{
	const struct arguments *args = session->args;
	enum needs needs = options_needs(options) | outputs_needs(args);
	struct progress_line progress = { 0 };
	size_t nr_files = 0;

	session->show_progress = args->quiet ? NULL : progress_show;
	session->progress_context = &progress;
	session->stages = stages;
	array_for_each(input, &session->inputs)
		nr_files += input->files.nr;
	stages_end(stages, "find", 0, nr_files, "file");
	int ret = session_load(session, NULL, needs, comparison, err);

	stages_end(stages, "compare", 0,
		   comparison->tables.nr ? comparison->tables.at[0]->entries.nr : 0, "row");
	session->stages = NULL;
	progress_clear(&progress);
	session->progress_context = NULL;
	return ret;
}

static void fall_back_if_no_terminal(struct arguments *args)
{
	const char *obstacle = args->tui ? tui_obstacle() : NULL;
	struct error text;

	if (!obstacle)
		return;
	error_format(&text, "%s, so --tui falls back to --stdio", obstacle);
	report_warning(text.message);
	args->tui = false;
}

/* It judges the same tables in every output format. */
static int run_gate(struct gate *gate, const struct arguments *args,
		    const struct view_options *options, const struct comparison *comparison,
		    strlist *trips, struct error *err)
{
	table_list tables = { 0 };
	int ret = question_tables(&tables, args, false, comparison, err);

	/* A comparison tree has no verdicts, but the table behind its total does. */
	for (size_t i = 0; i < tables.nr && !ret; i++)
		ret = gate_judge(gate, tables.at[i]->total->table, options, trips, err);
	array_release(&tables);
	return ret < 0 ? -1 : gate_conclude(gate, err);
}

/* Returns an exit status, or -1 with err set. */
static int compare(struct arguments *args, struct registry *registry, struct error *err)
{
	struct session session = { 0 };
	struct view_options options = { 0 };
	struct comparison comparison = { 0 };
	table_list tables = { 0 };
	strlist trips = { 0 };
	struct stages stages = { 0 };
	struct gate gate;
	int ret = -1;

	stages_start(&stages);
	fall_back_if_no_terminal(args);
	if (gate_parse(&gate, &args->fail_on, err) < 0 || session_open(&session, args, err) < 0 ||
	    outputs_check(&session, err) < 0 || question_parse(&options, args, registry, err) < 0 ||
	    load(&session, &options, &stages, &comparison, err) < 0 ||
	    question_resolve(&options, &tables, args, &comparison, err) < 0 ||
	    run_gate(&gate, args, &options, &comparison, &trips, err) < 0)
		goto done;
	options.hidden_fields = session_constant_fields(&session, &comparison.keys);
	if (!args->quiet && !args->tui)
		array_for_each(warning, &comparison.warnings)
			report_warning(*warning);
	if (args->tui)
		ret = browse(&session, tables.at[0], &options, wants_colour(args), err);
	else
		ret = outputs_write(args, &comparison, &options, err);
	stages_end(&stages, "show", 0, 0, NULL);
	if (args->stats)
		stages_report(&stages);
	array_for_each(trip, &trips)
		report_note(*trip);
	if (!ret && trips.nr)
		ret = STATUS_GATE_TRIPPED;
done:
	stages_release(&stages);
	strlist_release(&trips);
	array_release(&tables);
	comparison_release(&comparison);
	options_release(&options);
	session_release(&session);
	return ret;
}

int dft_diff(int argc, char **argv, struct registry *registry)
{
	bool shows_utf8 = use_utf8();
	struct arguments args;
	struct error err;
	int ret = -1;

	survive_failed_writes();
	if (arguments_parse(&args, argc, argv, &err) < 0 ||
	    question_define(&args, registry, &err) < 0)
		goto done;
	args.plain_locale = !shows_utf8;
	if (arguments_ask_for_information(&args))
		ret = print_information(&args, registry, &err);
	else
		ret = compare(&args, registry, &err);
done:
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
