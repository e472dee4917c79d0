#include "tools/dft-diff/arguments.h"

#include "tools/dft-diff/values.h"

#include <ctype.h>

static const char usage[] =
	"dft-diff says what got slower, by how much, and whether it is real.\n"
	"\n"
	"  dft-diff old/ new/                      totals, then the largest changes\n"
	"  dft-diff                                perf.data against perf.data.old\n"
	"  dft-diff --why FOLDER                   the edits that made it slower\n"
	"  dft-diff --tui old/ new/                browse from a change to its cause\n"
	"  dft-diff -c wdiff -F old/ new/          perf diff's columns, with formulas\n"
	"  dft-diff -s name,file --top 10 a/ b/    by operation and file\n"
	"  dft-diff --children --tree callers a b  with callees' cost, and who calls\n"
	"  dft-diff --output report.html a b       one page, with a flame graph\n"
	"  dft-diff --fail-on worse a/* --vs b/*   verdicts, and a gate for CI\n"
	"\n"
	"usage: dft-diff [options] BASELINE VARIANT...   each against the baseline\n"
	"       dft-diff [options] OLD... --vs NEW...    several runs a side\n"
	"       dft-diff [options] FOLDER                the runs that dft-record made\n"
	"       dft-diff [options] --split host RUN      a side for each host of one run\n"
	"       dft-diff [options] --report RUN...       one side alone\n"
	"\n"
	"A run is a profile, a trace or a benchmark result: a file, a directory of\n"
	"files, or - for standard input. dft-record makes enough runs for a verdict.\n";

static int take_operand(const struct flag_use *use, struct error *err)
{
	struct arguments *args = use->target;

	(void)err;
	array_push(&args->operands, (struct run_path){ use->argument, args->nr_vs });
	return 0;
}

/* -t is perf diff's separator, and the comparator's time interval. */
static int take_separator(const struct flag_use *use, struct error *err)
{
	struct arguments *args = use->target;
	struct flag_use chosen = *use;

	if (isdigit((unsigned char)use->argument[use->argument[0] == '.'])) {
		chosen.target = &args->comparator.interval;
		return take_interval(&chosen, err);
	}
	chosen.target = &args->separator;
	return flag_string(&chosen, err);
}

static int take_no_colour(const struct flag_use *use, struct error *err)
{
	(void)err;
	*(int *)use->target = COLOUR_NEVER;
	return 0;
}

#define AT(member) offsetof(struct arguments, member)

/* clang-format off */
static const struct flag flags[] = {
	{ .help = "Sides" },
	{ 0, "vs", NULL, take_vs, AT(nr_vs),
	  "the runs after it are the next side" },
	{ 0, "report", NULL, flag_set, AT(report),
	  "show the runs as one side, with no comparison" },
	{ 0, "series", NULL, flag_set, AT(series),
	  "take the sides as points in order, and find where each row changed", RELEASE(0, 3) },
	{ 0, "split", "KEY", flag_string, AT(split),
	  "make a side of each value of KEY in the runs, such as host or pid" },
	{ 0, "label", "LIST", flag_list, AT(labels),
	  "name the sides" },
	{ 0, "per", "N,M|total", flag_string, AT(per),
	  "divide each side by its units of work, or scale the variants to the baseline's total" },

	{ .help = "Reading" },
	{ 's', "sort", "KEYS", flag_string, AT(sort),
	  "the fields that make a row; +KEYS adds to the format's own" },
	{ 0, "query", "QUERY", flag_string, AT(query),
	  "keep the records that match, such as \"cat == 'POSIX' and dur > 100\"" },
	{ 0, "alias", "REGEX=NAME", flag_append, AT(aliases),
	  "sum the matching names into one row, where \\1 is a capture; file://PATH reads one rule a line" },
	{ 0, "exact-names", NULL, flag_set, AT(exact_names),
	  "pair only equal names: keep clones, renamed objects and moved symbols apart" },
	{ 0, "input-format", "NAME", flag_string, AT(input_format),
	  "do not detect the format" },
	{ 0, "unit", "UNIT", flag_string, AT(unit),
	  "what folded stacks count: ns, us, ms, s, bytes, or any name" },
	{ 0, "strict", NULL, flag_set, AT(strict),
	  "damaged input is an error" },
	{ 'j', "jobs", "N", flag_count, AT(jobs),
	  "read with N threads (default: one a CPU)" },

	{ .help = "perf recordings" },
	{ 'd', "dsos", "LIST", take_names, AT(dsos),
	  "keep the samples in these objects; file://PATH reads one name a line" },
	{ 'C', "comms", "LIST", take_names, AT(comms),
	  "keep the samples of these commands" },
	{ 'S', "symbols", "LIST", take_names, AT(symbol_names),
	  "keep the samples in these symbols" },
	{ 0, "pid", "LIST", flag_list, AT(pids),
	  "keep the samples or calls of these processes" },
	{ 0, "tid", "LIST", flag_list, AT(tids),
	  "keep the samples or calls of these threads" },
	{ 0, "percentage", "relative|absolute", flag_choice, AT(percentage),
	  "whether totals hold what those filters keep, or everything (default)" },
	{ 0, "cpu", "LIST", flag_string, AT(cpus),
	  "keep the samples of these CPUs, such as 0,2-3" },
	{ 0, "time", "SPEC", flag_string, AT(times),
	  "keep the samples or calls of this time: 10%/2, 0%-10%, or START,STOP in seconds" },
	{ 0, "phase", "NAME", flag_string, AT(phase),
	  "make each span of this name a phase, for the key 'phase'", RELEASE(0, 3) },
	{ 0, "symfs", "DIR", flag_string, AT(symbols.symfs),
	  "look for binaries under DIR" },
	{ 0, "buildid-dir", "DIR", flag_string, AT(symbols.cache),
	  "use DIR as the build-id cache, in place of ~/.debug" },
	{ 0, "kallsyms", "FILE", flag_string, AT(symbols.kallsyms),
	  "take kernel symbols from FILE" },
	{ 'f', "force", NULL, flag_set, AT(symbols.force),
	  "trust a binary that is newer than a recording without its build-id" },
	{ 'm', "modules", NULL, ignore_flag, 0,
	  "no effect: module symbols are always loaded" },
	{ 0, "cycles-hist", NULL, refuse_perf_flag, 0, NULL },
	{ 0, "stream", NULL, refuse_perf_flag, 0, NULL },
	{ 'D', "dump-raw-trace", NULL, refuse_perf_flag, 0, NULL },

	{ .help = "llvm-exegesis, with -s cluster" },
	{ 0, "clustering", "dbscan|naive", flag_choice, AT(naive_clusters),
	  "how to group the points (default dbscan)" },
	{ 0, "cluster-epsilon", "DISTANCE", take_distance, AT(cluster_epsilon),
	  "how near a point's neighbours are (default 0.1)" },
	{ 0, "cluster-min-points", "N", flag_count, AT(cluster_points),
	  "the fewest points that start a cluster (default 3)" },

	{ .help = "The comparison tree of dftracer_comparator" },
	{ 0, "baseline", "PATH", flag_string, AT(comparator.baseline),
	  "the baseline of a tree" },
	{ 0, "variant", "PATH", flag_string, AT(comparator.variant),
	  "its variant" },
	{ 0, "config", "FILE", flag_string, AT(comparator.config),
	  "take the nodes from a JSON config" },
	{ 0, "preset", "dlio", flag_string, AT(comparator.preset),
	  "use the nodes for the DLIO benchmark" },
	{ 0, "group-by", "KEYS", flag_string, AT(comparator.group_by),
	  "the levels within a node (default cat,name); +KEYS adds to those" },
	{ 0, "threshold", "PERCENT", take_percentage, AT(comparator.threshold),
	  "leave out operations whose figures all changed by less" },
	{ 0, "time-interval", "TIME", take_interval, AT(comparator.interval),
	  "add peak figures over windows of this length, in ms or with a unit; also -t TIME" },
	{ 0, "compact", NULL, flag_set, AT(comparator.compact),
	  "fold what did not change" },
	{ 0, "top-regressions", "N", flag_index, AT(comparator.nr_top),
	  "list N regressions below the tree (default 5), or none", RELEASE(0, 3) },
	{ 0, "duql", "QUERY", flag_string, AT(query), NULL },
	{ 0, "duql-path", "PATH", refuse_macros, 0, NULL },
	{ 0, "no-color", NULL, take_no_colour, AT(colour), NULL },
	{ 0, "executor-threads", "N", flag_index, AT(jobs), NULL },
	{ 0, "io-threads", "N", ignore_flag, 0, NULL },
	{ 0, "time-profiling", NULL, ignore_flag, 0, NULL },
	{ 0, "baseline-index-dir", "DIR", ignore_flag, 0, NULL },
	{ 0, "variant-index-dir", "DIR", ignore_flag, 0, NULL },
	{ 0, "checkpoint-size", "BYTES", ignore_flag, 0, NULL },

	{ .help = "Verdicts" },
	{ 0, "fail-on", "LIST", flag_list, AT(fail_on),
	  "exit with 1 if a row is 'worse', 'changed' or 'unclear', or if the 'total', the 'wall' time or the peak 'memory' is worse" },
	{ 0, "alpha", "P", take_alpha, AT(rules.alpha),
	  "the level of the tests (default 0.05)" },
	{ 0, "min-change", "PERCENT", take_percentage, AT(rules.min_change),
	  "a smaller change is noise (default 5)" },
	{ 0, "min-share", "PERCENT", take_percentage, AT(rules.min_share),
	  "a row with less of the total is not tested (default 1)" },

	{ .help = "Columns" },
	{ 'c', "compute", "LIST", flag_string, AT(compute),
	  "perf diff's table with these results: delta, delta-abs, ratio, wdiff[:W1,W2]..." },
	{ 'F', "formula", NULL, flag_set, AT(formula),
	  "show how each result is computed" },
	{ 'p', "period", NULL, flag_set, AT(period),
	  "show each side's value in base units" },
	{ 0, "columns", "LIST", flag_append, AT(columns),
	  "show these columns; +LIST adds to the usual ones" },
	{ 0, "define", "NAME[:UNIT]=EXPR", flag_append, AT(definitions),
	  "add a column of your own" },
	{ 0, "list-columns", NULL, flag_set, AT(list_columns),
	  "describe every column" },
	{ 0, "metric", "LIST", flag_list, AT(metrics),
	  "show the tables of these metrics, or 'all'" },
	{ 0, "children", NULL, flag_set, AT(children),
	  "count what a function calls as part of its cost" },
	{ 0, "inline", NULL, flag_set, AT(symbols.inlines),
	  "give inlined functions their own rows and frames", RELEASE(0, 3) },

	{ .help = "Rows" },
	{ 0, "order-by", "COLUMN", flag_string, AT(order_by),
	  "order by a column, largest first, or by a key" },
	{ 'o', "order", "N", flag_index, AT(order),
	  "order by the figures of variant N (default 1); 0 is the baseline" },
	{ 0, "reverse", NULL, flag_set, AT(reverse),
	  "reverse the order" },
	{ 0, "only", "slower|faster|significant", flag_choice, AT(only),
	  "keep the rows that changed this way" },
	{ 'b', "baseline-only", NULL, flag_set, AT(baseline_only),
	  "keep the rows found in the baseline and in a variant" },
	{ 0, "grep", "REGEX", flag_string, AT(grep),
	  "keep the rows whose key matches" },
	{ 0, "zoom", "KEY=VALUE", flag_append, AT(zooms),
	  "keep the rows with this value, after pairing, and leave its column out" },
	{ 0, "sides", "N,M", flag_string, AT(sides),
	  "show only side M against side N, counted from 0" },
	{ 0, "top", "N", flag_count, AT(top),
	  "keep the first N rows" },
	{ 0, "tree", "callees|callers", flag_choice, AT(tree),
	  "show these under each row" },
	{ 0, "depth", "N", flag_index, AT(depth),
	  "levels of --tree to show (default 1)" },
	{ 0, "unfold", "LIST", flag_string, AT(unfold),
	  "also unfold these lines of the tree, such as 1,4-6" },
	{ 0, "annotate", "SYMBOL", flag_string, AT(annotate),
	  "show this function's lines, as a diff with their costs", RELEASE(0, 3) },
	{ 0, "slowest", "N", flag_count, AT(slowest),
	  "list each side's N slowest calls that enclose no others", RELEASE(0, 3) },

	{ .help = "Output" },
	{ 0, "format", "table|json|csv|markdown|html|svg|folded|arrow", flag_choice, AT(format),
	  "what to write (default table)" },
	{ 0, "output", "FILE", flag_append, AT(outputs),
	  "write to FILE, in the format of its extension; may be repeated" },
	{ 't', "field-separator", "SEP", take_separator, 0,
	  "perf diff's table, with cells joined by SEP" },
	{ 0, "width", "N", flag_count, AT(width),
	  "fit the table to N cells (default: the terminal's, if there is one)" },
	{ 0, "names", "short|full", flag_choice, AT(names),
	  "always shorten names, or never (default: as far as the width needs)" },
	{ 0, "color", "auto|always|never", flag_choice, AT(colour),
	  "when to use colour" },
	{ 0, "ascii", NULL, flag_set, AT(ascii),
	  "draw with ASCII only" },
	{ 0, "no-pager", NULL, flag_set, AT(no_pager),
	  "do not page on a terminal" },
	{ 0, "why", NULL, flag_set, AT(why),
	  "name the edits or the spans that made it slower, in place of the table", RELEASE(0, 3) },
	{ 0, "pairs", NULL, flag_set, AT(pairs),
	  "list what was paired with what, and by which rule, in place of the report" },
	{ 0, "tui", NULL, flag_set, AT(tui),
	  "browse the report in the terminal" },
	{ 0, "stdio", NULL, flag_clear, AT(tui),
	  "print the report (the default)" },
	{ 'q', "quiet", NULL, flag_set, AT(quiet),
	  "print rows only: no # lines, no warnings" },
	{ 'v', "verbose", NULL, flag_set, AT(verbose),
	  "show the full header, with all that is known of each side, and every warning" },
	{ 0, "stats", NULL, flag_set, AT(stats),
	  "print the time, bytes and records of each stage on standard error" },
	{ 'h', "usage", NULL, flag_set, AT(usage),
	  "show examples, on one screen" },
	{ 0, "help", NULL, flag_set, AT(help),
	  "show this help" },
	{ 0, "version", NULL, flag_set, AT(version),
	  "show the release and the optional features" },
};
/* clang-format on */

int arguments_parse(struct arguments *args, int argc, char **argv, struct error *err)
{
	struct flag_table table = {
		.flags = flags,
		.nr_flags = ARRAY_SIZE(flags),
		.operand = { .apply = take_operand },
		.settings = args,
		.echo = &args->input_words,
	};

	/* The flags up to the first about columns say what is read, not how it is shown. */
	while (flags[table.nr_echoed].offset != AT(compute))
		table.nr_echoed++;
	*args = (struct arguments){
		.rules = DEFAULT_VERDICT_RULES,
		.cluster_epsilon = 0.1,
		.cluster_points = 3,
		.comparator.threshold = -1,
		.comparator.nr_top = NOT_GIVEN,
		.format = FORMAT_UNSET,
		.order = NOT_GIVEN,
		.depth = NOT_GIVEN,
		.only = -1,
		.names = -1,
		.tree = TREE_NONE,
		.percentage = PERCENTAGE_UNSET,
	};
	return flags_parse(argc, argv, &table, err);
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
	fputs(usage, out);
	flags_print_help(out, flags, ARRAY_SIZE(flags));
}

void arguments_release(struct arguments *args)
{
	strlist *lists[] = { &args->labels,  &args->aliases, &args->columns, &args->definitions,
			     &args->metrics, &args->dsos,    &args->comms,   &args->symbol_names,
			     &args->pids,    &args->tids,    &args->zooms,   &args->input_words,
			     &args->fail_on, &args->outputs };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		strlist_release(lists[i]);
	array_release(&args->operands);
}
