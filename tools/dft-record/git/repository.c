#include "tools/dft-record/git/repository.h"

#include "tools/common/shell.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/process.h"
#include "util/base/alloc.h"
#include "util/io/source.h"

#include <errno.h>
#include <stdio.h>

#define WORKING_TREE "working tree"
#define LIST_COMMITS "rev-list --first-parent --reverse --no-commit-header --format='%H %h %s'"

static int read_lines(const char *path, strlist *lines, struct error *err)
{
	struct source source;
	struct span line;
	int ret = source_open(&source, path, err);

	while (ret >= 0 && (ret = source_line(&source, &line, err)) > 0)
		strlist_add(lines, line);
	source_close(&source);
	return ret;
}

/* Adds the lines that git prints. `options` are for the shell; `operand` is one word, or NULL. */
static int ask(const struct repository *repository, const char *options, const char *operand,
	       strlist *lines, struct error *err)
{
	char *answer = must_asprintf("%s/answer", repository->scratch);
	char *log = must_asprintf("%s/git.log", repository->scratch);
	struct strbuf command = { 0 };

	strbuf_addf(&command, "git %s ", options);
	if (operand)
		shell_quote_raw(&command, operand);
	strbuf_addstr(&command, " >");
	shell_quote_raw(&command, answer);
	int ret = process_run_shell(command.at, log, err) < 0 ? error_prefix(err, "git failed")
							      : read_lines(answer, lines, err);

	strbuf_release(&command);
	free(log);
	free(answer);
	return ret;
}

/* The first line, which the caller frees; or NULL. */
static char *ask_one(const struct repository *repository, const char *options, const char *operand,
		     struct error *err)
{
	strlist lines = { 0 };
	char *line = ask(repository, options, operand, &lines, err) < 0
			     ? NULL
			     : must_strdup(lines.nr ? lines.at[0] : "");

	strlist_release(&lines);
	return line;
}

static int make_scratch(struct repository *repository, struct error *err)
{
	const char *wanted = getenv("TMPDIR");
	const char *parent = wanted && *wanted ? wanted : P_tmpdir;
	char *path = must_asprintf("%s/dft-record-XXXXXX", parent);

	if (mkdtemp(path))
		repository->scratch = realpath(path, NULL);
	if (!repository->scratch)
		error_format(err, "cannot create a folder in '%s': %s", parent, strerror(errno));
	free(path);
	return repository->scratch ? 0 : -1;
}

static int locate(struct repository *repository, struct error *err)
{
	if (!(repository->top = ask_one(repository, "rev-parse --show-toplevel", NULL, err)) ||
	    !(repository->git_dir =
		      ask_one(repository, "rev-parse --absolute-git-dir", NULL, err)) ||
	    !(repository->prefix = ask_one(repository, "rev-parse --show-prefix", NULL, err)))
		return error_prefix(err, "run it inside a repository's working tree");
	return 0;
}

/* The full id, which the caller frees; or NULL. */
static char *resolve(const struct repository *repository, struct span name, struct error *err)
{
	char *operand = must_asprintf("%.*s^{commit}", SPAN_ARGS(name));
	char *id = ask_one(repository, "rev-parse --verify --end-of-options", operand, err);

	if (!id || *id == '^') {
		error_format(err, "'%.*s' is not a commit of this repository", SPAN_ARGS(name));
		free(id);
		id = NULL;
	}
	free(operand);
	return id;
}

static int add_commits(struct repository *repository, const char *options, const char *range,
		       struct error *err)
{
	strlist lines = { 0 };
	int ret = ask(repository, options, range, &lines, err);

	array_for_each(line, &lines) {
		struct span title = span_of(*line), id;

		span_next(&title, ' ', &id);
		array_push(&repository->revisions,
			   (struct revision){
				   .commit = must_asprintf("%.*s", SPAN_ARGS(id)),
				   .label = must_asprintf("%.*s", (int)strcspn(title.at, " "),
							  title.at),
				   .title = must_strdup(title.at),
			   });
	}
	strlist_release(&lines);
	return ret;
}

/* Adds those after the old one, which must be the first parent of the first of them. */
static int add_first_parents(struct repository *repository, const char *old, const char *new,
			     struct error *err)
{
	char *range = must_asprintf("%s..%s", old, new), *name = NULL, *parent = NULL;
	int ret = add_commits(repository, LIST_COMMITS, range, err);

	if (ret == 0 && repository->revisions.nr > 1) {
		name = must_asprintf("%s^", repository->revisions.at[1].commit);
		parent = resolve(repository, span_of(name), err);
	}
	if (ret == 0 && strcmp(old, parent ? parent : new) != 0)
		ret = error_set(err,
				"--bisect follows first parents, and those of %.12s do not lead to "
				"%.12s%s%.12s",
				new, old, parent ? "; start from " : "", parent ? parent : "");
	free(parent);
	free(name);
	free(range);
	return ret;
}

static int add_range(struct repository *repository, const char *range, bool whole,
		     struct error *err)
{
	const char *dots = strstr(range, "..");
	struct span old_name = dots ? span_between(range, dots) : span_of(range);
	const char *new_name = dots ? dots + 2 : "";
	char *old = NULL, *new = NULL;
	int ret = -1;

	if (!old_name.len || *new_name == '.')
		return error_set(err, "expected OLD..NEW or OLD.., not '%s'", range);
	if ((old = resolve(repository, old_name, err)) &&
	    (new = resolve(repository, span_of(*new_name ? new_name : "HEAD"), err)))
		ret = add_commits(repository, LIST_COMMITS " -1", old, err);
	if (ret == 0 && whole)
		ret = add_first_parents(repository, old, new, err);
	else if (ret == 0 && *new_name)
		ret = add_commits(repository, LIST_COMMITS " -1", new, err);
	if (!*new_name)
		array_push(&repository->revisions,
			   (struct revision){ .label = must_strdup(WORKING_TREE),
					      .title = must_strdup("the " WORKING_TREE) });
	if (ret == 0 && repository->revisions.nr < 2)
		ret = error_set(err, "'%s' has no commit to bisect", range);
	free(new);
	free(old);
	return ret;
}

/* In a hook, GIT_DIR and GIT_INDEX_FILE would turn each checkout on the user's repository. */
static int leave_environment(const struct repository *repository, struct error *err)
{
	strlist names = { 0 };
	int ret = ask(repository, "rev-parse --local-env-vars", NULL, &names, err);

	array_for_each(name, &names)
		if (strncmp(*name, "GIT_CONFIG_", strlen("GIT_CONFIG_")) != 0)
			unsetenv(*name);
	strlist_release(&names);
	return ret;
}

int repository_open(struct repository *repository, const char *range, bool whole, struct error *err)
{
	if (make_scratch(repository, err) < 0 || locate(repository, err) < 0 ||
	    add_range(repository, range, whole, err) < 0 || leave_environment(repository, err) < 0)
		return error_prefix(err, "--git");
	return 0;
}

void repository_close(struct repository *repository)
{
	if (repository->scratch)
		folder_remove(repository->scratch);
	array_for_each(revision, &repository->revisions) {
		free(revision->commit);
		free(revision->label);
		free(revision->title);
		free(revision->tree);
		free(revision->directory);
	}
	array_release(&repository->revisions);
	free(repository->scratch);
	free(repository->top);
	free(repository->git_dir);
	free(repository->prefix);
	*repository = (struct repository){ 0 };
}
