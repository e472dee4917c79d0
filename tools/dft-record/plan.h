/* What dft-record was asked to do, and the paths that follow from it. */
#ifndef TOOLS_DFT_RECORD_PLAN_H
#define TOOLS_DFT_RECORD_PLAN_H

#include "util/base/error.h"
#include "util/base/strlist.h"

#include <stdio.h>

#define NR_SIDES 2

/* In the template of a recorder. */
#define OUTPUT_MARK "{}"
#define COMMAND_MARK "{cmd}"

struct plan {
	strlist commands; /* the old one and the new one */
	size_t nr_runs, nr_warmups;
	double budget; /* in seconds; 0 for none */
	bool duet, off_cpu;
	const char *output;   /* the folder that was asked for, or NULL */
	const char *recorder; /* a template; NULL for perf */
	const char *event, *frequency, *call_graph;
	bool frame_pointers;
	strlist diff_options;
	strlist key_options;	   /* the diff options that can be checked on a single run */
	bool wants_stacks;	   /* for the report, or because perf is to record them */
	const char *range, *build; /* NULL without --git, and without --build */
	bool bisect;
	bool usage, help, version;

	/* These are set later, while recording. */
	char *folder;
	const char *directories[NR_SIDES]; /* to run the commands in; NULL for the current one */
	const char *labels[NR_SIDES];	   /* NULL unless the sides are revisions */
	const struct perf *perf;	   /* NULL unless an earlier recording has probed it */
};

/* Also checks the options for dft-diff, so that a typing error does not waste a recording. */
int plan_parse(struct plan *plan, int argc, char **argv, struct error *err);
void plan_print_usage(FILE *out);
void plan_print_help(FILE *out);
void plan_release(struct plan *plan);

/* The words of the dft-diff command for the folder. The caller releases them. */
strlist plan_report_command(const struct plan *plan);

/* "old" or "new". */
const char *side_name(int side);

/* The path of a run within the folder. Runs count from 1. The caller frees the path. */
char *plan_run_name(const struct plan *plan, int side, size_t run);

#endif
