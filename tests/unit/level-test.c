/* A level metric has one measurement a run, and a missing entry is unknown, not zero. */
#include "tests/unit/support.h"

#include "ui/report/headline.h"
#include "ui/view/render.h"
#include "util/base/alloc.h"
#include "util/compare/build.h"
#include "util/hist/project.h"

#include <math.h>

static struct store store;

static void add_run(struct side *side, number parse, number only_here, const char *own_name)
{
	static const struct metric latency = {
		.name = "latency", .unit = "ns", .kind = METRIC_LEVEL, .records = RECORD_RUN
	};
	struct hist run = { 0 };
	size_t metric = hist_add_metric(&run, &latency);

	accum_add(hist_entry(&run, metric, dict_intern(&run.keys, span_of("parse"))), parse, true);
	accum_add(hist_entry(&run, metric, dict_intern(&run.keys, span_of("sort"))), 10, true);
	accum_add(hist_entry(&run, metric, dict_intern(&run.keys, span_of(own_name))), only_here,
		  true);
	side_add_run(side, store_take(&store, &run), &run);
	hist_release(&run);
}

static void level_rows_average_runs_and_lead_with_a_geometric_mean(void **state)
{
	struct comparison comparison = { 0 };
	struct registry registry;
	struct view_options options = { .registry = &registry };
	struct strbuf line = { 0 }, cell = { 0 };
	headline_list headlines = { 0 };
	struct view view;
	struct error err;

	(void)state;
	assert_int_equal(registry_init(&registry, &err), 0);
	assert_int_equal(key_layout_add(&comparison.keys.layout, "name", ~(field_set)0, &err), 0);
	array_extend(&comparison.sides, 2);
	add_run(&comparison.sides.at[0], 90, 5, "old");
	add_run(&comparison.sides.at[0], 110, 7, "old");
	add_run(&comparison.sides.at[1], 144, 1e6, "new");
	assert_int_equal(comparison_build(&comparison, &(struct comparison_options){ 0 }, &err), 0);

	view_init(&view, comparison.tables.at[0], &options, NULL);
	const slot_list *slots = view_layout(&view, 0, 0);

	array_for_each(slot, slots) {
		view_render(&view, &view_lines(&view)->at[0], slot, &cell);
		strbuf_add_item(&line, strbuf_str(&cell));
	}
	assert_string_equal(strbuf_str(&line),
			    "100 ns, 144 ns, +44 ns, +44.0%, untested, │█████, "
			    "100 ns [90 ns;110 ns], 144 ns [144 ns;144 ns], parse");
	assert_string_equal(view_lines(&view)->at[2].row->key[0], "old");
	assert_true(isnan(row_value(view_lines(&view)->at[2].row, 1, SCOPE_SELF)));

	headline_totals(&view, true, &headlines);
	assert_string_equal(headlines.at[0].text, "geometric mean of 2 paired rows (+20.0%)");

	headline_list_release(&headlines);
	strbuf_release(&line);
	strbuf_release(&cell);
	view_release(&view);
	comparison_release(&comparison);
	store_release(&store);
	registry_release(&registry);
}

TEST_MAIN(cmocka_unit_test(level_rows_average_runs_and_lead_with_a_geometric_mean))
