#include "tools/dft-record/git/record.h"

#include "tools/dft-record/folder.h"
#include "tools/dft-record/git/bisect.h"
#include "tools/dft-record/git/tree.h"
#include "tools/dft-record/rounds.h"
#include "util/base/alloc.h"

#include <errno.h>

/* The folder is usually inside the working tree, where `git status` must not change. */
static int create_ignored_folder(struct plan *plan, struct error *err)
{
	if (!(plan->folder = folder_create(plan->output, err)))
		return -1;
	char *path = must_asprintf("%s/.gitignore", plan->folder);
	int ret = folder_write_file(path, span_of("*\n"));

	if (ret < 0)
		error_format(err, "cannot write '%s': %s", path, strerror(errno));
	free(path);
	return ret;
}

static int record_revisions(struct repository *repository, struct plan *plan,
			    struct manifest *manifest, struct error *err)
{
	struct revision *old = repository->revisions.at, *new = &array_last(&repository->revisions);

	/* The working tree is copied before the first build, so the user can go on editing. */
	if (create_ignored_folder(plan, err) < 0 || tree_check_out(repository, new, err) < 0 ||
	    tree_check_out(repository, old, err) < 0 || tree_build(old, plan, err) < 0 ||
	    tree_build(new, plan, err) < 0)
		return -1;
	if (plan->bisect)
		return bisect(repository, plan, manifest, err);
	trees_take_sides(plan, old, new);
	return rounds_record(plan, manifest, err);
}

int git_record(struct plan *plan, struct manifest *manifest, struct error *err)
{
	struct repository repository = { 0 };
	int ret = repository_open(&repository, plan->range, plan->bisect, err);

	if (ret == 0)
		ret = record_revisions(&repository, plan, manifest, err);
	trees_leave_sides(plan);
	repository_close(&repository);
	return ret;
}
