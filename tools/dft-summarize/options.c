#include "tools/dft-summarize/options.h"

#include "tools/common/flags.h"

static const char usage[] =
	"dft-summarize reduces one run to a small file that dft-diff reads like the run.\n"
	"\n"
	"  dft-summarize perf.data -o baseline.dfts\n"
	"  mpirun -n 64 dft-summarize -s +host traces/ -o run.dfts\n"
	"\n"
	"usage: dft-summarize [options] PATH... -o FILE.dfts\n";

#define AT(member) offsetof(struct options, member)

/* clang-format off */
static const struct flag flags[] = {
	{ 'o', "output", "FILE", flag_string, AT(output), "write it here" },
	{ 's', "sort", "KEYS", flag_string, AT(run.keys),
	  "the keys to keep; +KEYS adds to the default" },
	{ 0, "no-stacks", NULL, flag_set, AT(run.no_stacks),
	  "leave out call stacks and a trace's self time" },
	{ 0, "timeline", NULL, flag_set, AT(run.timelines),
	  "keep when a trace's calls happened", RELEASE(0, 3) },
	{ 0, "phase", "NAME", flag_string, AT(run.phase),
	  "keep phases: one for each span of this name", RELEASE(0, 3) },
	{ 0, "job-io", NULL, flag_set, AT(run.job_io),
	  "keep a DFTracer run's I/O time and bandwidth", RELEASE(0, 3) },

	{ 0, "input-format", "FORMAT", flag_string, AT(run.format),
	  "do not detect the format" },
	{ 0, "unit", "UNIT", flag_string, AT(run.unit),
	  "the unit of the weights of folded stacks" },
	{ 0, "strict", NULL, flag_set, AT(strict), "damaged input is an error" },
	{ 'j', "jobs", "N", flag_count, AT(run.nr_threads),
	  "threads for each process (default: one a CPU)" },
	{ 0, "symfs", "DIR", flag_string, AT(run.symbol_files.symfs),
	  "look for binaries under this folder" },
	{ 0, "buildid-dir", "DIR", flag_string, AT(run.symbol_files.cache),
	  "perf's build-id cache" },
	{ 0, "kallsyms", "FILE", flag_string, AT(run.symbol_files.kallsyms),
	  "the kernel's symbols" },
	{ 'f', "force", NULL, flag_set, AT(run.symbol_files.force),
	  "trust a newer binary that has no build-id" },

	{ 'h', "help", NULL, flag_set, AT(help), "show this help" },
	{ 0, "version", NULL, flag_set, AT(version), "show the release and the optional features" },
};
/* clang-format on */

void summarize_print_help(FILE *out)
{
	fputs(usage, out);
	flags_print_help(out, flags, ARRAY_SIZE(flags));
}

int summarize_parse(struct options *options, int argc, char **argv, struct error *err)
{
	const struct flag_table table = {
		.flags = flags,
		.nr_flags = ARRAY_SIZE(flags),
		.operand = { .apply = flag_append, .offset = AT(run.paths) },
		.settings = options,
	};

	*options = (struct options){ 0 };
	if (flags_parse(argc, argv, &table, err) < 0)
		return -1;
	if (options->output && !strcmp(options->output, "-"))
		return error_set(err, "--output: name a file, or /dev/stdout for a pipe");
	if (options->help || options->version || (options->run.paths.nr && options->output))
		return 0;
	return error_set(err, "name a run, and the summary with -o FILE.dfts; see --help");
}
