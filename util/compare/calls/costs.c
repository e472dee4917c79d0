#include "util/compare/calls/costs.h"

#include "util/base/alloc.h"

/*
 * The samples are divided into blocks, of this many times the number of runs. Each block's sums are
 * kept, so even a very long range is quick to add up.
 */
#define SAMPLES_IN_A_BLOCK 256

struct sample {
	number weight;
	uint64_t count;
	uint32_t node;
	uint32_t run : 31;
	bool is_hidden : 1;
};

struct call_costs {
	const struct call_tree *tree;
	size_t nr_runs;
	ARRAY(struct sample) samples;
	uint32_t *starts;    /* by node, where its samples start; one more marks the end */
	struct cost *blocks; /* for each whole block of samples, the sum of each run */
};

struct call_costs *call_costs_new(const struct call_tree *tree, size_t nr_runs)
{
	struct call_costs *costs = must_calloc(1, sizeof(*costs));

	costs->tree = tree;
	costs->nr_runs = nr_runs;
	return costs;
}

void call_costs_add(struct call_costs *costs, uint32_t node, size_t run,
		    const struct stack_cost *cost)
{
	if (costs->samples.nr == UINT32_MAX)
		out_of_memory();
	if (cost->count || cost->weight > 0)
		array_push(&costs->samples, (struct sample){ cost->weight, cost->count, node,
							     (uint32_t)run, cost->is_hidden });
}

static void add_sample(struct cost *sum, const struct sample *sample)
{
	sum->count += sample->count;
	if (sample->is_hidden)
		sum->hidden += (double)sample->weight;
	else
		sum->weight += sample->weight;
}

/* A counting sort that moves the samples where they are, since they are most of the memory. */
static void sort_samples(struct call_costs *costs, const uint32_t *ids)
{
	uint32_t *starts = must_calloc((size_t)costs->tree->nr_nodes + 1, sizeof(*starts));
	struct sample *samples = costs->samples.at;

	array_for_each(sample, &costs->samples) {
		sample->node = ids[sample->node];
		starts[sample->node]++;
	}
	for (uint32_t node = 0; node < costs->tree->nr_nodes; node++)
		starts[node + 1] += starts[node];

	/* From here on, a sample's `node` is the place where it belongs. */
	for (size_t i = costs->samples.nr; i--;)
		samples[i].node = --starts[samples[i].node];
	for (uint32_t i = 0; i < costs->samples.nr; i++) {
		while (samples[i].node != i) {
			struct sample moved = samples[i];

			samples[i] = samples[moved.node];
			samples[moved.node] = moved;
		}
	}
	costs->starts = starts;
}

static size_t block_size(const struct call_costs *costs)
{
	return SAMPLES_IN_A_BLOCK * costs->nr_runs;
}

void call_costs_close(struct call_costs *costs, const uint32_t *ids)
{
	size_t size = block_size(costs), nr_blocks = costs->samples.nr / size;

	sort_samples(costs, ids);
	costs->blocks = must_calloc(nr_blocks * costs->nr_runs, sizeof(*costs->blocks));
	for (size_t i = 0; i < nr_blocks * size; i++)
		add_sample(&costs->blocks[i / size * costs->nr_runs + costs->samples.at[i].run],
			   &costs->samples.at[i]);
}

bool call_costs_any(const struct call_costs *costs, uint32_t first, uint32_t end)
{
	return costs->starts[first] < costs->starts[end];
}

static void add_samples(const struct call_costs *costs, size_t from, size_t to,
			struct run_sums *sums)
{
	for (const struct sample *sample = costs->samples.at + from; from < to; from++, sample++)
		add_sample(run_sums_at(sums, sample->run), sample);
}

static void add_block(const struct call_costs *costs, size_t block, struct run_sums *sums)
{
	for (uint32_t run = 0; run < costs->nr_runs; run++)
		cost_add(run_sums_at(sums, run), costs->blocks[block * costs->nr_runs + run]);
}

void call_costs_sum(const struct call_costs *costs, uint32_t first, uint32_t end,
		    struct run_sums *sums)
{
	size_t from = costs->starts[first], to = costs->starts[end], size = block_size(costs);

	if (to - from >= size) {
		size_t block = howmany(from, size);

		add_samples(costs, from, block * size, sums);
		for (; block < to / size; block++)
			add_block(costs, block, sums);
		from = block * size;
	}
	if (from < to)
		add_samples(costs, from, to, sums);
}

void call_costs_free(struct call_costs *costs)
{
	if (!costs)
		return;
	array_release(&costs->samples);
	free(costs->starts);
	free(costs->blocks);
	free(costs);
}

struct cost *run_sums_at(struct run_sums *sums, uint32_t run)
{
	if (run >= sums->is_listed.nr) {
		array_extend(&sums->by_run, (size_t)run + 1);
		array_extend(&sums->is_listed, (size_t)run + 1);
	}
	if (!sums->is_listed.at[run]) {
		sums->is_listed.at[run] = true;
		array_push(&sums->runs, run);
	}
	return &sums->by_run.at[run];
}

void run_sums_clear(struct run_sums *sums)
{
	array_for_each(run, &sums->runs) {
		sums->by_run.at[*run] = (struct cost){ 0 };
		sums->is_listed.at[*run] = false;
	}
	sums->runs.nr = 0;
}

void run_sums_release(struct run_sums *sums)
{
	array_release(&sums->runs);
	array_release(&sums->by_run);
	array_release(&sums->is_listed);
}
