#include "tools/dft-record/git/tree.h"

#include "tools/common/shell.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/pace.h"
#include "tools/dft-record/process.h"
#include "util/base/alloc.h"

/*
 * `populate TOP GIT_DIR TREE [COMMIT]` copies the working tree if it gets no commit. That keeps the
 * files' times, by which make tells whether what is built there is stale. It is no `git clone
 * --shared`, which copies a shallow repository, and then only the branches.
 */
static const char populate[] =
	"set -e\n"
	"theirs() { git -C \"$top\" --git-dir=\"$git_dir\" --work-tree=. \"$@\"; }\n"
	"ours() { git -c core.hooksPath=/dev/null -c core.fsmonitor= -c core.quotePath=false "
	"\"$@\"; }\n"
	"populate() (\n"
	"  top=$1 git_dir=$2 commit=$4\n"
	"  mkdir -p \"$3\"; cd \"$3\"\n"
	"  common=$(theirs rev-parse --path-format=absolute --git-common-dir)\n"
	"  ours init -q --template= --object-format=\"$(theirs rev-parse --show-object-format)\"\n"
	"  printf '%s\\n' \"$common/objects\" >.git/objects/info/alternates\n"
	"  if [ -f \"$common/shallow\" ]; then cp \"$common/shallow\" .git; fi\n"
	"  theirs for-each-ref --format='create %(refname) %(objectname)' refs/tags >.git/list\n"
	"  ours update-ref --stdin <.git/list\n"
	"  ours update-ref --no-deref HEAD \"${commit:-$(theirs rev-parse HEAD)}\"\n"
	"  if [ \"$commit\" ]; then\n"
	"    ours reset -q --hard --no-recurse-submodules\n"
	"    ours ls-files --stage >.git/list\n"
	"  else\n"
	"    theirs ls-files -z --cached --others --exclude-standard >.git/list\n"
	"    tar -c -f .git/files --format=posix --ignore-failed-read -C \"$top\" --no-recursion "
	"\\\n"
	"      --null -T - <.git/list\n"
	"    tar -x -f .git/files --no-same-owner; rm .git/files\n"
	"    ours reset -q --no-recurse-submodules\n"
	"    theirs -c core.quotePath=false ls-files --stage >.git/list\n"
	"  fi\n"
	"  grep ^160000 .git/list | while read -r mode id stage path; do\n"
	"    if [ -e \"$top/$path/.git\" ]; then\n"
	"      inner=$(git -C \"$top/$path\" rev-parse --absolute-git-dir)\n"
	"      echo \"submodule $path:\"\n"
	"      populate \"$top/$path\" \"$inner\" \"$PWD/$path\" \"${commit:+$id}\"\n"
	"    fi\n"
	"  done\n"
	")\n"
	"populate";

int tree_check_out(const struct repository *repository, struct revision *revision,
		   struct error *err)
{
	/* Paths of one length give each build the same sizes of strings and environment. */
	revision->tree =
		must_asprintf("%s/%06td%s", repository->scratch,
			      revision - repository->revisions.at, strrchr(repository->top, '/'));
	revision->directory = must_asprintf("%s/%s", revision->tree, repository->prefix);

	const char *words[] = { repository->top, repository->git_dir, revision->tree,
				revision->commit };
	char *log = must_asprintf("%s/checkout.log", repository->scratch);
	struct strbuf script = { 0 };

	strbuf_addstr(&script, populate);
	for (size_t i = 0; i < ARRAY_SIZE(words) && words[i]; i++) {
		strbuf_addch(&script, ' ');
		shell_quote_raw(&script, words[i]);
	}
	/* The user may be in a folder for builds, which no commit has. */
	strbuf_addstr(&script, "; mkdir -p ");
	shell_quote_raw(&script, revision->directory);
	pace_show(0, "Checking out %s", revision->label);
	int ret = process_run_shell(script.at, log, err);

	strbuf_release(&script);
	free(log);
	return ret < 0 ? error_prefix(err, "cannot check out %s", revision->title) : 0;
}

static int run_logged(const struct revision *revision, const char *command, const char *folder,
		      const char *kind, struct error *err)
{
	char *log = must_asprintf("%s/%s-%s.log", folder, kind,
				  revision->commit ? revision->label : "working-tree");
	int ret = process_run_shell_in(revision->directory, command, log, err);

	free(log);
	return ret;
}

int tree_build(const struct revision *revision, const struct plan *plan, struct error *err)
{
	if (!plan->build)
		return 0;
	pace_show(0, "Building %s", revision->label);
	if (run_logged(revision, plan->build, plan->folder, "build", err) < 0)
		return error_prefix(err, "cannot build %s", revision->title);
	return 0;
}

int tree_try(const struct revision *revision, const struct plan *plan, struct error *err)
{
	pace_show(0, "Trying %s", revision->label);
	if (run_logged(revision, plan->commands.at[0], plan->folder, "run", err) < 0)
		return error_prefix(err, "the command fails in %s", revision->title);
	return 0;
}

void trees_take_sides(struct plan *plan, const struct revision *old, const struct revision *new)
{
	plan->directories[0] = old->directory;
	plan->directories[1] = new->directory;
	plan->labels[0] = old->label;
	plan->labels[1] = new->label;
}

void trees_leave_sides(struct plan *plan)
{
	for (int side = 0; side < NR_SIDES; side++)
		plan->directories[side] = plan->labels[side] = NULL;
}

void tree_remove(struct revision *revision)
{
	folder_remove(revision->tree);
	free(revision->tree);
	free(revision->directory);
	revision->tree = revision->directory = NULL;
}
