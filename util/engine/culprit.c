#include "util/engine/culprit.h"

#include "util/cause/spans.h"
#include "util/cause/why/why.h"
#include "util/code/routine.h"
#include "util/compare/outliers.h"
#include "util/verdict/verdict.h"

/* Reading this many again, and nesting them, takes about a second. */
#define MOST_SPANS_UNASKED 500000

static const struct table *table_to_explain(const struct comparison *comparison,
					    const struct question *question,
					    const struct sources *sources)
{
	const struct record_folder *folder = sources->options.folder;
	const struct table *table = NULL;

	if (question->metrics.nr)
		table = comparison_find_table(comparison, question->metrics.at[0]);
	else if (folder && folder->off_cpu)
		table = comparison_find_table(comparison, METRIC_OFF_CPU);
	return table && !table_is_of_runs(table) ? table : comparison->tables.at[0];
}

/* Of several variants, the costliest. Of a split, the two sides that its table shows. */
static struct side_pair pair_to_explain(const struct answer *answer,
					const struct question *question, const struct table *table)
{
	struct pair_choice choice = answer->pair;
	struct side_pair pair = { 0, 1 };

	if (!choice.chosen && question->split && table->nr_sides > 2)
		choice = outlying_pair(table);
	if (choice.chosen)
		return (struct side_pair){ choice.base, choice.variant };
	for (size_t side = 2; side < table->nr_sides; side++)
		if (row_value(table->total, side, SCOPE_SELF) >
		    row_value(table->total, pair.variant, SCOPE_SELF))
			pair.variant = side;
	return pair;
}

int culprit_find(struct answer *answer, const struct inquiry *inquiry,
		 const struct sources *sources, const side_list *runs, struct error *err)
{
	if (runs->nr < 2)
		return error_set(err, "--why compares two sides, and --report has one");

	const struct table *table =
		table_to_explain(&answer->comparison, inquiry->question, sources);
	struct side_pair pair = pair_to_explain(answer, inquiry->question, table);

	if (!table->sides[pair.base].nr_runs || !table->sides[pair.variant].nr_runs)
		return error_set(err, "--why: one of the two sides has no %s", table->metric.name);
	if (sources->inputs.at[0].reader->is_trace)
		return spans_explain(table, pair, runs, &inquiry->detailed, err);
	why_slower(table, pair, runs, &inquiry->detailed);
	return 0;
}

void culprit_take(struct comparison *to, struct comparison *from)
{
	const struct table *table = comparison_find_table(to, from->causes.table->metric.name);

	array_for_each(warning, &from->warnings)
		strlist_add_once(&to->warnings, span_of(*warning));
	if (!table)
		return;
	to->causes = from->causes;
	to->causes.table = table;
	from->causes = (struct causes){ 0 };
}

bool sides_differ_in_code(const side_list *sides)
{
	bool differ = false;

	for (size_t side = 1; side < sides->nr && !differ; side++) {
		struct builds builds = { 0 };

		builds_pair(&builds, &sides->at[0], &sides->at[side]);
		array_for_each(pair, &builds.pairs)
			differ |= build_pair_binary(*pair, 0) != build_pair_binary(*pair, 1);
		builds_release(&builds);
	}
	return differ;
}

/* With few runs a trace has only its wall time and `suspect` to show a change. */
static bool has_grown(const struct table *table, struct side_pair pair, bool is_trace)
{
	const struct comparison *comparison = table->comparison;

	if (is_trace && side_wall_time(&comparison->sides.at[pair.variant]) >
				(1 + comparison->rules.min_change) *
					side_wall_time(&comparison->sides.at[pair.base]))
		return true;
	array_for_each(row, &table->entries) {
		struct judgement judgement = row_judgement(*row, pair);

		if (judgement.verdict == VERDICT_WORSE ||
		    (is_trace && verdict_is_significant(judgement.verdict) &&
		     row_value(*row, pair.variant, SCOPE_SELF) >
			     row_value(*row, pair.base, SCOPE_SELF)))
			return true;
	}
	return row_judgement(table->total, pair).verdict == VERDICT_WORSE;
}

static bool is_cheap_to_seek(const struct answer *answer, const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (input->is_summary)
			return false;
	return sources_can_be_read_again(sources) &&
	       (sources->inputs.at[0].reader->is_trace
			? answer->effort.nr_records <= MOST_SPANS_UNASKED
			: answer->has_other_code);
}

enum culprit_prospect culprit_prospect(const struct answer *answer, const struct question *question,
				       const struct sources *sources)
{
	bool is_trace = sources->inputs.at[0].reader->is_trace;
	bool is_cheap = is_cheap_to_seek(answer, sources);

	if (answer->comparison.sides.nr < 2 || !answer->comparison.tables.nr || question->split ||
	    question->comparator || question->annotate || !(is_cheap || is_trace))
		return CULPRIT_NONE;

	const struct table *table = table_to_explain(&answer->comparison, question, sources);

	if ((is_trace && strcmp(table->metric.unit, "ns") != 0) ||
	    !has_grown(table, pair_to_explain(answer, question, table), is_trace))
		return CULPRIT_NONE;
	return is_cheap ? CULPRIT_AT_HAND : CULPRIT_ON_REQUEST;
}
