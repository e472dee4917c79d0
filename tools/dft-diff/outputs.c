#include "tools/dft-diff/outputs.h"

#include "tools/common/atomic-file.h"
#include "tools/common/file-status.h"
#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/dft-diff/output-format.h"
#include "ui/report/answer/sentence.h"
#include "ui/stdio/pairs.h"
#include "ui/stdio/report.h"

#include <sys/stat.h>
#include <unistd.h>

static bool leads_to(const char *path, const struct stat *other)
{
	struct stat status;

	return path && stat_input(path, &status) == 0 && is_same_file(&status, other);
}

static bool is_read_by_a_flag(const struct arguments *args, const struct stat *file)
{
	const strlist *lists[] = { &args->aliases, &args->dsos, &args->comms, &args->symbol_names };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		array_for_each(value, lists[i])
			if (span_starts_with(span_of(*value), FILE_PREFIX) &&
			    leads_to(*value + strlen(FILE_PREFIX), file))
				return true;
	return leads_to(args->comparator.config, file) || leads_to(args->symbols.kallsyms, file);
}

static bool is_input(const struct arguments *args, const struct sources *sources, const char *path)
{
	struct stat status;

	if (!strcmp(path, STANDARD_OUTPUT) || stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return false;
	array_for_each(input, &sources->inputs)
		array_for_each(file, &input->files)
			if (leads_to(file->path, &status))
				return true;
	if (sources->options.folder && record_folder_owns(sources->options.folder, path))
		return true;
	return is_read_by_a_flag(args, &status);
}

int outputs_check(const struct arguments *args, const struct sources *sources, struct error *err)
{
	array_for_each(path, &args->outputs)
		if (is_input(args, sources, *path))
			return error_set(err, "--output: '%s' is one of the inputs", *path);
	return 0;
}

bool wants_colour(const struct arguments *args)
{
	const char *no_colour = getenv("NO_COLOR");

	if (args->colour != COLOUR_AUTO)
		return args->colour == COLOUR_ALWAYS;
	return terminal_is_smart(STDOUT_FILENO) && !(no_colour && *no_colour);
}

static bool is_pipe(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISFIFO(status.st_mode);
}

static struct stdio_options stdio_options_for(const struct arguments *args, bool to_file)
{
	struct stdio_options stdio = {
		.width = args->width || to_file ? (int)args->width : terminal_width(STDOUT_FILENO),
		.colour = to_file ? args->colour == COLOUR_ALWAYS : wants_colour(args),
		/* Under -q a row is one line with every key, since a program may read it. */
		.fitting = args->quiet ? FIT_SHORTEN | FIT_DROP : FIT_FOR_PEOPLE,
		.quiet = args->quiet,
		.separator = args->separator,
	};

	/* A pipe from a terminal probably ends in a pager there. Named columns suggest a program.
	 */
	if (!to_file && !stdio.width && is_pipe(STDOUT_FILENO) && !args->quiet) {
		stdio.width = terminal_width(STDERR_FILENO);
		if (args->columns.nr)
			stdio.fitting = FIT_DROP;
	}
	return stdio;
}

static int write_to(const char *path, const struct arguments *args, const struct report *report,
		    struct error *err)
{
	enum output_format format = format_of(args, path);
	bool to_file = strcmp(path, STANDARD_OUTPUT) != 0;
	struct stdio_options stdio = stdio_options_for(args, to_file);
	struct atomic_file file = { 0 };
	struct output output = { 0 };

	if (!to_file && format == FORMAT_ARROW && isatty(STDOUT_FILENO))
		return error_set(err, "--format arrow is binary; send it to a file");
	if (!to_file)
		output_open(&output, !args->no_pager);
	else if (atomic_file_open(&file, path, err) < 0)
		return -1;
	FILE *out = to_file ? file.stream : output.stream;

	if (output_formats[format].write)
		output_formats[format].write(out, report);
	else if (args->pairs)
		stdio_pairs(out, &report->answer->comparison, &stdio);
	else if (args->why)
		stdio_causes(out, &report->answer->comparison.causes, report->options, &stdio);
	else
		stdio_report(out, report->tables, report->nr_tables, report->options, &stdio);
	return to_file ? atomic_file_commit(&file, err) : output_close(&output, err);
}

/* A flame graph holds every stack of two sides, whatever the tables show. */
static void warn_of_flame_limits(const struct arguments *args, enum output_format format,
				 const struct report *report)
{
	const struct view_options *options = report->options;

	if (args->quiet || !(output_formats[format].needs & NEEDS_STACKS))
		return;
	if (format != FORMAT_HTML && report->answer->comparison.sides.nr > 2 &&
	    !options->pair.chosen)
		report_warning("svg and folded output compare the first two sides; --sides chooses "
			       "others");
	if (report_stacks(report) && (options->pattern || options->only || args->zooms.nr))
		report_warning(
			"--grep, --only and --zoom leave the stacks whole; --query filters them");
}

static int write_one(const char *path, const struct task *task, const struct answer *answer,
		     struct error *err)
{
	const struct arguments *args = task->args;
	struct view_options options = task->view;
	enum output_format format = format_of(args, path);
	table_list tables = { 0 };
	int ret = answer_tables(answer, &task->question, format == FORMAT_JSON, &tables, err);

	/* A program that reads the rows of -q or -t gets only the tables that it knows of. */
	if (ret == 0 && !args->metrics.nr && !args->quiet && !args->separator && !args->annotate)
		answer_add_run_tables(answer, &tables);
	if (output_formats[format].is_data) {
		options.pair = answer->pair;
		options.netting = PARTS_APART;
	}
	/* A page can fold only what it holds, and Markdown puts its rows in another order. */
	if (options.netting != PARTS_APART && format != FORMAT_TABLE)
		options.netting = format == FORMAT_HTML ? PARTS_UNFOLDED : PARTS_FOLDED;
	/* Only text for a terminal depends on the locale. */
	options.style.ascii = args->ascii || (format == FORMAT_TABLE && options.style.ascii);
	if (ret == 0) {
		struct report report = { answer,
					 tables.at,
					 tables.nr,
					 &options,
					 .tables_were_named = args->metrics.nr,
					 .causes_were_asked = args->why };

		warn_of_flame_limits(args, format, &report);
		ret = write_to(path, args, &report, err);
	}
	array_release(&tables);
	return ret;
}

/* Whoever watches a terminal or a log learns the result without opening a file. */
static void tell_answer(const struct task *task, const struct table *first)
{
	struct strbuf sentence = { 0 };

	report_sentence(first, &task->view, &sentence);
	report_note(strbuf_str(&sentence));
	strbuf_release(&sentence);
}

int outputs_write(const struct task *task, const struct answer *answer, const struct table *first,
		  struct error *err)
{
	const struct arguments *args = task->args;

	if (!args->outputs.nr)
		return write_one(STANDARD_OUTPUT, task, answer, err);
	array_for_each(path, &args->outputs)
		if (write_one(*path, task, answer, err) < 0)
			return -1;
	if (!args->quiet && !strlist_has(&args->outputs, span_of(STANDARD_OUTPUT)))
		tell_answer(task, first);
	return 0;
}
