#include "tools/dft-diff/arguments.h"

#include "tools/dft-diff/values.h"

static const char usage[] =
	"dft-diff says what got slower, by how much, and whether it is real.\n"
	"\n"
	"  dft-diff old/ new/                      totals, then the largest changes\n"
	"  dft-diff                                perf.data against perf.data.old\n"
	"  dft-diff --tui old/ new/                browse from a change to its cause\n"
	"  dft-diff -c wdiff -F old/ new/          perf diff's columns, with formulas\n"
	"  dft-diff -s name,file --top 10 a/ b/    by operation and file\n"
	"  dft-diff --children --tree callers a b  with callees' cost, and who calls\n"
	"  dft-diff --output report.html a b       one page, with a flame graph\n"
	"  dft-diff --fail-on worse a/* --vs b/*   verdicts, and a gate for CI\n"
	"\n"
	"usage: dft-diff [options] BASELINE VARIANT...   each against the baseline\n"
	"       dft-diff [options] OLD... --vs NEW...    several runs a side\n"
	"       dft-diff [options] --split host RUN      a side for each host of one run\n"
	"       dft-diff [options] --report RUN...       one side alone\n"
	"\n"
	"A run is a profile, a trace or a benchmark result: a file, a directory of\n"
	"files, or - for standard input. dft-record makes enough runs for a verdict.\n";

/* Parses the command line or, if there is none, prints the help. */
static int use_flags(struct arguments *args, int argc, char **argv, FILE *help, struct error *err)
{
	/* clang-format off */
	const struct flag flags[] = {
		{ .help = "Sides" },
		{ 0, "vs", NULL, take_vs, &args->nr_vs,
		  "the runs after it are the next side" },
		{ 0, "report", NULL, flag_set, &args->report,
		  "show the runs as one side, with no comparison" },
		{ 0, "split", "KEY", flag_string, &args->split,
		  "make a side of each value of KEY in the runs, such as host or pid" },
		{ 0, "label", "LIST", flag_list, &args->labels,
		  "name the sides" },
		{ 0, "per", "N,M|total", flag_string, &args->per,
		  "divide each side by its units of work, or scale the variants to the baseline's total" },

		{ .help = "Reading" },
		{ 's', "sort", "KEYS", flag_string, &args->sort,
		  "the fields that make a row; +KEYS adds to the format's own" },
		{ 0, "query", "QUERY", flag_string, &args->query,
		  "keep the records that match, such as \"cat == 'POSIX' and dur > 100\"" },
		{ 0, "alias", "REGEX=NAME", flag_append, &args->aliases,
		  "sum the matching names into one row; file://PATH reads one rule a line" },
		{ 0, "exact-names", NULL, flag_set, &args->exact_names,
		  "pair only equal names: keep clones, renamed objects and moved symbols apart" },
		{ 0, "input-format", "NAME", flag_string, &args->input_format,
		  "do not detect the format" },
		{ 0, "unit", "UNIT", flag_string, &args->unit,
		  "what folded stacks count: ns, us, ms, s, bytes, or any name" },
		{ 0, "strict", NULL, flag_set, &args->strict,
		  "damaged input is an error" },
		{ 'j', "jobs", "N", flag_count, &args->jobs,
		  "read with N threads (default: one a CPU)" },

		{ .help = "perf recordings" },
		{ 'd', "dsos", "LIST", take_names, &args->dsos,
		  "keep the samples in these objects; file://PATH reads one name a line" },
		{ 'C', "comms", "LIST", take_names, &args->comms,
		  "keep the samples of these commands" },
		{ 'S', "symbols", "LIST", take_names, &args->symbol_names,
		  "keep the samples in these symbols" },
		{ 0, "pid", "LIST", flag_list, &args->pids,
		  "keep the samples or calls of these processes" },
		{ 0, "tid", "LIST", flag_list, &args->tids,
		  "keep the samples or calls of these threads" },
		{ 0, "percentage", "relative|absolute", flag_choice, &args->percentage,
		  "whether totals hold what those filters keep, or everything (default)" },
		{ 0, "cpu", "LIST", flag_string, &args->cpus,
		  "keep the samples of these CPUs, such as 0,2-3" },
		{ 0, "time", "SPEC", flag_string, &args->times,
		  "keep the samples of this time: 10%/2, 0%-10%, or START,STOP in seconds" },
		{ 0, "symfs", "DIR", flag_string, &args->symbols.symfs,
		  "look for binaries under DIR" },
		{ 0, "buildid-dir", "DIR", flag_string, &args->symbols.cache,
		  "use DIR as the build-id cache, in place of ~/.debug" },
		{ 0, "kallsyms", "FILE", flag_string, &args->symbols.kallsyms,
		  "take kernel symbols from FILE" },
		{ 'f', "force", NULL, flag_set, &args->symbols.force,
		  "trust a binary that is newer than a recording without its build-id" },
		{ 'm', "modules", NULL, flag_set, &args->modules,
		  "no effect: module symbols are always loaded" },
		{ 0, "cycles-hist", NULL, refuse_perf_flag, NULL, NULL },
		{ 0, "stream", NULL, refuse_perf_flag, NULL, NULL },
		{ 'D', "dump-raw-trace", NULL, refuse_perf_flag, NULL, NULL },

		{ .help = "llvm-exegesis, with -s cluster" },
		{ 0, "clustering", "dbscan|naive", flag_choice, &args->naive_clusters,
		  "how to group the points (default dbscan)" },
		{ 0, "cluster-epsilon", "DISTANCE", take_distance, &args->cluster_epsilon,
		  "how near a point's neighbours are (default 0.1)" },
		{ 0, "cluster-min-points", "N", flag_count, &args->cluster_points,
		  "the fewest points that start a cluster (default 3)" },

		{ .help = "The comparison tree of dftracer_comparator" },
		{ 0, "baseline", "PATH", flag_string, &args->comparator.baseline,
		  "the baseline of a tree" },
		{ 0, "variant", "PATH", flag_string, &args->comparator.variant,
		  "its variant" },
		{ 0, "config", "FILE", flag_string, &args->comparator.config,
		  "take the nodes from a JSON config" },
		{ 0, "preset", "dlio", flag_string, &args->comparator.preset,
		  "use the nodes for the DLIO benchmark" },
		{ 0, "group-by", "KEYS", flag_string, &args->comparator.group_by,
		  "the levels within a node (default cat,name)" },
		{ 0, "threshold", "PERCENT", take_percentage, &args->comparator.threshold,
		  "leave out operations whose figures all changed by less" },
		{ 0, "time-interval", "TIME", take_interval, &args->comparator.interval,
		  "add peak figures over windows of this length, in ms or with a unit; also -t TIME" },
		{ 0, "compact", NULL, flag_set, &args->comparator.compact,
		  "fold what did not change" },
		{ 0, "duql", "QUERY", flag_string, &args->query, NULL },
		{ 0, "duql-path", "PATH", refuse_macros, NULL, NULL },
		{ 0, "no-color", NULL, take_no_colour, &args->colour, NULL },
		{ 0, "executor-threads", "N", flag_index, &args->jobs, NULL },
		{ 0, "io-threads", "N", ignore_flag, NULL, NULL },
		{ 0, "time-profiling", NULL, ignore_flag, NULL, NULL },
		{ 0, "baseline-index-dir", "DIR", ignore_flag, NULL, NULL },
		{ 0, "variant-index-dir", "DIR", ignore_flag, NULL, NULL },
		{ 0, "checkpoint-size", "BYTES", ignore_flag, NULL, NULL },

		{ .help = "Verdicts" },
		{ 0, "fail-on", "LIST", flag_list, &args->fail_on,
		  "exit with 1 if a row is 'worse' or 'changed', or the 'total' is worse" },
		{ 0, "alpha", "P", take_alpha, &args->rules.alpha,
		  "the level of the tests (default 0.05)" },
		{ 0, "min-change", "PERCENT", take_percentage, &args->rules.min_change,
		  "a smaller change is noise (default 5)" },
		{ 0, "min-share", "PERCENT", take_percentage, &args->rules.min_share,
		  "a row with less of the total is not tested (default 1)" },

		{ .help = "Columns" },
		{ 'c', "compute", "LIST", flag_string, &args->compute,
		  "perf diff's table with these results: delta, delta-abs, ratio, wdiff[:W1,W2]..." },
		{ 'F', "formula", NULL, flag_set, &args->formula,
		  "show how each result is computed" },
		{ 'p', "period", NULL, flag_set, &args->period,
		  "show each side's value in base units" },
		{ 0, "columns", "LIST", flag_append, &args->columns,
		  "show these columns; +LIST adds to the usual ones" },
		{ 0, "define", "NAME[:UNIT]=EXPR", flag_append, &args->definitions,
		  "add a column of your own" },
		{ 0, "list-columns", NULL, flag_set, &args->list_columns,
		  "describe every column" },
		{ 0, "metric", "LIST", flag_list, &args->metrics,
		  "show the tables of these metrics, or 'all'" },
		{ 0, "children", NULL, flag_set, &args->children,
		  "count what a function calls as part of its cost" },

		{ .help = "Rows" },
		{ 0, "order-by", "COLUMN", flag_string, &args->order_by,
		  "order by a column, largest first, or by a key" },
		{ 'o', "order", "N", flag_index, &args->order,
		  "order by the figures of variant N (default 1); 0 is the baseline" },
		{ 0, "reverse", NULL, flag_set, &args->reverse,
		  "reverse the order" },
		{ 0, "only", "slower|faster|significant", flag_choice, &args->only,
		  "keep the rows that changed this way" },
		{ 'b', "baseline-only", NULL, flag_set, &args->baseline_only,
		  "keep the rows found in the baseline and in a variant" },
		{ 0, "grep", "REGEX", flag_string, &args->grep,
		  "keep the rows whose key matches" },
		{ 0, "zoom", "KEY=VALUE", flag_append, &args->zooms,
		  "keep the rows with this value, after pairing, and leave its column out" },
		{ 0, "sides", "N,M", flag_string, &args->sides,
		  "show only side M against side N, counted from 0" },
		{ 0, "top", "N", flag_count, &args->top,
		  "keep the first N rows" },
		{ 0, "tree", "callees|callers", flag_choice, &args->tree,
		  "show these under each row" },
		{ 0, "depth", "N", flag_index, &args->depth,
		  "levels of --tree to show (default 1)" },
		{ 0, "unfold", "LIST", flag_string, &args->unfold,
		  "also unfold these lines of the tree, such as 1,4-6" },

		{ .help = "Output" },
		{ 0, "format", "table|json|csv|markdown|html|svg|folded|arrow", flag_choice, &args->format,
		  "what to write (default table)" },
		{ 0, "output", "FILE", flag_append, &args->outputs,
		  "write to FILE, in the format of its extension; may be repeated" },
		{ 't', "field-separator", "SEP", take_separator, args,
		  "perf diff's table, with cells joined by SEP" },
		{ 0, "width", "N", flag_count, &args->width,
		  "fit the table to N cells (default: the terminal's; unlimited in a pipe)" },
		{ 0, "color", "auto|always|never", flag_choice, &args->colour,
		  "when to use colour" },
		{ 0, "ascii", NULL, flag_set, &args->ascii,
		  "draw with ASCII only" },
		{ 0, "no-pager", NULL, flag_set, &args->no_pager,
		  "do not page on a terminal" },
		{ 0, "tui", NULL, flag_set, &args->tui,
		  "browse the report in the terminal" },
		{ 0, "stdio", NULL, flag_clear, &args->tui,
		  "print the report (the default)" },
		{ 'q', "quiet", NULL, flag_set, &args->quiet,
		  "print rows only: no # lines, no warnings" },
		{ 'v', "verbose", NULL, flag_set, &args->verbose,
		  "put all that is known of each side in the header" },
		{ 0, "stats", NULL, flag_set, &args->stats,
		  "print the time, bytes and records of each stage on standard error" },
		{ 'h', "usage", NULL, flag_set, &args->usage,
		  "show examples, on one screen" },
		{ 0, "help", NULL, flag_set, &args->help,
		  "show this help" },
		{ 0, "version", NULL, flag_set, &args->version,
		  "show the release and the optional features" },
	};
	/* clang-format on */
	struct flag_table table = {
		.flags = flags,
		.nr_flags = ARRAY_SIZE(flags),
		.operand = { .apply = take_operand, .target = args },
		.echo = &args->input_words,
	};

	/* The flags up to the first about columns say what is read, not how it is shown. */
	while (flags[table.nr_echoed].target != &args->compute)
		table.nr_echoed++;
	if (argv)
		return flags_parse(argc, argv, &table, err);
	flags_print_help(help, flags, ARRAY_SIZE(flags));
	return 0;
}

int arguments_parse(struct arguments *args, int argc, char **argv, struct error *err)
{
	*args = (struct arguments){
		.rules = DEFAULT_VERDICT_RULES,
		.cluster_epsilon = 0.1,
		.cluster_points = 3,
		.comparator.threshold = -1,
		.format = FORMAT_UNSET,
		.order = NOT_GIVEN,
		.depth = NOT_GIVEN,
		.only = -1,
		.tree = TREE_NONE,
		.percentage = PERCENTAGE_UNSET,
	};
	return use_flags(args, argc, argv, NULL, err);
}

bool arguments_ask_for_information(const struct arguments *args)
{
	return args->usage || args->help || args->version || args->list_columns;
}

void arguments_print_usage(FILE *out)
{
	fprintf(out, "%s\n--help lists every flag, column, key and format; so does man dft-diff.\n",
		usage);
}

void arguments_print_help(FILE *out)
{
	struct arguments unused;

	fputs(usage, out);
	use_flags(&unused, 0, NULL, out, NULL);
}

void arguments_release(struct arguments *args)
{
	strlist *lists[] = { &args->labels,  &args->aliases,
			     &args->columns, &args->definitions,
			     &args->metrics, &args->dsos,
			     &args->comms,   &args->symbol_names,
			     &args->pids,    &args->tids,
			     &args->zooms,   &args->input_words,
			     &args->fail_on, &args->configured_caches,
			     &args->outputs };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		strlist_release(lists[i]);
	array_release(&args->operands);
}
