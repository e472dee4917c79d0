#include "util/cause/why/charges.h"

#include "util/base/alloc.h"
#include "util/compare/build.h"

#include <stdio.h>

#define OF_EDIT 'e'
#define OF_REST 'r'

static uint32_t key_for(struct hist *run, const struct samples *samples, const struct blame *blames,
			uint32_t node)
{
	const struct blame *blame = &blames[node];
	char key[16];
	int len = snprintf(key, sizeof(key), "%c%u", blame->holds ? OF_EDIT : OF_REST,
			   blame->holds ? blame->claim.function
					: samples_frame(samples, node).function);

	return dict_intern(&run->keys, (struct span){ key, (size_t)len + 1 });
}

uint32_t charge_function(const struct row *row)
{
	return (uint32_t)strtoul(row->key[0] + 1, NULL, 10);
}

bool charge_is_of_edit(const struct row *row)
{
	return row->key[0][0] == OF_EDIT;
}

number charge_diff(const struct row *row)
{
	return row_value(row, 1, SCOPE_SELF) - row_value(row, 0, SCOPE_SELF);
}

void charges_make(struct charges *charges, const struct samples *samples,
		  const struct program *program, const struct table *model, struct side_pair pair)
{
	const number divisors[] = { model->sides[pair.base].divisor,
				    model->sides[pair.variant].divisor };
	const struct comparison_options options = { .pairing.exact_names = true,
						    .rules = model->comparison->rules };
	size_t nr_runs = samples->nr_runs[0] + samples->nr_runs[1];
	struct hist *runs = must_calloc(nr_runs, sizeof(*runs));
	struct comparison *comparison = &charges->comparison;
	struct store store = { 0 };
	struct error ignored; /* the sides have their one metric in common */

	charges->blames = blame_stacks(samples, program);
	charges->before = must_calloc(stacks_size(&samples->stacks), sizeof(*charges->before));
	charges->growth = must_calloc(stacks_size(&samples->stacks), sizeof(*charges->growth));
	for (size_t run = 0; run < nr_runs; run++)
		hist_add_metric(&runs[run], &model->metric);
	array_for_each(sampled, &samples->list) {
		struct hist *run = &runs[sampled->side * samples->nr_runs[0] + sampled->run];
		number share = sampled->cost.weight /
			       (samples->nr_runs[sampled->side] * divisors[sampled->side]);

		accum_add_weight(
			hist_entry(run, 0, key_for(run, samples, charges->blames, sampled->node)),
			sampled->cost.count, sampled->cost.weight);
		charges->before[sampled->node] += (double)(sampled->side ? 0 : share);
		charges->growth[sampled->node] += (double)(sampled->side ? share : -share);
	}
	key_layout_add_id(&comparison->keys.layout, FIELD_NAME);
	for (int side = 0; side < 2; side++)
		array_push(&comparison->sides,
			   (struct side){ .label = must_strdup(""), .work = divisors[side] });
	for (size_t run = 0; run < nr_runs; run++)
		side_add_run(&comparison->sides.at[run >= samples->nr_runs[0]],
			     store_take(&store, &runs[run]), NULL);
	comparison_build(comparison, &options, &ignored);
	store_release(&store);
	for (size_t run = 0; run < nr_runs; run++)
		hist_release(&runs[run]);
	free(runs);
}

const struct table *charges_table(const struct charges *charges)
{
	return charges->comparison.tables.at[0];
}

void charges_release(struct charges *charges)
{
	comparison_release(&charges->comparison);
	free(charges->blames);
	free(charges->before);
	free(charges->growth);
	*charges = (struct charges){ 0 };
}
