#include "util/compare/slowest-table.h"

#include "util/compare/build.h"

#include <math.h>

#define ADDED_FIELDS 4
#define NEARLY_ALL 0.9

struct candidate {
	const struct single_call *call;
	const struct row *row; /* that it counts towards */
};

typedef ARRAY(struct candidate) candidate_list;

/* By place in the key, the value that a row must have; or NULL. */
struct wanted {
	const char *values[MOST_KEY_FIELDS];
};

static int parse_zooms(struct wanted *wanted, const struct key_layout *key, const strlist *zooms,
		       struct error *err)
{
	array_for_each(zoom, zooms) {
		struct span value = span_of(*zoom), name;

		span_next(&value, '=', &name);
		int place = key_layout_find_name(key, name);

		if (place < 0)
			return error_set(err,
					 "--zoom: the rows are not by '%.*s'; add it with -s, or "
					 "choose the calls with --query",
					 SPAN_ARGS(name));
		wanted->values[place] = value.at;
	}
	return 0;
}

static bool is_wanted(const struct wanted *wanted, const struct row *row)
{
	for (size_t i = 0; i < row->table->keys->layout.nr; i++)
		if (wanted->values[i] && strcmp(wanted->values[i], row->key[i]) != 0)
			return false;
	return true;
}

static int by_slowness(const void *left, const void *right, void *context)
{
	const struct candidate *a = left, *b = right;
	int order = single_call_compare(a->call, b->call);

	(void)context;
	for (size_t i = 0; !order && i < a->row->table->keys->layout.nr; i++)
		order = strcmp(a->row->key[i], b->row->key[i]);
	return order;
}

static int by_start(const void *left, const void *right, void *context)
{
	const struct candidate *a = left, *b = right;

	(void)context;
	return COMPARE(a->call->start, b->call->start);
}

static bool is_explained_by(struct candidate outer, struct candidate inner)
{
	const struct single_call *a = outer.call, *b = inner.call;
	int name = key_layout_name(&outer.row->table->keys->layout);

	return b->start + b->duration <= a->start + a->duration && b->duration < a->duration &&
	       b->duration >= NEARLY_ALL * a->duration && !strcmp(a->rank, b->rank) &&
	       (*a->rank || a->source == b->source) && outer.row->key[name] != inner.row->key[name];
}

/* Does another call of its rank fill it, on whichever thread? A call on a file does its own work.
 */
static bool only_waits(struct candidate outer, const candidate_list *in_order)
{
	const struct single_call *call = outer.call;
	number latest = call->start + (1 - NEARLY_ALL) * call->duration;

	if (*call->file || isnan(latest))
		return false;
	for (size_t i = array_upper_bound(in_order, call->start, latest);
	     i-- && in_order->at[i].call->start >= call->start;)
		if (is_explained_by(outer, in_order->at[i]))
			return true;
	return false;
}

/* Stops once it has kept enough. */
static void drop_waits(candidate_list *found, size_t nr_wanted)
{
	candidate_list in_order = { 0 };
	size_t nr_kept = 0;

	array_for_each(candidate, found)
		if (!isnan(candidate->call->start))
			array_push(&in_order, *candidate);
	array_sort(&in_order, by_start, NULL);
	array_for_each(candidate, found)
		if (nr_kept < nr_wanted && !only_waits(*candidate, &in_order))
			found->at[nr_kept++] = *candidate;
	found->nr = nr_kept;
	array_release(&in_order);
}

static candidate_list slowest_of_side(const struct table *durations, size_t side,
				      const struct wanted *wanted,
				      const struct slowest_choice *choice)
{
	candidate_list found = { 0 };

	array_for_each(row, &durations->entries) {
		const struct slowest *kept = accum_slowest(row_pooled(*row, side, SCOPE_SELF));

		if (!kept || !is_wanted(wanted, *row))
			continue;
		array_for_each(call, &kept->innermost.calls)
			array_push(&found, (struct candidate){ call, *row });
		if (choice->zooms.nr)
			array_for_each(call, &kept->enclosing.calls)
				array_push(&found, (struct candidate){ call, *row });
	}
	array_sort(&found, by_slowness, NULL);
	if (!choice->zooms.nr)
		drop_waits(&found, choice->nr);
	found.nr = MIN(found.nr, choice->nr);
	return found;
}

static void add_value(struct strbuf *out, const struct field *field, struct candidate candidate)
{
	int place = key_layout_find_name(&candidate.row->table->keys->layout, span_of(field->name));
	const struct single_call *call = candidate.call;

	if (place >= 0)
		strbuf_addstr(out, candidate.row->key[place]);
	else if (field->id == FIELD_RANK)
		strbuf_addstr(out, call->rank);
	else if (field->id == FIELD_FILE)
		strbuf_addstr(out, call->file);
	else if (field->id == FIELD_START && !isnan(call->start))
		strbuf_addf(out, "%.6Lf", call->start / 1e9L);
	else if (field->id == FIELD_SIZE && !isnan(call->bytes))
		number_format_exact(out, call->bytes);
}

static uint32_t add_key(struct key_set *keys, struct candidate candidate)
{
	const char **values = arena_alloc(&keys->storage, keys->layout.nr * sizeof(*values));
	struct strbuf text = { 0 };

	for (size_t i = 0; i < keys->layout.nr; i++) {
		strbuf_reset(&text);
		add_value(&text, &keys->layout.fields[i], candidate);
		values[i] = dict_string(&keys->strings, strbuf_span(&text));
	}
	strbuf_release(&text);
	array_push(&keys->keys, (struct key){ values });
	return (uint32_t)keys->keys.nr - 1;
}

/* A call is of one run, so its duration is stated, and not averaged over the side's runs. */
static void add_row(struct table *table, uint32_t key, size_t side, number duration)
{
	struct row *row = table_entry(table, key);

	row_state(row)[side] = duration;
	accum_add(row_pool(row, side), duration, true);
}

static void lay_out(struct key_layout *layout, const struct key_layout *of_rows)
{
	key_layout_add_id(layout, FIELD_START);
	key_layout_add_id(layout, FIELD_RANK);
	key_layout_add_id(layout, FIELD_SIZE);
	for (const struct field *field = of_rows->fields; field < of_rows->fields + of_rows->nr;
	     field++)
		if (field->id != FIELD_RANK)
			layout->fields[layout->nr++] = *field;
	key_layout_add_id(layout, FIELD_FILE);
}

int comparison_add_slowest(struct comparison *comparison, struct key_set *keys,
			   const struct slowest_choice *choice, struct error *err)
{
	const struct table *durations = comparison_find_table(comparison, METRIC_DURATION);
	struct wanted wanted = { 0 };

	if (!durations)
		return error_set(err, "--slowest: the sides have no durations");
	if (comparison->keys.layout.nr > MOST_KEY_FIELDS - ADDED_FIELDS)
		return error_set(err, "--slowest: a key has at most %d fields here",
				 MOST_KEY_FIELDS - ADDED_FIELDS);
	if (parse_zooms(&wanted, &comparison->keys.layout, &choice->zooms, err) < 0)
		return -1;
	lay_out(&keys->layout, &comparison->keys.layout);

	struct table *table = comparison_add_table_like(durations, keys, METRIC_SLOWEST);

	table->in_order = true;
	table->keeps_columns = true;
	table->usual_columns = table->nr_sides > 1 ? "baseline,variant" : "baseline";
	findings_add(&table->remarks, NAN, "the slowest calls of each side%s",
		     choice->zooms.nr ? "" : ", without those that enclose or await others");
	for (size_t side = 0; side < table->nr_sides; side++) {
		candidate_list found = slowest_of_side(durations, side, &wanted, choice);

		array_for_each(candidate, &found)
			add_row(table, add_key(keys, *candidate), side, candidate->call->duration);
		array_release(&found);
	}
	return 0;
}
