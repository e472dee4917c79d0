#include "tools/dft-diff/browse.h"

#include "tools/dft-diff/progress.h"
#include "tools/dft-diff/reproduce.h"
#include "ui/stdio/report.h"
#include "ui/tui/terminal.h"

#include <errno.h>
#include <unistd.h>

#define SAVED_NAME "dft-diff.hist.%u"

static void forward_progress(void *context, const struct load_progress *progress)
{
	const struct progress_display *display = context;
	struct strbuf text = { 0 };

	progress_describe(progress, &text);
	display->show(display->context, strbuf_str(&text));
	strbuf_release(&text);
}

static int load_again(void *context, const struct key_layout *key, enum needs needs,
		      const struct progress_display *progress, struct comparison *out,
		      struct error *err)
{
	struct session *session = context;

	session->show_progress = forward_progress;
	session->progress_context = (void *)progress;
	return session_load(session, key, needs, out, err);
}

/* Never over an earlier one. */
static FILE *create_numbered(struct strbuf *path)
{
	FILE *file = NULL;

	errno = EEXIST;
	for (unsigned count = 0; !file && errno == EEXIST; count++) {
		strbuf_reset(path);
		strbuf_addf(path, SAVED_NAME, count);
		file = fopen(path->at, "wxe");
	}
	return file;
}

static int save(void *context, const struct view *view, struct strbuf *path, struct error *err)
{
	const struct session *session = context;
	FILE *file = create_numbered(path);

	if (!file)
		return error_set(err, "cannot create '%s': %s", path->at, strerror(errno));
	struct view_options options = replay_options(view);
	struct strbuf command = { 0 };

	replay_command(session->args, view->table, &options, &command);
	fprintf(file, "# %s\n", strbuf_str(&command));
	stdio_report(file, &view->table, 1, &options, &(struct stdio_options){ 0 });
	options_release(&options);
	strbuf_release(&command);

	bool failed = ferror(file);

	if (!fclose(file) && !failed)
		return 0;
	error_format(err, "cannot write '%s': %s", path->at, strerror(errno));
	unlink(path->at);
	return -1;
}

int browse(struct session *session, struct table *table, const struct view_options *options,
	   bool colour, struct error *err)
{
	const struct tui_host host = {
		.context = session,
		.fields = session->offered,
		.load = load_again,
		.save = save,
	};

	return tui_run(table, options, &host, colour, err);
}
