#include "ui/tui/drill.h"

#include "ui/tui/actions.h"
#include "util/base/alloc.h"

#define SOURCE_FIELDS (FIELD_BIT(FIELD_SRCLINE) | FIELD_BIT(FIELD_SRCFILE))

/* The keys to break a row down by, the likeliest first. */
static const struct {
	int id;
	const char *help;
} breakdowns[] = {
	{ FIELD_FILE, "the file that the calls were on" },
	{ FIELD_NAME, "the operation" },
	{ FIELD_SYMBOL, "the function" },
	{ FIELD_SRCLINE, "the source line, or the offset where there are no lines" },
	{ FIELD_PARENT, "the direct caller" },
	{ FIELD_HOST, "the machine" },
	{ FIELD_COMM, "the name of the thread" },
	{ FIELD_PID, "the process or thread; ids rarely pair between runs" },
	{ FIELD_TID, "the thread" },
	{ FIELD_CAT, "the category" },
	{ FIELD_DSO, "the object" },
	{ FIELD_SRCFILE, "the source file" },
	{ FIELD_CPU, "the CPU, if it was recorded" },
};

static const struct key_layout *key_of(const struct step *step)
{
	return &step->table->keys->layout;
}

static field_set fields_of(const struct key_layout *key)
{
	field_set fields = 0;

	for (size_t i = 0; i < key->nr; i++)
		fields |= FIELD_BIT(key->fields[i].id);
	return fields;
}

/* The current question, less what applies only to the current rows. */
static struct view_options next_options(const struct step *step)
{
	struct view_options options = options_copy(&step->options);

	regex_free(options.pattern);
	options.pattern = NULL;
	options.relation = RELATION_MEMBERS;
	options.depth = 0;
	if (options.order.type == &column_key)
		options.order.type = NULL;
	return options;
}

/* Reads the runs into `comparison`, and finds the current metric there. NULL after an error. */
static struct table *load_table(struct browser *browser, const struct key_layout *key,
				enum needs needs, struct answer *answer, struct error *err)
{
	struct comparison *comparison = &answer->comparison;
	const struct tui_host *host = browser->host;
	const struct table *current = browser_step(browser)->table;
	const struct field *last = &key->fields[key->nr - 1];
	field_set added = fields_of(key) & ~fields_of(&current->keys->layout);

	if (host->load(host->context, key, needs, &browser->progress, answer, err) < 0)
		return NULL;
	struct table *table = comparison_find_table(comparison, current->metric.name);

	browser->empty_fields |= key_set_empty_fields(&comparison->keys);
	if (!table || table->nr_sides != current->nr_sides)
		error_format(err, "the inputs have changed");
	else if (added && !(added & ~browser->empty_fields))
		error_format(err, "No record has the key '%s'", last->name);
	else
		return table;
	return NULL;
}

/* Takes over `options`. */
static void load_step(struct browser *browser, const struct key_layout *key,
		      struct view_options options)
{
	struct answer *answer = must_calloc(1, sizeof(*answer));
	/* Finding the line of every caller is slow, and seldom wanted. */
	enum needs needs = NEEDS_PERCENTILES | options_needs(&options) |
			   (fields_of(key) & SOURCE_FIELDS ? 0 : NEEDS_STACKS);
	struct error err;
	struct table *table = load_table(browser, key, needs, answer, &err);

	if (!table) {
		browser_say(browser, "%s", err.message);
		answer_release(answer);
		free(answer);
		options_release(&options);
		return;
	}
	array_push(&browser->steps, step_new(table, options));
	browser_step(browser)->own_answer = answer;
}

/* Keeps only the selected row, and splits it by the fields that `key` adds. */
static void break_down(struct browser *browser, const struct key_layout *key)
{
	const struct step *step = browser_step(browser);
	const struct line *line = step_line(step);
	struct view_options options = next_options(step);

	/* A caller's figures are part of its entry's, not its own. */
	while (line->depth)
		line = &view_lines(&step->view)->at[line->parent];
	for (size_t i = 0; i < key_of(step)->nr; i++)
		options.zoom[key_of(step)->fields[i].id] = line->row->key[i];
	load_step(browser, key, options);
}

static void choose_key(struct browser *browser, size_t field)
{
	struct key_layout key = *key_of(browser_step(browser));

	key_layout_add_id(&key, (int)field);
	break_down(browser, &key);
}

/* The rows of a comparison tree stand for no one key. */
static field_set offered_fields(const struct browser *browser)
{
	return browser_step(browser)->table->nested ? 0 : browser->host->fields;
}

static field_set unused_fields(const struct browser *browser)
{
	field_set known = 0;

	for (size_t i = 0; i < ARRAY_SIZE(breakdowns); i++)
		known |= FIELD_BIT(breakdowns[i].id);
	return known & offered_fields(browser) & ~browser->empty_fields &
	       ~fields_of(key_of(browser_step(browser)));
}

void drill_choose_key(struct browser *browser, struct key_press press)
{
	field_set unused = unused_fields(browser);

	(void)press;
	if (!step_line(browser_step(browser)) || !unused) {
		browser_say(browser, "There is nothing to break down");
		return;
	}
	menu_open(browser, "Break the row down by", choose_key);
	for (size_t i = 0; i < ARRAY_SIZE(breakdowns); i++)
		if (unused & FIELD_BIT(breakdowns[i].id))
			menu_add(browser, (size_t)breakdowns[i].id, field_name(breakdowns[i].id),
				 breakdowns[i].help);
}

/* The fields of the first step that grouping has taken out of the key. */
static field_set grouped_fields(const struct browser *browser)
{
	return fields_of(&browser->steps.at[0]->comparison->keys.layout) & unused_fields(browser);
}

static bool unfolds(struct browser *browser)
{
	struct step *step = browser_step(browser);

	return outline_can_unfold(&step->view.outline, step_line(step)->row, step_relation(step));
}

const char *drill_hint(struct browser *browser)
{
	const struct step *step = browser_step(browser);

	if (!step_line(step))
		return NULL;
	if (grouped_fields(browser))
		return "zoom in";
	if (step_line(step)->unfolded)
		return "fold";
	if (unfolds(browser))
		return relation_name(step_relation(step));
	return unused_fields(browser) ? "break down" : NULL;
}

void drill_in(struct browser *browser, struct key_press press)
{
	const struct key_layout *first = &browser->steps.at[0]->comparison->keys.layout;
	struct key_layout key = *key_of(browser_step(browser));

	if (!step_line(browser_step(browser)))
		return;
	if (grouped_fields(browser)) {
		for (size_t i = 0; i < first->nr; i++)
			if (grouped_fields(browser) & FIELD_BIT(first->fields[i].id))
				key_layout_add_id(&key, first->fields[i].id);
		break_down(browser, &key);
	} else if (unfolds(browser)) {
		fold_toggle(browser, press);
	} else {
		drill_choose_key(browser, press);
	}
}

/* The first of the two that the inputs have, or -1 after saying that they have neither. */
static int offered_field(struct browser *browser, int usual, int other)
{
	if (offered_fields(browser) & (FIELD_BIT(usual) | FIELD_BIT(other)))
		return offered_fields(browser) & FIELD_BIT(usual) ? usual : other;
	browser_say(browser, "These rows have no key '%s'", field_name(usual));
	return -1;
}

static void group_by(struct browser *browser, int field)
{
	struct key_layout key = { 0 };

	if (field < 0)
		return;
	struct view_options options = next_options(browser_step(browser));

	memset(options.zoom, 0, sizeof(options.zoom));
	key_layout_add_id(&key, field);
	load_step(browser, &key, options);
}

void drill_group_by_object(struct browser *browser, struct key_press press)
{
	(void)press;
	group_by(browser, offered_field(browser, FIELD_DSO, FIELD_CAT));
}

void drill_group_by_thread(struct browser *browser, struct key_press press)
{
	(void)press;
	group_by(browser, offered_field(browser, FIELD_COMM, FIELD_TID));
}

static void step_out(struct browser *browser)
{
	if (browser->steps.nr > 1)
		step_free(browser->steps.at[--browser->steps.nr]);
	else
		browser_say(browser, "This is the first step; q leaves");
}

void drill_into_object(struct browser *browser, struct key_press press)
{
	const struct step *step = browser_step(browser);
	int field = offered_field(browser, FIELD_DSO, FIELD_CAT);
	int place = key_layout_find(key_of(step), field);

	if (field < 0 || !step_line(step))
		return;
	if (place < 0) {
		browser_say(browser, "These rows are not by '%s'; o groups them so",
			    field_name(field));
	} else if (grouped_fields(browser)) {
		drill_in(browser, press);
	} else if (step->options.zoom[field]) {
		step_out(browser);
	} else {
		struct view_options options = next_options(step);

		options.zoom[field] = step_line(step)->row->key[place];
		array_push(&browser->steps, step_new(step->table, options));
	}
}

void drill_back(struct browser *browser, struct key_press press)
{
	struct step *step = browser_step(browser);

	if (browser->search.pattern) {
		search_clear(&browser->search);
	} else if (step->options.pattern) {
		step_filter(step, NULL);
	} else if (step_line(step) && (step_line(step)->unfolded || step_line(step)->depth)) {
		fold_close(browser, press);
	} else {
		step_out(browser);
	}
}
