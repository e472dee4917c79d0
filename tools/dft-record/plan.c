#include "tools/dft-record/plan.h"

#include "tools/common/flags.h"
#include "tools/dft-diff/task.h"
#include "tools/dft-diff/values.h"
#include "tools/dft-diff/view-flags.h"
#include "util/base/alloc.h"

#include <ctype.h>

/* Each sample with a DWARF stack takes 8 KiB, so perf's usual 4,000 would disturb the waits. */
#define OFF_CPU_FREQUENCY "999"

static const char usage[] =
	"dft-record records two commands several times, shuffled, and compares them.\n"
	"\n"
	"  dft-record './app-old input' './app-new input'\n"
	"  dft-record -n 8 ./old ./new -- --fail-on worse,total\n"
	"  dft-record --recorder 'py-spy record -f raw -o {} --' ./old.py ./new.py\n"
	"  dft-record --git v1.0..HEAD --bisect --build make './app input'\n"
	"\n"
	"usage: dft-record [options] OLD_CMD NEW_CMD [-- DFT_DIFF_OPTIONS]\n"
	"       dft-record [options] --git OLD..NEW COMMAND [-- DFT_DIFF_OPTIONS]\n";

/* A bare number is refused, since take_interval() would take it for milliseconds. */
static int take_budget(const struct flag_use *use, struct error *err)
{
	size_t len = strlen(use->argument);

	if (!len || !isalpha((unsigned char)use->argument[len - 1]) || take_interval(use, err) < 0)
		return error_set(err, "'%s' is not a time such as 90s, 10m or 1h", use->argument);
	*(double *)use->target /= 1e9;
	return 0;
}

#define AT(member) offsetof(struct plan, member)

#define NR_COMMON_FLAGS 9 /* those before the ones for perf */

/* clang-format off */
static const struct flag flags[] = {
	{ 'n', "runs", "N", flag_count, AT(nr_runs),
	  "record each command N times (default 5)" },
	{ 'w', "warmup", "N", flag_index, AT(nr_warmups),
	  "first run each N times unrecorded (default 1)" },
	{ 0, "budget", "TIME", take_budget, AT(budget),
	  "add rounds while unclear, up to TIME (90s, 10m)", RELEASE(0, 3) },
	{ 0, "duet", NULL, flag_set, AT(duet),
	  "run both at once on one CPU, for less noise; not for wall time, threads, shared files "
	  "or ports", RELEASE(0, 3) },
	{ 'o', "output", "DIR", flag_string, AT(output),
	  "a new folder for the runs (default dft-record.N)" },
	{ 0, "recorder", "TEMPLATE", flag_string, AT(recorder),
	  "record with this in place of perf: " OUTPUT_MARK " is its output; the command goes at "
	  COMMAND_MARK " or last" },

	{ 0, "git", "OLD..NEW", flag_string, AT(range),
	  "compare two commits; OLD.. takes the working tree", RELEASE(0, 3) },
	{ 0, "build", "CMD", flag_string, AT(build),
	  "first build each commit with this", RELEASE(0, 3) },
	{ 0, "bisect", NULL, flag_set, AT(bisect),
	  "find the commit that made it worse", RELEASE(0, 3) },

	{ 'e', "event", "LIST", flag_string, AT(event),
	  "the events for perf to sample" },
	{ 'F', "freq", "HZ", flag_string, AT(frequency),
	  "perf's samples a second" },
	{ 'g', "stacks", NULL, flag_set, AT(frame_pointers),
	  "record call stacks by frame pointers" },
	{ 0, "call-graph", "MODE", flag_string, AT(call_graph),
	  "record call stacks by fp, dwarf or lbr" },
	{ 0, "off-cpu", NULL, flag_set, AT(off_cpu),
	  "also record where threads wait, by stack", RELEASE(0, 3) },

	{ 'h', "usage", NULL, flag_set, AT(usage), "show examples, on one screen", RELEASE(0, 3) },
	{ 0, "help", NULL, flag_set, AT(help), "show this help" },
	{ 0, "version", NULL, flag_set, AT(version), "show the release and the optional features" },
};
/* clang-format on */

void plan_print_usage(FILE *out)
{
	fputs(usage, out);
	flags_print_help(out, flags, NR_COMMON_FLAGS);
	fputs("\n--help also lists the options for perf.\n", out);
}

void plan_print_help(FILE *out)
{
	fputs(usage, out);
	flags_print_help(out, flags, ARRAY_SIZE(flags));
}

static int check_arguments(const struct plan *plan, const struct arguments *args, struct error *err)
{
	if (args->operands.nr != NR_SIDES || args->nr_vs != 1 || args->report || args->split ||
	    arguments_ask_for_information(args))
		return error_set(err, "only options for dft-diff's report go after --; quote each "
				      "command as one word before it");
	if (args->fail_on.nr && plan->nr_runs < RUNS_FOR_A_VERDICT)
		return error_set(err, "--fail-on needs -n %d or more", RUNS_FOR_A_VERDICT);
	if (plan->duet && (strlist_has(&args->fail_on, span_of("wall")) ||
			   strlist_has(&args->metrics, span_of(METRIC_WALL_TIME))))
		return error_set(
			err, "--duet cannot measure wall time, since each command waits for "
			     "the other; leave out --fail-on wall and --metric " METRIC_WALL_TIME);
	return 0;
}

/* Such a figure is in the manifest, and in no recording. */
static bool is_cost_of_a_run(const char *metric)
{
	return !strcmp(metric, METRIC_WALL_TIME) || !strcmp(metric, METRIC_USER_TIME) ||
	       !strcmp(metric, METRIC_SYSTEM_TIME) || !strcmp(metric, METRIC_PEAK_MEMORY);
}

static int check_task(struct plan *plan, const struct task *task, struct error *err)
{
	const struct arguments *args = task->args;

	if (task->comparator.baseline)
		return error_set(err,
				 "--config: it names runs, which would be compared in place of "
				 "the recordings");
	if (!plan->recorder &&
	    engine_check_format(&task->sources, &task->question, "perf", err) < 0)
		return -1;
	plan->wants_stacks = task->args->why || (options_needs(&task->view) & NEEDS_STACKS) ||
			     (args->sort && strstr(args->sort, "parent"));
	if (args->sort)
		strlist_addf(&plan->key_options, "--sort=%s", args->sort);
	if (args->cpus)
		strlist_addf(&plan->key_options, "--cpu=%s", args->cpus);
	if (args->query)
		strlist_addf(&plan->key_options, "--query=%s", args->query);
	array_for_each(metric, &args->metrics)
		if (!is_cost_of_a_run(*metric))
			strlist_addf(&plan->key_options, "--metric=%s", *metric);
	return 0;
}

/* Prepares the report as dft-diff will, with stand-ins for the runs. */
static int check_diff_options(struct plan *plan, struct error *err)
{
	struct registry registry = { 0 };
	struct task task = { 0 };
	struct arguments args;
	strlist words = { 0 };
	int ret = -1;

	strlist_split(&words, "dft-diff old --vs new", ' ');
	array_for_each(option, &plan->diff_options)
		strlist_add(&words, span_of(*option));
	if (arguments_parse(&args, (int)words.nr, words.at, err) == 0 &&
	    check_arguments(plan, &args, err) == 0 && registry_init(&registry, err) == 0 &&
	    view_flags_define(&args, &registry, err) == 0 &&
	    task_prepare(&task, &args, &registry, args.tui, err) == 0)
		ret = check_task(plan, &task, err);
	task_release(&task);
	registry_release(&registry);
	arguments_release(&args);
	strlist_release(&words);
	return ret;
}

static int check_recorder(const struct plan *plan, struct error *err)
{
	if (!strstr(plan->recorder, OUTPUT_MARK))
		return error_set(err, "--recorder: put " OUTPUT_MARK " where the output path goes");
	if (strstr(plan->recorder, "\"" OUTPUT_MARK) || strstr(plan->recorder, "'" OUTPUT_MARK))
		return error_set(err, "--recorder: leave " OUTPUT_MARK
				      " without quotes; it gets its own");
	if (plan->event || plan->frequency || plan->call_graph || plan->frame_pointers ||
	    plan->off_cpu)
		return error_set(err,
				 "-e, -F, -g, --call-graph and --off-cpu are for perf; put such "
				 "options in the --recorder");
	return 0;
}

static int check_modes(const struct plan *plan, struct error *err)
{
	if (plan->duet && plan->off_cpu)
		return error_set(err,
				 "--duet cannot go with --off-cpu, since each command would wait "
				 "for the other");
	if (plan->budget > 0 && plan->nr_runs < RUNS_FOR_A_VERDICT)
		return error_set(err, "--budget needs -n %d or more", RUNS_FOR_A_VERDICT);
	if (plan->bisect && plan->nr_runs < RUNS_FOR_A_VERDICT)
		return error_set(err, "--bisect needs -n %d or more", RUNS_FOR_A_VERDICT);
	return 0;
}

static int take_commands(struct plan *plan, struct error *err)
{
	strlist *commands = &plan->commands;

	if (!plan->range && (plan->build || plan->bisect))
		return error_set(err, "--build and --bisect need --git OLD..NEW");
	if (plan->range && (commands->nr != 1 || !*commands->at[0]))
		return error_set(err, "--git runs the same command in both commits; name one, "
				      "quoted as one word");
	if (plan->range)
		strlist_add(commands, span_of(commands->at[0]));
	if (commands->nr != NR_SIDES || !*commands->at[0] || !*commands->at[1])
		return error_set(err, "name the old command and the new one, each quoted as one "
				      "word; see --help");
	return 0;
}

int plan_parse(struct plan *plan, int argc, char **argv, struct error *err)
{
	const struct flag_table table = {
		.flags = flags,
		.nr_flags = ARRAY_SIZE(flags),
		.operand = { .apply = flag_append, .offset = AT(commands) },
		.settings = plan,
	};
	int own = 1;

	*plan = (struct plan){ .nr_runs = 5, .nr_warmups = 1 };
	while (own < argc && strcmp(argv[own], "--") != 0)
		own++;
	for (int i = own + 1; i < argc; i++)
		strlist_add(&plan->diff_options, span_of(argv[i]));
	if (flags_parse(own, argv, &table, err) < 0 || check_diff_options(plan, err) < 0)
		return -1;
	if (plan->usage || plan->help || plan->version)
		return 0;

	if (take_commands(plan, err) < 0)
		return -1;
	if ((plan->recorder && check_recorder(plan, err) < 0) || check_modes(plan, err) < 0)
		return -1;
	if (plan->off_cpu && !plan->frequency)
		plan->frequency = OFF_CPU_FREQUENCY;
	/* Threads wait inside libc, which seldom has frame pointers. */
	if (plan->off_cpu && !plan->call_graph && !plan->frame_pointers)
		plan->call_graph = "dwarf";
	if (!plan->call_graph && (plan->frame_pointers || plan->wants_stacks))
		plan->call_graph = "fp";
	plan->wants_stacks = plan->call_graph != NULL;
	return 0;
}

void plan_release(struct plan *plan)
{
	strlist_release(&plan->commands);
	strlist_release(&plan->diff_options);
	strlist_release(&plan->key_options);
	free(plan->folder);
}

strlist plan_report_command(const struct plan *plan)
{
	strlist words = { 0 };

	strlist_add(&words, span_of("dft-diff"));
	array_for_each(option, &plan->diff_options)
		strlist_add(&words, span_of(*option));
	strlist_add(&words, span_of(plan->folder));
	return words;
}

const char *side_name(int side)
{
	return side ? "new" : "old";
}

char *plan_run_name(const struct plan *plan, int side, size_t run)
{
	return must_asprintf("%s/%0*zu%s", side_name(side), plan->nr_runs > 99 ? 6 : 2, run,
			     plan->recorder ? "" : ".data");
}
