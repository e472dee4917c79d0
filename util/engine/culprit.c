#include "util/engine/culprit.h"

#include "util/cause/why/why.h"
#include "util/code/routine.h"
#include "util/io/spool.h"
#include "util/verdict/verdict.h"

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

/* Of several variants, the costliest. */
static struct side_pair pair_to_explain(const struct answer *answer, const struct table *table)
{
	struct side_pair pair = { 0, 1 };

	if (answer->pair.chosen)
		return (struct side_pair){ answer->pair.base, answer->pair.variant };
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
	struct side_pair pair = pair_to_explain(answer, table);

	if (!table->sides[pair.base].nr_runs || !table->sides[pair.variant].nr_runs)
		return error_set(err, "--why: one of the two sides has no %s", table->metric.name);
	why_slower(table, pair, runs, &inquiry->detailed);
	return 0;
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

bool culprit_is_worth_seeking(const struct answer *answer, const struct question *question,
			      const struct sources *sources)
{
	const struct table *table = table_to_explain(&answer->comparison, question, sources);
	struct side_pair pair = pair_to_explain(answer, table);

	array_for_each(input, &sources->inputs)
		if (!sources->options.read_again && spool_is_needed(input->path))
			return false;
	array_for_each(row, &table->entries)
		if (row_judgement(*row, pair).verdict == VERDICT_WORSE)
			return true;
	return row_judgement(table->total, pair).verdict == VERDICT_WORSE;
}
