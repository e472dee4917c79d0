#include "tools/dft-diff/reproduce.h"

#include "tools/common/shell.h"
#include "util/compare/slowest-table.h"

struct view_options reproduce_options(const struct view *view)
{
	struct view_options options = options_copy(view->options);
	const line_list *lines = view_lines(view);

	options.depth = 0;
	for (size_t i = 0; i < lines->nr; i++) {
		if (!lines->at[i].unfolded)
			continue;
		if (i && lines->at[i - 1].unfolded)
			array_last(&options.unfolded_lines).last = i;
		else
			array_push(&options.unfolded_lines, (struct line_range){ i, i });
	}
	return options;
}

static void add_choices(strlist *words, const char *flag, const struct column_choice *choices,
			size_t count)
{
	struct strbuf list = { 0 };

	for (size_t i = 0; i < count; i++) {
		strbuf_addstr(&list, i ? "," : "");
		choice_format(&choices[i], &list);
	}
	if (count)
		strlist_addf(words, "%s%s", flag, list.at);
	strbuf_release(&list);
}

static void add_flag(strlist *words, bool wanted, const char *flag)
{
	if (wanted)
		strlist_add(words, span_of(flag));
}

static void add_key(strlist *words, const struct key_layout *key,
		    const struct view_options *options)
{
	struct strbuf list = { 0 };

	for (const struct field *field = key->fields; field < key->fields + key->nr; field++) {
		strbuf_addf(&list, "%s%s", list.len ? "," : "", field->name);
		if (options->zoom[field->id])
			strlist_addf(words, "--zoom=%s=%s", field->name, options->zoom[field->id]);
	}
	strlist_addf(words, "--sort=%s", strbuf_str(&list));
	strbuf_release(&list);
}

static void add_columns(strlist *words, const struct view_options *options)
{
	add_choices(words, options->replace_default ? "--columns=" : "--columns=+",
		    options->columns.at, options->columns.nr);
	add_choices(words, "--compute=", options->computed.at, options->computed.nr);
	add_flag(words, options->formula, "--formula");
	add_flag(words, options->periods, "--period");
	add_flag(words, options->scope == SCOPE_INCLUSIVE, "--children");
	add_flag(words, options->style.ascii, "--ascii");
	add_flag(words, options->names == NAMES_SHORT, "--names=short");
	add_flag(words, options->verbose, "--verbose");
}

static void add_rows(strlist *words, const struct key_layout *key,
		     const struct view_options *options)
{
	int place = key_layout_find(key, options->order_field);

	if (options->pair.chosen)
		strlist_addf(words, "--sides=%zu,%zu", options->pair.base, options->pair.variant);
	if (options->order.type == &column_key && place >= 0)
		strlist_addf(words, "--order-by=%s", key->fields[place].name);
	else if (options->order.type != &column_key)
		add_choices(words, "--order-by=", &options->order, options->order.type != NULL);
	if (options->order_by_baseline || options->order_variant > 1)
		strlist_addf(words, "--order=%zu",
			     options->order_by_baseline ? 0 : options->order_variant);
	add_flag(words, options->reverse, "--reverse");
	add_flag(words, options->paired_only, "--baseline-only");
	if (options->only)
		strlist_addf(words, "--only=%s", row_filter_name(options->only));
	if (options->pattern)
		strlist_addf(words, "--grep=%s", regex_source(options->pattern));
	if (options->top)
		strlist_addf(words, "--top=%zu", options->top);
}

static void add_tree(strlist *words, const struct table *table, const struct view_options *options)
{
	struct strbuf list = { 0 };

	if (options->relation != RELATION_MEMBERS)
		strlist_addf(words, "--tree=%s", relation_name(options->relation));
	else if (!table->nested)
		return;
	strlist_add(words, span_of("--depth=0"));
	array_for_each(range, &options->unfolded_lines) {
		strbuf_addf(&list, "%s%zu", list.len ? "," : "", range->first + 1);
		if (range->last > range->first)
			strbuf_addf(&list, "-%zu", range->last + 1);
	}
	if (list.len)
		strlist_addf(words, "--unfold=%s", list.at);
	strbuf_release(&list);
}

void reproduce_command(const struct arguments *args, const struct table *table,
		       const struct view_options *options, const struct focus *focus,
		       struct strbuf *out)
{
	const struct key_layout *key = &table->keys->layout;
	strlist words = { 0 };

	strlist_add(&words, span_of("dft-diff"));
	array_for_each(word, &args->input_words)
		strlist_add(&words, span_of(*word));
	array_for_each(definition, &args->definitions)
		strlist_addf(&words, "--define=%s", *definition);
	if (*focus->times)
		strlist_addf(&words, "--time=%s", focus->times);
	if (table_is_of_calls(table))
		strlist_addf(&words, "--slowest=%zu", focus->nr_slowest);
	else
		strlist_addf(&words, "--metric=%s", table->metric.name);
	if (args->comparator.interval > 0)
		strlist_addf(&words, "--time-interval=%.0fns", args->comparator.interval);
	if (table->annotated)
		strlist_addf(&words, "--annotate=%s", table->annotated);
	else if (table_is_by_key(table) || table_is_of_calls(table))
		add_key(&words, &table->comparison->keys.layout, options);
	add_columns(&words, options);
	add_rows(&words, key, options);
	add_tree(&words, table, options);
	shell_join(out, &words);
	strlist_release(&words);
}
