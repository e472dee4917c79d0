#include "ui/report/about.h"

#include "util/compare/call-tree.h"
#include "util/series/history.h"

const char *about_metric(const struct view *view)
{
	return view->table->metric.name;
}

void about_options(const struct view *view, struct strbuf *out)
{
	const struct view_options *options = view->options;
	const struct column *order = view->outline.order.at;

	strbuf_addstr(out, about_metric(view));
	if (view_has_stacks(view))
		strbuf_addf(out, ", %s, %s", options->scope == SCOPE_SELF ? "self" : "inclusive",
			    relation_name(view_relation(view)));
	/* That rows are hidden matters more than their order, which the titles show too. */
	if (options->only)
		strbuf_addf(out, "  only %s", row_filter_name(options->only));
	if (options->pattern)
		strbuf_addstr(out, "  filtered");
	if (order)
		strbuf_addf(out, "  by %s%s",
			    order->type == &column_key ? view_key(view)->fields[order->field].name
						       : order->type->name,
			    options->reverse ? ", reversed" : "");
}

bool about_has_callers(const struct view *view)
{
	const struct table *table = view_table_with_stacks(view);

	return table && call_tree_has_callers(table);
}

size_t about_nr_warnings(const struct view *view)
{
	return view->table->comparison->warnings.nr + view->table->comparison->notices.nr;
}

void about_sides(const struct view *view, headline_list *out)
{
	const struct history *history = view->table->history;
	const side_list *sides = history ? &history->chronology->points : view_all_sides(view);
	struct strbuf text = { 0 };

	headline_warnings(view, TONE_WORSE, out);
	array_for_each(side, sides) {
		size_t index = (size_t)(side - sides->at);
		const char *role = index ? "variant" : "baseline";

		strbuf_addstr(&text, history ? history_point_name(history, index) : side->label);
		headline_add(out, history ? "point" : role, &text, TONE_PLAIN);
		array_for_each(path, &side->paths) {
			strbuf_addf(&text, "path: %s", *path);
			headline_add(out, "", &text, TONE_DIM);
		}
		headline_facts(side, out);
	}
	headline_across_tables(view, out);
	headline_totals(view, true, out);
	headline_footer(view, out);
}
