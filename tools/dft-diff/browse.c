#include "tools/dft-diff/browse.h"

#include "tools/common/message.h"
#include "tools/common/progress.h"
#include "tools/dft-diff/reproduce.h"
#include "ui/stdio/report.h"
#include "ui/tui/terminal.h"

#include <errno.h>
#include <unistd.h>

#define SAVED_NAME "dft-diff.hist.%u"

struct browsing {
	const struct task *task;
	struct engine *engine;
};

static void forward_progress(void *context, const struct load_progress *progress)
{
	const struct progress_display *display = context;
	struct strbuf text = { 0 };

	progress_describe(progress, &text);
	display->show(display->context, strbuf_str(&text));
	strbuf_release(&text);
}

static strlist zooms_of(const struct host_request *request)
{
	strlist zooms = { 0 };

	for (size_t i = 0; request->zoom && request->key && i < request->key->nr; i++) {
		const struct field *field = &request->key->fields[i];

		if (request->zoom[field->id])
			strlist_addf(&zooms, "%s=%s", field->name, request->zoom[field->id]);
	}
	return zooms;
}

/* The command line's question, with some changes. */
static int ask_again(void *context, const struct host_request *request,
		     const struct progress_display *progress, struct answer *out, struct error *err)
{
	const struct browsing *browsing = context;
	struct question question = browsing->task->question;
	struct strbuf keys = { 0 }, pair = { 0 };

	if (request->key) {
		key_layout_format(request->key, &keys);
		question.keys = keys.at;
	}
	if (request->pair.chosen) {
		strbuf_addf(&pair, "%zu,%zu", request->pair.base, request->pair.variant);
		question.pair = pair.at;
	}
	if (*request->focus.times)
		question.records.times = request->focus.times;
	question.slowest = (struct slowest_choice){ request->focus.nr_slowest, zooms_of(request) };
	question.needs = request->needs;
	question.annotate = request->annotate;
	question.causes = request->why ? CAUSES_WANTED : CAUSES_UNASKED;
	question.by_stacks = false;
	question.comparator = NULL;

	struct watcher watcher = { forward_progress, (void *)progress };
	int ret = request->focus.points.end
			  ? engine_compare_points(browsing->engine, &question,
						  request->focus.points, watcher, out, err)
			  : engine_answer(browsing->engine, &question, watcher, out, err);

	strlist_release(&question.slowest.zooms);
	strbuf_release(&keys);
	strbuf_release(&pair);
	return ret;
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

static int save(void *context, const struct view *view, const struct focus *focus,
		struct strbuf *path, struct error *err)
{
	const struct browsing *browsing = context;
	FILE *file = create_numbered(path);

	if (!file)
		return error_set(err, "cannot create '%s': %s", path->at, strerror(errno));
	struct view_options options = reproduce_options(view);
	struct strbuf command = { 0 };

	reproduce_command(browsing->task->args, view->table, &options, focus, &command);
	/* No flag chooses the points around a change, so that command would show something else. */
	if (!focus->points.end)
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

int browse(const struct task *task, struct engine *engine, struct table *table, bool colour,
	   struct error *err)
{
	struct browsing browsing = { task, engine };
	struct strbuf stack_advice = { 0 };
	strlist arg_keys = { 0 };

	engine_arg_keys(engine, &arg_keys);
	engine_advise_on_stacks(engine, &stack_advice);

	const struct tui_host host = {
		.context = &browsing,
		.has_calls =
			engine->sources.inputs.nr && engine->sources.inputs.at[0].reader->is_trace,
		.nr_slowest = task->question.slowest.nr,
		.fields = engine_fields(engine),
		.arg_keys = arg_keys,
		.stack_advice = strbuf_str(&stack_advice),
		.first_key = task->args->why ? 'y' : 0,
		.load = ask_again,
		.save = save,
	};

	leave_screen = tui_restore_terminal;
	int ret = tui_run(table, &task->view, &host, colour, err);

	leave_screen = NULL;
	strlist_release(&arg_keys);
	strbuf_release(&stack_advice);
	return ret;
}
