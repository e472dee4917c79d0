#include "util/cause/annotation.h"

#include "util/base/alloc.h"
#include "util/cause/annotation/costs.h"

#include <math.h>

#define CONTEXT 1 /* lines that stay on each side of one that matters */
#define SHORTEST_FOLD 4

struct annotator {
	struct comparison *comparison;
	struct key_set *keys;
	struct subject subject;
	struct sheet sheet;
	bool has_callers, has_skips;
};

static uint32_t add_key(struct annotator *annotator, struct sheet_line line)
{
	struct key_set *keys = annotator->keys;
	const char **values = arena_alloc(&keys->storage, keys->layout.nr * sizeof(*values));

	for (size_t i = 0; i < keys->layout.nr; i++) {
		int id = keys->layout.fields[i].id;
		const char *value = id == FIELD_TEXT   ? line.text
				    : id == FIELD_EDIT ? line.edit
						       : line.positions[id == FIELD_NEW];

		values[i] = dict_string(&keys->strings, span_of(value));
	}
	array_push(&keys->keys, (struct key){ values });
	return (uint32_t)keys->keys.nr - 1;
}

/* The keys are numbered as the sheet's lines, and as the keys of the charged runs. */
static void make_keys(struct annotator *annotator)
{
	struct key_layout *layout = &annotator->keys->layout;

	if (annotator->comparison->sides.nr == 1)
		key_layout_add_id(layout, FIELD_LINE);
	else
		for (int id = FIELD_OLD; id <= FIELD_EDIT; id++)
			key_layout_add_id(layout, id);
	key_layout_add_id(layout, FIELD_TEXT);
	array_for_each(line, &annotator->sheet.lines)
		add_key(annotator, *line);
	add_key(annotator, (struct sheet_line){ { "", "" }, "", "(line unknown)" });
	add_key(annotator, (struct sheet_line){ { "", "" }, "", "(other code)" });
}

/* A line without samples has no figures, which reads better than zeros. */
static struct row *row_for(struct table *table, uint32_t key)
{
	struct row *row = table_find_entry(table, key);

	if (row)
		return row;
	row = table_new_row(table, key, ROW_ENTRY);
	row_state(row);
	return row;
}

static bool is_worth_showing(const struct sheet *sheet, const struct table *table, uint32_t line)
{
	for (uint32_t i = line - MIN(line, CONTEXT); i <= line + CONTEXT && i < sheet->lines.nr;
	     i++)
		if (*sheet->lines.at[i].edit || table_find_entry(table, i))
			return true;
	return !line;
}

static uint32_t add_fold(struct annotator *annotator, uint32_t nr_lines)
{
	char *text = must_asprintf("(%u %s)", nr_lines,
				   annotator->sheet.of_source ? "lines" : "instructions");
	uint32_t key = add_key(annotator, (struct sheet_line){ { "", "" }, "folded", text });

	free(text);
	return key;
}

static void put_in_order(struct annotator *annotator, struct table *table)
{
	const struct sheet *sheet = &annotator->sheet;
	uint32_t nr_lines = (uint32_t)sheet->lines.nr;

	table->keys = annotator->keys;
	array_for_each(row, &table->entries)
		(*row)->key = table->keys->keys.at[(*row)->key_id].values;
	table->entries.nr = 0;
	table->in_order = true;
	table->annotated = arena_copy(&table->storage, span_of(annotator->subject.name));
	/* The row of other code counts in the total, but is no entry. */
	for (uint32_t line = 0, end; line < nr_lines; line = end) {
		for (end = line; end < nr_lines && !is_worth_showing(sheet, table, end);)
			end++;
		if (end - line < SHORTEST_FOLD)
			end = line + 1;
		array_push(&table->entries,
			   row_for(table, end > line + 1 ? add_fold(annotator, end - line) : line));
	}
	if (table_find_entry(table, nr_lines))
		array_push(&table->entries, table_find_entry(table, nr_lines));
}

static void add_remarks(const struct annotator *annotator, struct table *table)
{
	const struct definition *sides = annotator->subject.sides;
	const struct definition *function = &sides[sides[1].name != NULL];
	const struct sheet *sheet = &annotator->sheet;

	findings_add(&table->remarks, NAN, "%s of %s%s%s, %s",
		     sheet->of_source ? "lines" : "instructions", function->name,
		     function->home ? " in " : "", function->home ? basename(function->home) : "",
		     annotator->has_callers ? "with what they call"
					    : "without what they call (record with -g)");
	if (annotator->has_skips)
		findings_add(&table->footer, NAN,
			     "Some stacks skip this function, so their lines were inferred from "
			     "its calls.");
	if (sheet->missing)
		findings_add(&table->footer, NAN,
			     "There are no source lines, since '%s' is missing or was edited after "
			     "a build.",
			     sheet->missing);
	else if (!sheet->of_source)
		findings_add(&table->footer, NAN, "For source lines, compile with -g.");
}

/* Puts runs whose keys are the sheet's lines in the place of the sides' own. */
static void charge_sides(struct annotator *annotator, const struct key_layout *layout,
			 const struct side *const shown[2], bool relative, struct store *store)
{
	struct skips skips = { &annotator->subject, &annotator->sheet, layout };

	skips_survey(&skips, 0, shown[0]);
	skips_survey(&skips, 1, shown[1]);
	array_for_each(side, &annotator->comparison->sides) {
		array_for_each(run, &side->runs) {
			struct hist lines = { 0 };

			annotator->has_callers |=
				charge_lines(&skips, side == shown[1], run, relative, &lines);
			*run = store_take(store, &lines);
			hist_release(&lines);
		}
	}
	annotator->has_skips = skips.found_any;
	skips_release(&skips);
}

int annotation_build(struct comparison *comparison, struct key_set *keys,
		     const struct annotation_request *request, struct comparison_options options,
		     struct error *err)
{
	const side_list *all = &comparison->sides;
	struct pair_choice pair = request->pair.chosen
					  ? request->pair
					  : (struct pair_choice){ .variant = all->nr - 1 };
	const struct side *sides[2] = { &all->at[pair.base], &all->at[pair.variant] };
	struct annotator annotator = { comparison, keys };
	struct store charged = { 0 };
	int ret = -1;

	if (all->nr > 2 && !pair.chosen)
		return error_set(err, "there are %zu sides; choose two with --sides", all->nr);
	array_for_each(rename, request->renames)
		if (rename->side == pair.variant && !pair.base)
			array_push(&annotator.subject.renames, rename);
	if (subject_find(&annotator.subject, request->name, sides, request->layout, err) < 0)
		goto done;
	sheet_make(&annotator.sheet, &annotator.subject);
	if (!annotator.sheet.lines.nr) {
		error_format(err, "neither the source nor the instructions of '%s' can be read",
			     request->name);
		goto done;
	}
	charge_sides(&annotator, request->layout, sides, options.relative, &charged);
	comparison->keys.layout.nr = 0;
	key_layout_add_id(&comparison->keys.layout, FIELD_LINE);
	options.pairing = (struct pairing_options){ .exact_names = true };
	if (comparison_build(comparison, &options, err) < 0)
		goto done;
	make_keys(&annotator);
	array_for_each(table, &comparison->tables) {
		put_in_order(&annotator, *table);
		add_remarks(&annotator, *table);
	}
	ret = 0;
done:
	store_release(&charged);
	sheet_release(&annotator.sheet);
	subject_release(&annotator.subject);
	return ret;
}
