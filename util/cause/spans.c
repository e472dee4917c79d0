#include "util/cause/spans.h"

#include "util/base/alloc.h"
#include "util/compare/nets.h"
#include "util/hist/project.h"
#include "util/verdict/verdict.h"

#include <fnmatch.h>
#include <math.h>

#define MOST_CAUSES 5
#define LONGEST_PATH 64
#define LEAST_PART 0.2 /* of the largest cause */
#define MOST_OF_IT 0.6
#define REPEATS_WITHIN 0.1

/* The places of the fields in the key of `spans` and of `places`. */
enum {
	CATEGORY,
	NAME,
};

/* The same runs twice: by span with stacks, and by all the fields without. */
struct study {
	struct comparison spans, places;
	struct store span_store, place_store;
	struct side_pair pair;
	struct causes *causes;
	const char *metric; /* by which a span holds a change alone */
};

static number growth(const struct study *study, const struct row *row)
{
	return row_value(row, study->pair.variant, SCOPE_SELF) -
	       row_value(row, study->pair.base, SCOPE_SELF);
}

static int tabulate(struct comparison *out, struct store *store, const side_list *runs,
		    struct projection projection, const struct table *model, struct error *err)
{
	const struct comparison_options options = { .rules = model->comparison->rules };

	out->keys.layout = *projection.to;
	project_sides(&out->sides, runs, &projection, store);
	for (size_t side = 0; side < runs->nr; side++)
		out->sides.at[side].work = model->sides[side].divisor;
	return comparison_build(out, &options, err);
}

/* Only a summary can lack self time. */
static const struct table *own_cost(const struct study *study, const struct comparison *comparison)
{
	const struct table *own = comparison_find_table(comparison, study->metric);

	return own ? own : comparison->tables.at[0];
}

static bool is_of_elapsed_time(const struct study *study)
{
	return !strcmp(study->metric, METRIC_SELF);
}

static const char *keep(struct study *study, const char *text)
{
	return arena_copy(&study->causes->strings, span_of(text));
}

/* Goes up while one caller holds most of what the span added. */
static void find_path(struct study *study, struct cause *cause, struct row *row)
{
	while (cause->path.nr < LONGEST_PATH) {
		struct row *heaviest = NULL;

		array_for_each(caller, row_children(row, RELATION_CALLERS))
			if (growth(study, *caller) >= MOST_OF_IT * cause->diff &&
			    (!heaviest || growth(study, *caller) > growth(study, heaviest)))
				heaviest = *caller;
		if (!(row = heaviest))
			break;
		array_extend(&cause->path, cause->path.nr + 1);
		memmove(cause->path.at + 1, cause->path.at,
			(cause->path.nr - 1) * sizeof(*cause->path.at));
		cause->path.at[0] = (struct span_name){ keep(study, row->key[CATEGORY]),
							keep(study, row->key[NAME]) };
	}
}

/*
 * Keeps the rows with the one value of a field that holds most of the change, and returns that.
 * NULL if none does, if there is only one, or if the time merely moved from one value to another.
 */
static const char *narrow(struct study *study, row_list *rows, int field, number diff)
{
	int place = key_layout_find(&study->places.keys.layout, field);
	ARRAY(number) sums = { 0 };
	struct dict values = { 0 }, of_variant = { 0 };
	const char *found = NULL;
	number gains = 0;
	size_t kept = 0;

	for (size_t i = 0; place >= 0 && i < rows->nr; i++) {
		uint32_t id = dict_intern(&values, span_of(rows->at[i]->key[place]));

		array_extend(&sums, (size_t)id + 1);
		sums.at[id] += growth(study, rows->at[i]);
		if (row_measure(rows->at[i], study->pair.variant, SCOPE_SELF))
			dict_add(&of_variant, dict_key(&values, id));
	}
	array_for_each(sum, &sums)
		gains += MAX(*sum, 0);
	for (uint32_t id = 0; id < sums.nr; id++) {
		bool tells = dict_key(&values, id).len &&
			     (dict_size(&of_variant) > 1 || field == FIELD_FILE);

		if (tells && sums.at[id] >= MOST_OF_IT * MAX(diff, gains))
			found = keep(study, dict_key(&values, id).at);
	}
	for (size_t i = 0; found && i < rows->nr; i++)
		if (!strcmp(rows->at[i]->key[place], found))
			rows->at[kept++] = rows->at[i];
	rows->nr = found ? kept : rows->nr;
	array_release(&sums);
	dict_release(&values);
	dict_release(&of_variant);
	return found;
}

static bool is_span(const struct row *row, struct span_name span)
{
	const struct key_layout *layout = &row->table->keys->layout;
	int category = key_layout_find(layout, FIELD_CAT),
	    name = key_layout_find(layout, FIELD_NAME);

	return (category < 0 || !strcmp(row->key[category], span.category)) &&
	       !strcmp(row->key[name], span.name);
}

/* The variant's host for a rank, if it ran on more than one. */
static const char *host_of(struct study *study, const char *rank)
{
	const struct key_layout *layout = &study->places.keys.layout;
	int rank_at = key_layout_find(layout, FIELD_RANK),
	    host_at = key_layout_find(layout, FIELD_HOST);
	const char *own = NULL, *any = NULL;
	bool has_several = false;

	if (!rank || host_at < 0)
		return NULL;
	array_for_each(row, &own_cost(study, &study->places)->entries) {
		const char *host = (*row)->key[host_at];

		if (!*host || !row_measure(*row, study->pair.variant, SCOPE_SELF))
			continue;
		has_several |= any && strcmp(any, host) != 0;
		any = host;
		own = strcmp((*row)->key[rank_at], rank) ? own : host;
	}
	return has_several && own ? keep(study, own) : NULL;
}

static void find_whereabouts(struct study *study, struct cause *cause)
{
	row_list rows = { 0 };

	array_for_each(row, &own_cost(study, &study->places)->entries)
		if (is_span(*row, (struct span_name){ cause->category, cause->function }))
			array_push(&rows, *row);
	cause->where.rank = narrow(study, &rows, FIELD_RANK, cause->diff);
	cause->where.host = host_of(study, cause->where.rank);
	cause->where.phase = narrow(study, &rows, FIELD_PHASE, cause->diff);
	cause->where.file = narrow(study, &rows, FIELD_FILE, cause->diff);
	array_release(&rows);
}

static bool is_collective(const char *name)
{
	return !fnmatch("nccl*", name, FNM_CASEFOLD) || !fnmatch("gloo:*", name, FNM_CASEFOLD);
}

static bool is_known_to_wait(const char *name)
{
	/* A copy from the GPU to pageable memory waits for all the work before it. */
	static const char *const patterns[] = {
		"*barrier*",   "*synchronize*", "*_wait*",	 "wait*",	   "*[ .:]wait*",
		"mpi_all*",    "mpi_recv",	"mpi_bcast",	 "mpi_reduce",	   "*_join",
		"cudamemcpy*", "hipmemcpy*",	"*stream sync*", "*context sync*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (!fnmatch(patterns[i], name, FNM_CASEFOLD))
			return true;
	return is_collective(name);
}

static const char *outermost(const struct cause *cause)
{
	return cause->path.nr ? cause->path.at[0].name : cause->function;
}

/* A program hands these to another thread, and later waits for them. */
static bool runs_in_background(const struct cause *cause)
{
	return is_io_category(span_of(cause->category)) || is_collective(cause->function);
}

/* Did it gain its time while such work on another thread of its rank gained as much? */
static bool waits_for_thread(const struct causes *causes, const struct cause *cause)
{
	array_for_each(other, &causes->list)
		if (runs_in_background(other) && !runs_in_background(cause) &&
		    strcmp(outermost(other), outermost(cause)) != 0 &&
		    other->diff >= MOST_OF_IT * cause->diff &&
		    span_equal(span_of(other->where.rank), span_of(cause->where.rank)))
			return true;
	return false;
}

static int by_growth(const void *left, const void *right, void *study)
{
	const struct row *const *a = left, *const *b = right;
	int order = COMPARE(growth(study, *b), growth(study, *a));

	return order ? order : strcmp((*a)->key[NAME], (*b)->key[NAME]);
}

/* Several ranks may wait for one, so a wait often exceeds the work that it waits for. */
static int work_first(const void *left, const void *right, void *context)
{
	const struct cause *a = left, *b = right;
	const number *delay = context;
	bool leads[] = { !a->is_waiting && a->diff >= MOST_OF_IT * *delay,
			 !b->is_waiting && b->diff >= MOST_OF_IT * *delay };

	return leads[0] != leads[1] ? COMPARE(leads[1], leads[0])
	       : a->diff != b->diff ? COMPARE(b->diff, a->diff)
				    : strcmp(a->function, b->function);
}

/* What the wall time grew by, if that is a change that counts; otherwise 0. */
static number delay_of(const struct study *study, const struct table *table, number added)
{
	const struct comparison *comparison = table->comparison;
	struct side_pair pair = study->pair;
	number before = side_wall_time(&comparison->sides.at[pair.base]);
	number delay = side_wall_time(&comparison->sides.at[pair.variant]) - before;

	/* The wall time is that of all calls, and its delay may lie in those that were left out. */
	if (!is_of_elapsed_time(study) ||
	    (table->sides[pair.variant].nr_filtered_out && added < MOST_OF_IT * delay))
		return 0;
	return delay >= comparison->rules.min_change * before ? delay : 0;
}

/* Does a span whose change is clear, and that waits for nothing, account for the delay? */
static bool is_explained(const struct causes *causes, const bool *is_clear, number delay)
{
	for (size_t i = 0; i < causes->list.nr; i++)
		if (is_clear[i] && !causes->list.at[i].is_waiting &&
		    causes->list.at[i].diff >= MOST_OF_IT * delay)
			return true;
	return false;
}

/* Noise that is summed over many ranks can be as large as the delay. */
static void drop_unclear(struct causes *causes, const bool *is_clear)
{
	size_t kept = 0;

	for (size_t i = 0; i < causes->list.nr; i++) {
		struct cause *cause = &causes->list.at[i];

		if (is_clear[i] || cause->is_waiting || cause->where.rank)
			causes->list.at[kept++] = *cause;
		else
			array_release(&cause->path);
	}
	causes->list.nr = kept;
}

static void list_causes(struct study *study, number delay)
{
	struct causes *causes = study->causes;
	row_list rows = own_cost(study, &study->spans)->entries;
	bool is_clear[MOST_CAUSES] = { 0 };
	number largest = 0;

	array_duplicate(&rows);
	array_sort(&rows, by_growth, study);
	array_for_each(row, &rows) {
		enum verdict verdict = row_judgement(*row, study->pair).verdict;
		struct cause cause = { .diff = growth(study, *row),
				       .verdict = verdict_name(verdict) };
		bool holds_the_delay = delay > 0 && cause.diff >= MOST_OF_IT * delay;

		if (cause.diff <= 0 || causes->list.nr == MOST_CAUSES ||
		    !(holds_the_delay ||
		      (verdict_is_significant(verdict) && cause.diff >= LEAST_PART * largest)))
			continue;
		/* Too few runs for a test leave only its match with the wall time. */
		if (!verdict_is_significant(verdict) &&
		    !row_judgement((*row)->table->total, study->pair).verdict)
			cause.verdict = verdict_name(VERDICT_SUSPECT);
		largest = MAX(largest, cause.diff);
		cause.function = cause.symbol = keep(study, (*row)->key[NAME]);
		cause.category = keep(study, (*row)->key[CATEGORY]);
		find_path(study, &cause, *row);
		find_whereabouts(study, &cause);
		is_clear[causes->list.nr] = verdict_is_significant(verdict);
		array_push(&causes->list, cause);
	}
	array_for_each(cause, &causes->list)
		cause->is_waiting =
			is_of_elapsed_time(study) &&
			(is_known_to_wait(cause->function) || waits_for_thread(causes, cause));
	if (is_explained(causes, is_clear, delay))
		drop_unclear(causes, is_clear);
	array_sort(&causes->list, work_first, delay > 0 ? &delay : &largest);
	array_release(&rows);
}

static number gpu_growth(const struct comparison *comparison, struct side_pair pair)
{
	return side_activity(&comparison->sides.at[pair.variant], GPU_BUSY) /
		       side_activity(&comparison->sides.at[pair.base], GPU_BUSY) -
	       1;
}

static void conclude(struct study *study, const struct table *table)
{
	number added = 0;
	struct causes *causes = study->causes;

	array_for_each(row, &own_cost(study, &study->spans)->entries)
		added += growth(study, *row);
	number delay = delay_of(study, table, added);

	list_causes(study, delay);
	causes->got_slower = causes->list.nr || delay > 0;
	causes->is_sure = causes->list.nr && MAX(delay, added) > 0 &&
			  2 * causes->list.at[0].diff >= (delay > 0 ? delay : added);
	if (!comparison_find_table(&study->spans, study->metric))
		strlist_addf(&causes->advice, "to tell a span from those around it, summarize the "
					      "runs without --no-stacks");
	if (causes->got_slower && !causes->list.nr)
		strlist_addf(&causes->advice,
			     "no span holds the added time, so it lies between the traced calls");
	if (is_of_elapsed_time(study) &&
	    gpu_growth(table->comparison, study->pair) >= table->comparison->rules.min_change)
		strlist_addf(&causes->advice, "the GPU was busy for longer; --metric gpu names the "
					      "operators behind that");
}

int spans_explain(const struct table *table, struct side_pair pair, const side_list *runs,
		  const struct key_layout *layout, struct error *err)
{
	struct study study = { .pair = pair, .causes = &table->comparison->causes };
	struct key_layout by_span = { 0 };
	int ret = -1;

	study.metric = table->metric.kind == METRIC_OVERLAPPING ? METRIC_SELF : table->metric.name;
	key_layout_add_id(&by_span, FIELD_CAT);
	key_layout_add_id(&by_span, FIELD_NAME);
	*study.causes = (struct causes){ table, pair };
	study.causes->phase_noun = keep(&study, side_phase_noun(&runs->at[pair.variant]));
	if (tabulate(&study.spans, &study.span_store, runs,
		     (struct projection){ layout, &by_span, true, true }, table, err) == 0 &&
	    tabulate(&study.places, &study.place_store, runs,
		     (struct projection){ layout, layout, false, true }, table, err) == 0) {
		conclude(&study, table);
		ret = 0;
	}
	comparison_release(&study.spans);
	comparison_release(&study.places);
	store_release(&study.span_store);
	store_release(&study.place_store);
	return ret;
}

/* NULL unless it is the only one, and no net row has it yet. */
static struct row *entry_of(const struct table *table, struct span_name span)
{
	struct row *found = NULL;

	array_for_each(row, &table->entries) {
		if (!is_span(*row, span))
			continue;
		if (found || row_net(*row))
			return NULL;
		found = *row;
	}
	return found;
}

static bool has_row(const row_list *rows, const struct row *wanted)
{
	array_for_each(row, rows)
		if (*row == wanted)
			return true;
	return false;
}

static void fold_path(const struct table *table, const struct cause *cause, struct side_pair pair)
{
	struct row *entry = entry_of(table, (struct span_name){ cause->category, cause->function });
	const struct study study = { .pair = pair };
	row_list repeats = { 0 };

	for (size_t i = 0; entry && i < cause->path.nr; i++) {
		struct row *row = entry_of(table, cause->path.at[i]);

		if (row && row != entry && !has_row(&repeats, row) &&
		    fabsl(growth(&study, row) - growth(&study, entry)) <=
			    REPEATS_WITHIN * growth(&study, entry))
			array_push(&repeats, row);
	}
	if (repeats.nr)
		table_add_path(entry, &repeats);
	if (entry && !strcmp(cause->verdict, verdict_name(VERDICT_SUSPECT)))
		row_links(entry)->is_suspected = true;
	array_release(&repeats);
}

void spans_fold_paths(struct comparison *comparison)
{
	const struct table *durations = comparison_find_table(comparison, METRIC_DURATION);

	if (durations && comparison->causes.table == durations && comparison->sides.nr == 2 &&
	    comparison->causes.phase_noun &&
	    key_layout_find(&comparison->keys.layout, FIELD_NAME) >= 0)
		array_for_each(cause, &comparison->causes.list)
			fold_path(durations, cause, comparison->causes.pair);
}
