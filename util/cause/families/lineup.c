#include "util/cause/families/lineup.h"

#include "util/pair/names.h"

/* Of a side's total. */
#define LISTED_SHARE 0.001
#define NOTABLE_SHARE 0.01
#define NOTABLE_SHARE_WITH_CODE 0.0025

/* Each of one side's is compared with each of the other's. */
#define MOST_LONE 64

#define ENOUGH_SAMPLES 10

struct identity {
	const char *object, *name;
};

static struct identity identity_of(const struct row *row)
{
	const struct key_layout *layout = &row->table->keys->layout;
	int object = key_layout_find(layout, FIELD_DSO);

	return (struct identity){ object < 0 ? NULL : row->key[object],
				  row->key[key_layout_find(layout, FIELD_SYMBOL)] };
}

struct function *lineup_find(const struct lineup *lineup, const struct row *row)
{
	struct identity identity = identity_of(row);
	uint32_t id = dict_find(&lineup->ids, BYTES_OF(identity));

	return id == NO_ID ? NULL : &lineup->functions.at[id];
}

static bool is_listed(const struct lineup *lineup, const struct row *row)
{
	for (int side = 0; side < 2; side++) {
		size_t own = lineup->sides[side];
		number least =
			LISTED_SHARE * accum_sum(row_pooled(lineup->table->total, own, SCOPE_SELF));

		if (accum_sum(row_pooled(row, own, SCOPE_INCLUSIVE)) > least)
			return true;
	}
	return !lineup->has_a_row_each;
}

static void add_row(struct lineup *lineup, struct row *row)
{
	struct identity identity = identity_of(row);
	uint32_t id = dict_intern(&lineup->ids, BYTES_OF(identity));

	if (id == lineup->functions.nr)
		array_push(&lineup->functions, (struct function){ identity.object, identity.name });
	struct function *function = &lineup->functions.at[id];

	array_push(&function->rows, row);
	for (int side = 0; side < 2; side++) {
		size_t own = lineup->sides[side];

		function->self[side] += (double)row_value(row, own, SCOPE_SELF);
		function->inclusive[side] += (double)row_value(row, own, SCOPE_INCLUSIVE);
		function->nr_records[side] += MAX(row_pooled(row, own, SCOPE_SELF)->count,
						  row_pooled(row, own, SCOPE_INCLUSIVE)->count);
	}
}

static int dearest_first(const void *left, const void *right, void *side)
{
	const struct function *a = *(struct function *const *)left;
	const struct function *b = *(struct function *const *)right;
	int order = COMPARE(b->inclusive[*(int *)side], a->inclusive[*(int *)side]);

	return order ? order : strcmp(a->name, b->name);
}

static void list_lone(struct lineup *lineup, int side)
{
	function_list *lone = &lineup->lone[side];

	array_for_each(function, &lineup->functions)
		if (function->inclusive[side] > 0 && !function->nr_records[!side] &&
		    *function->name && strcmp(function->name, UNRESOLVED) != 0)
			array_push(lone, function);
	array_sort(lone, dearest_first, &side);
	lone->nr = MIN(lone->nr, MOST_LONE);
}

void lineup_init(struct lineup *lineup, const struct comparison *comparison, size_t variant)
{
	field_set fields = key_layout_fields(&comparison->keys.layout);
	struct table *table = comparison->tables.nr ? comparison->tables.at[0] : NULL;

	*lineup = (struct lineup){ .sides = { 0, variant } };
	if (!table || table->metric.kind != METRIC_ADDITIVE || !table->sides[variant].nr_runs ||
	    !(fields & FIELD_BIT(FIELD_SYMBOL)))
		return;
	lineup->table = table;
	lineup->has_a_row_each = !(fields & ~(FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_DSO)));
	array_for_each(row, &table->entries)
		if (is_listed(lineup, *row))
			add_row(lineup, *row);
	list_lone(lineup, 0);
	list_lone(lineup, 1);
	builds_pair(&lineup->builds, &comparison->sides.at[0], &comparison->sides.at[variant]);
}

void lineup_release(struct lineup *lineup)
{
	array_for_each(function, &lineup->functions)
		array_release(&function->rows);
	array_release(&lineup->functions);
	array_release(&lineup->lone[0]);
	array_release(&lineup->lone[1]);
	dict_release(&lineup->ids);
	builds_release(&lineup->builds);
}

bool function_is_notable(struct lineup *lineup, struct function *function, int side)
{
	number total = row_value(lineup->table->total, lineup->sides[side], SCOPE_SELF);

	return function->inclusive[side] >= NOTABLE_SHARE * total ||
	       (function->inclusive[side] >= NOTABLE_SHARE_WITH_CODE * total &&
		function_code(lineup, function));
}

bool function_is_well_sampled(const struct lineup *lineup, const struct function *function,
			      int side)
{
	return lineup->table->metric.records != RECORD_SAMPLE ||
	       function->nr_records[side] >= ENOUGH_SAMPLES;
}

/* Rows have the baseline's name for an object, unless only the variant has it. */
static struct build_pair *find_build(const struct lineup *lineup, const char *name)
{
	for (int side = 0; side < 2; side++) {
		array_for_each(run,
			       &lineup->table->comparison->sides.at[lineup->sides[side]].runs) {
			const struct object *object = objects_find(&run->objects, span_of(name));

			if (object && object->binary)
				return builds_find(&lineup->builds, side, object->binary);
		}
	}
	return NULL;
}

static void look_up(struct function *function, struct build_pair *build)
{
	static const struct routine_pair untouched = { .change = CODE_SAME };
	bool is_one_binary = build_pair_binary(build, 0) == build_pair_binary(build, 1);
	const struct routine_pair *code = is_one_binary && function->object
						  ? &untouched
						  : build_pair_named(build, function->name);

	if (code && code->change != CODE_UNKNOWN) {
		function->build = build;
		function->code = code;
	}
}

const struct routine_pair *function_code(struct lineup *lineup, struct function *function)
{
	if (function->is_looked_up)
		return function->code;
	const struct build_pair *own =
		function->object ? find_build(lineup, function->object) : NULL;

	array_for_each(build, &lineup->builds.pairs)
		if (!function->code && (!function->object || *build == own))
			look_up(function, *build);
	function->is_looked_up = true;
	return function->code;
}

const struct listing *function_listing(struct lineup *lineup, struct function *function, int side)
{
	const struct routine_pair *code = function_code(lineup, function);

	return code && code->sides[side] ? build_pair_listing(function->build, code->sides[side])
					 : NULL;
}

bool function_is_built_only_on(struct lineup *lineup, struct function *function, int side)
{
	const struct routine_pair *code = function_code(lineup, function);

	return code && code->sides[side] && !code->sides[!side];
}
