#include "util/cause/families/roster.h"

#include "util/pair/names.h"

/* Of a side's total. */
#define LISTED_SHARE 0.001
#define NOTABLE_SHARE 0.01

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

struct function *roster_find(const struct roster *roster, const struct row *row)
{
	struct identity identity = identity_of(row);
	uint32_t id = dict_find(&roster->ids, BYTES_OF(identity));

	return id == NO_ID ? NULL : &roster->functions.at[id];
}

static bool is_listed(const struct roster *roster, const struct row *row)
{
	for (int side = 0; side < 2; side++) {
		size_t own = roster->sides[side];
		number least =
			LISTED_SHARE * accum_sum(row_pooled(roster->table->total, own, SCOPE_SELF));

		if (accum_sum(row_pooled(row, own, SCOPE_INCLUSIVE)) > least)
			return true;
	}
	return !roster->has_a_row_each;
}

static void add_row(struct roster *roster, struct row *row)
{
	struct identity identity = identity_of(row);
	uint32_t id = dict_intern(&roster->ids, BYTES_OF(identity));

	if (id == roster->functions.nr)
		array_push(&roster->functions, (struct function){ identity.object, identity.name });
	struct function *function = &roster->functions.at[id];

	array_push(&function->rows, row);
	for (int side = 0; side < 2; side++) {
		size_t own = roster->sides[side];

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

static void list_lone(struct roster *roster, int side)
{
	function_list *lone = &roster->lone[side];

	array_for_each(function, &roster->functions)
		if (function->inclusive[side] > 0 && !function->nr_records[!side] &&
		    *function->name && strcmp(function->name, UNRESOLVED) != 0)
			array_push(lone, function);
	array_sort(lone, dearest_first, &side);
	lone->nr = MIN(lone->nr, MOST_LONE);
}

void roster_init(struct roster *roster, const struct comparison *comparison, size_t variant)
{
	field_set fields = key_layout_fields(&comparison->keys.layout);
	struct table *table = comparison->tables.nr ? comparison->tables.at[0] : NULL;

	*roster = (struct roster){ .sides = { 0, variant } };
	if (!table || table->metric.kind != METRIC_ADDITIVE || !table->sides[variant].nr_runs ||
	    !(fields & FIELD_BIT(FIELD_SYMBOL)))
		return;
	roster->table = table;
	roster->has_a_row_each = !(fields & ~(FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_DSO)));
	array_for_each(row, &table->entries)
		if (is_listed(roster, *row))
			add_row(roster, *row);
	list_lone(roster, 0);
	list_lone(roster, 1);
	builds_pair(&roster->builds, &comparison->sides.at[0], &comparison->sides.at[variant]);
}

void roster_release(struct roster *roster)
{
	array_for_each(function, &roster->functions)
		array_release(&function->rows);
	array_release(&roster->functions);
	array_release(&roster->lone[0]);
	array_release(&roster->lone[1]);
	dict_release(&roster->ids);
	builds_release(&roster->builds);
}

bool function_is_notable(const struct roster *roster, const struct function *function, int side)
{
	return function->inclusive[side] >=
	       NOTABLE_SHARE * row_value(roster->table->total, roster->sides[side], SCOPE_SELF);
}

bool function_is_well_sampled(const struct roster *roster, const struct function *function,
			      int side)
{
	return roster->table->metric.records != RECORD_SAMPLE ||
	       function->nr_records[side] >= ENOUGH_SAMPLES;
}

/* Rows have the baseline's name for an object, unless only the variant has it. */
static struct build_pair *find_build(const struct roster *roster, const char *name)
{
	for (int side = 0; side < 2; side++) {
		array_for_each(run,
			       &roster->table->comparison->sides.at[roster->sides[side]].runs) {
			const struct object *object = hist_find_object(run, span_of(name));

			if (object && object->binary)
				return builds_find(&roster->builds, side, object->binary);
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

const struct routine_pair *function_code(struct roster *roster, struct function *function)
{
	if (function->is_looked_up)
		return function->code;
	const struct build_pair *own =
		function->object ? find_build(roster, function->object) : NULL;

	array_for_each(build, &roster->builds.pairs)
		if (!function->code && (!function->object || *build == own))
			look_up(function, *build);
	function->is_looked_up = true;
	return function->code;
}

const struct listing *function_listing(struct roster *roster, struct function *function, int side)
{
	const struct routine_pair *code = function_code(roster, function);

	return code && code->sides[side] ? build_pair_listing(function->build, code->sides[side])
					 : NULL;
}

bool function_is_built_only_on(struct roster *roster, struct function *function, int side)
{
	const struct routine_pair *code = function_code(roster, function);

	return code && code->change == (side ? CODE_NEW : CODE_GONE);
}
