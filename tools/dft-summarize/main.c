#include "tools/common/atomic-file.h"
#include "tools/common/message.h"
#include "tools/common/output.h"
#include "tools/common/version.h"
#include "tools/dft-summarize/cluster.h"
#include "tools/dft-summarize/guards.h"
#include "tools/dft-summarize/options.h"
#include "util/input/loader.h"

static int print_information(const struct options *options, struct error *err)
{
	struct output output;

	output_open(&output, false);
	if (options->help) {
		summarize_print_help(output.stream);
	} else {
		print_version(output.stream, "dft-summarize");
		fprintf(output.stream, "MPI: %s\n", ranks_have_mpi ? "yes" : "no");
	}
	return output_close(&output, err);
}

static int write_file(const char *path, struct span bytes, struct error *err)
{
	struct atomic_file file;

	if (atomic_file_open(&file, path, err) < 0)
		return -1;
	fwrite(bytes.at, 1, bytes.len, file.stream);
	return atomic_file_commit(&file, err);
}

static int save(struct work *work, const struct options *options, struct error *err)
{
	struct strbuf bytes = { 0 };

	/* Before the check warns of damage: whoever reads the summary words that anew. */
	summary_encode(&bytes, &work->own.header, &work->own.input.profile);
	int ret = load_check(&work->own.input, options->strict, err);

	array_for_each(warning, &work->own.input.profile.warnings)
		report_warning(*warning);
	if (ret == 0)
		ret = write_file(options->output, strbuf_span(&bytes), err);
	strbuf_release(&bytes);
	return ret;
}

static int find_files(struct work *work, const struct options *options, struct error *err)
{
	if (reduction_open(&work->own, &options->run, err) < 0)
		return -1;
	array_for_each(file, &work->own.input.files)
		array_for_each(notice, &file->notices)
			report_note(*notice);
	return check_summary_paths(&work->own, &options->run.paths, options->output, err);
}

/* Rank 0 writes only once it has heard from all, so a job that fails leaves nothing. */
static int summarize(const struct options *options, struct ranks *ranks, struct error *err)
{
	struct work work = { 0 };
	int ret = -1;

	err->message[0] = '\0'; /* as it stays where only another rank fails */
	if (ranks_all_succeed(ranks, ranks->own || find_files(&work, options, err) == 0) &&
	    cluster_deal(&work, ranks, err) == 0 &&
	    ranks_all_succeed(ranks, reduction_read(&work.own, &options->run, err) == 0) &&
	    cluster_reduce(&work, ranks, err) == 0) {
		ranks->are_leaving = true;
		ret = ranks->own ? 0 : save(&work, options, err);
	}
	work_release(&work);
	return ret;
}

int main(int argc, char **argv)
{
	struct ranks ranks = { .count = 1 };
	struct options options;
	struct error err;

	use_utf8();
	survive_failed_writes();
	int ret = summarize_parse(&options, argc, argv, &err);

	if (ret == 0 && (options.help || options.version))
		ret = print_information(&options, &err);
	else if (ret == 0 && (ret = ranks_join(&ranks, &err)) == 0)
		ret = summarize(&options, &ranks, &err);
	if (ret < 0 && err.message[0])
		report_error(&err);
	strlist_release(&options.run.paths);
	ranks_leave(&ranks, ret < 0);
	return ret < 0 ? STATUS_ERROR : STATUS_DONE;
}
