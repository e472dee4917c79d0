/* dft-diff's command line, which points into argv. No one changes it once it is parsed. */
#ifndef TOOLS_DFT_DIFF_ARGUMENTS_H
#define TOOLS_DFT_DIFF_ARGUMENTS_H

#include "util/engine/question.h"
#include "util/engine/sources.h"

#include <stdint.h>
#include <stdio.h>

#define NOT_GIVEN SIZE_MAX
#define FILE_PREFIX "file://" /* starts a value that stands for the lines of a file */

/* These follow the order of their flags' choices. */
enum output_format {
	FORMAT_UNSET = -1,
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_MARKDOWN,
	FORMAT_HTML,
	FORMAT_SVG,
	FORMAT_FOLDED,
	FORMAT_ARROW,
};

enum colour_mode {
	COLOUR_AUTO,
	COLOUR_ALWAYS,
	COLOUR_NEVER,
};

enum tree_kind {
	TREE_NONE = -1,
	TREE_CALLEES,
	TREE_CALLERS,
};

enum percentage {
	PERCENTAGE_UNSET = -1,
	PERCENTAGE_RELATIVE,
	PERCENTAGE_ABSOLUTE,
};

struct comparator_flags {
	const char *baseline, *variant, *config, *preset, *group_by;
	double threshold; /* a fraction; negative if not given */
	double interval;  /* in nanoseconds */
	size_t nr_top;	  /* of the regressions in the footer, or NOT_GIVEN */
	bool compact;
};

struct arguments {
	run_path_list operands; /* an operand's group is the number of --vs before it */
	size_t nr_vs;
	strlist input_words; /* the operands, and the flags that say how to read them */
	bool report;
	bool series;
	strlist labels;
	const char *per;
	const char *split;
	const char *query;
	struct comparator_flags comparator;

	const char *input_format;
	const char *unit;
	const char *sort;
	strlist aliases;
	size_t jobs;
	bool strict;
	struct symbol_options symbols;
	const char *cpus, *times, *phase;
	strlist dsos, comms, symbol_names, pids, tids;
	int percentage;
	bool exact_names;
	int naive_clusters;
	double cluster_epsilon;
	size_t cluster_points;

	const char *compute;
	strlist columns;
	strlist definitions;
	bool formula, period;
	strlist metrics;
	bool children;

	const char *order_by;
	size_t order;
	bool reverse;
	int only; /* -1, or an enum row_filter less one */
	bool baseline_only;
	size_t top;
	int tree;
	size_t depth;
	const char *unfold;
	const char *annotate;
	size_t slowest;
	const char *grep;
	strlist zooms;
	const char *sides;

	struct verdict_rules rules;
	strlist fail_on;

	bool pairs, why;
	int format;
	strlist outputs;
	const char *separator;
	size_t width;
	int names; /* -1, or an enum naming less one */
	int colour;
	bool ascii, no_pager, tui, quiet, verbose, stats;

	bool usage, help, version, list_columns;
};

/* The result needs releasing even after an error. */
int arguments_parse(struct arguments *args, int argc, char **argv, struct error *err);

/* Do the arguments only ask for help or the like, so that nothing is compared? */
bool arguments_ask_for_information(const struct arguments *args);

void arguments_print_usage(FILE *out);
void arguments_print_help(FILE *out);
void arguments_release(struct arguments *args);

#endif
