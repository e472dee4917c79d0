/* A step is one question with the user's place in its answer. Drilling down adds one. */
#ifndef UI_TUI_STEP_H
#define UI_TUI_STEP_H

#include "ui/report/headline.h"
#include "ui/tui/host.h"

struct step {
	struct answer *loaded; /* an answer that this step loaded and owns, or NULL */
	struct view_options options;
	struct focus focus;
	fold_list folds;

	struct view view;
	headline_list header;
	int laid_out_for; /* a width, or 0 */

	size_t cursor, first_line;
	size_t first_column;   /* the first scrolling column that is in sight */
	bool has_more_columns; /* the last drawing left some columns out */
};

/* Takes over `options`. */
struct step *step_new(struct table *table, struct view_options options);

/*
 * Asks the host for a step that shows the metric of `from` by another key. Takes over `options`,
 * and adds the fields that no record has to `empty_fields`. NULL after an error.
 */
struct step *step_load(const struct step *from, const struct key_layout *key,
		       struct view_options options, const struct tui_host *host,
		       const struct progress_display *progress, field_set *empty_fields,
		       struct error *err);

/* The rows of `from` with another focus, or with more figures. NULL after an error. */
struct step *step_reload(const struct step *from, struct focus focus, enum needs needs,
			 const struct tui_host *host, const struct progress_display *progress,
			 struct error *err);

/* The plain comparison of the points before and after a row's shift. NULL after an error. */
struct step *step_around(const struct step *from, const struct row *row,
			 const struct tui_host *host, const struct progress_display *progress,
			 struct error *err);

/* A step whose rows are the slowest calls of an entry of `from`. NULL after an error. */
struct step *step_slowest(const struct step *from, const struct row *entry,
			  const struct tui_host *host, const struct progress_display *progress,
			  struct error *err);

/*
 * A step whose rows are the lines of a function, with the cursor on the line that grew most. NULL
 * after an error.
 */
struct step *step_annotate(const struct step *from, const char *function,
			   const struct tui_host *host, const struct progress_display *progress,
			   struct error *err);

/* A focus that has only the step's range of time. */
struct focus step_times(const struct step *step);

/*
 * The two sides that the step's answer is about. No pair is chosen if the step has only one side.
 */
struct pair_choice step_pair(const struct step *step);

/* Call this after changing the options. The cursor stays on its row, if that row is still shown. */
void step_rebuild(struct step *step);

void step_show_table(struct step *step, struct table *table);

/* Shows only the entries that match. Takes over `pattern`; NULL shows all. */
void step_filter(struct step *step, struct regex *pattern);

/*
 * Call this after changing the folds. The cursor stays on its row, or moves to the nearest row
 * above it.
 */
void step_refold(struct step *step);

/*
 * Lays out the table and the header for a width, and returns the slots. Asking again for the same
 * width costs nothing.
 */
const slot_list *step_layout(struct step *step, int width);

/* NULL if there are no lines. */
const struct line *step_line(const struct step *step);

/* Moves the cursor to the entry with this key. False if it is not shown. */
bool step_select_key(struct step *step, uint32_t key_id);

void step_free(struct step *step);

#endif
