/* What the browser asks of the program around it, since it reads and writes no files itself. */
#ifndef UI_TUI_HOST_H
#define UI_TUI_HOST_H

#include "ui/view/view.h"
#include "util/engine/answer.h"

/* Shows a line about a slow job. */
struct progress_display {
	void (*show)(void *context, const char *text);
	void *context;
};

/* How a question differs from the one that the browser was opened with. */
struct host_request {
	const struct key_layout *key; /* NULL keeps it */
	enum needs needs;
	const char *annotate; /* a function whose lines are to be the rows; or NULL */
	bool why;
	struct pair_choice pair; /* for those two */
};

struct tui_host {
	void *context;
	field_set fields;	  /* that a key can have */
	strlist arg_keys;	  /* each args.X that some record has */
	const char *stack_advice; /* a clause that follows "There are no call stacks;" */
	wchar_t first_key;	  /* that the command line presses for the user, or 0 */

	/* Reads the runs again. `out` starts zeroed, and needs releasing even after an error. */
	int (*load)(void *context, const struct host_request *request,
		    const struct progress_display *progress, struct answer *out, struct error *err);

	/* Saves the view as a report, and adds the name of the file to `path`. */
	int (*save)(void *context, const struct view *view, struct strbuf *path, struct error *err);
};

#endif
