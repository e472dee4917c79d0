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

/* The calls of a trace that a step is about. A zeroed focus keeps what the command line chose. */
struct focus {
	char times[64];		   /* as --time takes them */
	size_t nr_slowest;	   /* if set, the rows are single calls */
	struct point_range points; /* of a series; if set, the sides are before and after `at` */
};

/* How a question differs from the one that the browser was opened with. */
struct host_request {
	const struct key_layout *key; /* NULL keeps the key */
	enum needs needs;
	struct focus focus;
	/* The key's values, by field id, of the row whose slowest calls are wanted. */
	const char *const *zoom;
	const char *annotate; /* a function whose lines are to be the rows; or NULL */
	bool why;
	struct pair_choice pair; /* the sides for `annotate` and `why` */
};

struct tui_host {
	void *context;
	bool has_calls;		  /* the runs are traces, or summaries of some */
	size_t nr_slowest;	  /* how many slowest calls the first step lists, or 0 */
	field_set fields;	  /* that a key can have */
	strlist arg_keys;	  /* each args.X that some record has */
	const char *stack_advice; /* a clause that follows "There are no call stacks;" */
	wchar_t first_key;	  /* a key that the command line presses for the user, or 0 */

	/* Reads the runs again. `out` starts zeroed, and needs releasing even after an error. */
	int (*load)(void *context, const struct host_request *request,
		    const struct progress_display *progress, struct answer *out, struct error *err);

	/* Saves the view as a report, and adds the name of the file to `path`. */
	int (*save)(void *context, const struct view *view, const struct focus *focus,
		    struct strbuf *path, struct error *err);
};

#endif
