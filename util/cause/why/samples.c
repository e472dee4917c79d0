#include "util/cause/why/samples.h"

#include "util/base/alloc.h"
#include "util/cause/spot.h"
#include "util/pair/names.h"

/* Of a run. A routine with less, its callees included, cannot hold a change that counts. */
#define LEAST_SHARE 0.005

/* One key of the runs. */
struct site {
	struct span object, symbol;
	struct spot spot;
	struct build_pair *builds;	    /* NULL if it is foreign */
	const struct routine_pair *routine; /* NULL unless it was examined */
	uint32_t function;		    /* of its symbol */
	int side;
	bool is_in_kernel, knows_callee;
	uint32_t callee;   /* the function that its instruction calls, or NO_ID */
	size_t first, end; /* its frames in `chains`, the outermost first */
};

struct gatherer {
	struct samples *samples;
	struct edit_search *search;
	const struct key_layout *layout;
	id_list site_of[2]; /* by key, its place in `sites` plus one, or 0 */
	struct dict symbol_ids;
	ARRAY(uint32_t) function_of; /* by id in `symbol_ids` */
	ARRAY(struct site) sites;
	ARRAY(double) shares; /* by function */
	ARRAY(uint32_t) chains;
	position_list positions;
};

static struct site locate(struct gatherer *gatherer, int side, const struct run *run, uint32_t key)
{
	struct site site = { key_value(run, gatherer->layout, key, FIELD_DSO),
			     key_value(run, gatherer->layout, key, FIELD_SYMBOL),
			     spot_of_key(run, gatherer->layout, key), .side = side };
	struct build_pair *builds =
		site.spot.binary
			? builds_find(&gatherer->search->program->builds, side, site.spot.binary)
			: NULL;

	site.is_in_kernel = store_origin(run->store, key) == 'k';
	if (builds && build_pair_binary(builds, 0) != build_pair_binary(builds, 1))
		site.builds = builds;
	return site;
}

static uint32_t symbol_function(struct gatherer *gatherer, const struct site *site)
{
	struct program *program = gatherer->search->program;
	bool is_named = !span_is(site->symbol, UNRESOLVED) || !site->object.len;
	uint32_t id = dict_intern(&gatherer->symbol_ids, is_named ? site->symbol : site->object);
	struct strbuf name = { 0 };

	if (id < gatherer->function_of.nr)
		return gatherer->function_of.at[id];
	if (is_named)
		symbol_stable_name(&name, site->symbol);
	else
		object_stem(&name, site->object);
	array_push(&gatherer->function_of, program_function(program, strbuf_str(&name)));
	program->functions.at[array_last(&gatherer->function_of)].is_unresolved = !is_named;
	strbuf_release(&name);
	return array_last(&gatherer->function_of);
}

static struct site *site_for(struct gatherer *gatherer, int side, const struct run *run,
			     uint32_t key)
{
	id_list *places = &gatherer->site_of[side];

	array_extend(places, (size_t)key + 1);
	if (!places->at[key]) {
		array_push(&gatherer->sites, locate(gatherer, side, run, key));
		places->at[key] = (uint32_t)gatherer->sites.nr;
		array_last(&gatherer->sites).function =
			symbol_function(gatherer, &array_last(&gatherer->sites));
	}
	return &gatherer->sites.at[places->at[key] - 1];
}

static uint32_t frame_id(struct gatherer *gatherer, struct source_frame frame)
{
	struct samples *samples = gatherer->samples;
	uint32_t id = dict_intern(&samples->frame_ids, BYTES_OF(frame));

	if (id == samples->frames.nr)
		array_push(&samples->frames, frame);
	gatherer->search->program->functions.at[frame.function].ran = true;
	return id;
}

static void add_frame(struct gatherer *gatherer, struct source_frame frame)
{
	array_push(&gatherer->chains, frame_id(gatherer, frame));
}

static bool is_in_changed_code(const struct site *site)
{
	return site->routine && site->routine->change != CODE_SAME &&
	       site->routine->change != CODE_UNKNOWN;
}

/* Code that did not change is the same on both sides, so its debug information can stay unread. */
static void expand(struct gatherer *gatherer, struct site *site)
{
	struct program *program = gatherer->search->program;
	uint32_t symbol = site->function;
	bool is_changed = is_in_changed_code(site);
	struct definition *own = &program->functions.at[symbol].sides[site->side];

	program->functions.at[symbol].ran_before |= !site->side;
	if (site->builds) {
		own->binary = site->spot.binary;
		own->address = site->spot.address;
	}
	site->first = gatherer->chains.nr;
	gatherer->positions.nr = 0;
	if (is_changed && program_locate(program, site->side, site->spot.binary, site->spot.address,
					 &gatherer->positions)) {
		for (size_t i = gatherer->positions.nr; i--;) {
			struct position at = gatherer->positions.at[i];
			const struct function *function = &program->functions.at[at.function];
			bool at_edit = definition_changed_at(&function->sides[site->side], at.line);

			add_frame(gatherer,
				  (struct source_frame){
					  at.function, at_edit ? at.line : 0, symbol,
					  .nearest_edit = edits_nearest(gatherer->search, function,
									site->side, at.line) });
		}
	} else {
		add_frame(gatherer, (struct source_frame){ symbol, 0, symbol, !site->builds });
		gatherer->samples->lacks_lines |=
			is_changed && !program->functions.at[symbol].sides[site->side].path;
	}
	site->end = gatherer->chains.nr;
}

static uint32_t push_frame(struct gatherer *gatherer, uint32_t caller, uint32_t frame)
{
	struct samples *samples = gatherer->samples;
	uint32_t nr_known = stacks_size(&samples->stacks);
	uint32_t node = stacks_push(&samples->stacks, caller, frame);

	if (node == nr_known && caller != NO_ID)
		program_add_call(gatherer->search->program, samples_frame(samples, caller).function,
				 samples_frame(samples, node).function);
	return node;
}

static uint32_t push_site(struct gatherer *gatherer, uint32_t node, const struct site *site)
{
	for (size_t i = site->first; i < site->end; i++)
		node = push_frame(gatherer, node, gatherer->chains.at[i]);
	return node;
}

/* Of a routine that changed only where another function was inlined, the place is not known. */
static uint32_t callee_at(const struct program *program, const struct site *site)
{
	const struct routine *routine = site->routine ? site->routine->sides[site->side] : NULL;
	const struct listing *listing = routine ? build_pair_listing(site->builds, routine) : NULL;
	uint32_t index = listing ? listing_index_at(listing, site->spot.address) : NO_ID;

	if (index == NO_ID)
		return NO_ID;

	const struct instruction *call = &listing->instructions.at[index];
	uint32_t id = call->kind == INSTRUCTION_CALL && call->target
			      ? program_find(program, call->target)
			      : NO_ID;

	if (id == NO_ID || program->functions.at[id].edit)
		return id;

	const struct routine_pair *callee = build_pair_named(site->builds, call->target);

	return callee && callee->change == CODE_SAME ? id : NO_ID;
}

/*
 * A stack skips a function whose callee keeps no frame pointer, or that ended in a jump, but its
 * caller's instruction names it. That matters where it was edited, and where it is the one that
 * spends its time in a library.
 */
static uint32_t push_skipped(struct gatherer *gatherer, uint32_t node, struct site *caller,
			     const struct site *next)
{
	const struct program *program = gatherer->search->program;
	bool enters_library = !next->builds && !next->is_in_kernel;

	if (!caller->knows_callee)
		caller->callee = callee_at(program, caller);
	caller->knows_callee = true;
	if (caller->callee == NO_ID || caller->callee == next->function ||
	    (!enters_library && !program->functions.at[caller->callee].edit))
		return node;

	struct source_frame frame = { .function = caller->callee, .symbol = caller->callee };

	if (caller->side)
		frame.changed_line = frame.nearest_edit = function_line_of_new_call(
			&program->functions.at[frame.function], next->function);
	return push_frame(gatherer, node, frame_id(gatherer, frame));
}

static void add_run(struct gatherer *gatherer, int side, const struct run *run,
		    const struct run_series *series)
{
	struct samples *samples = gatherer->samples;
	struct sampled sampled = { .side = (uint32_t)side,
				   .run = (uint32_t)samples->nr_runs[side]++ };
	uint32_t *nodes = must_calloc(stacks_size(&run->store->stacks), sizeof(*nodes));
	id_list own = run_nodes(run);

	array_for_each(id, &own) {
		struct stack_node node = run_node(run, *id);
		const struct site *site = site_for(gatherer, side, run, node.key);
		uint32_t caller = NO_ID;

		samples->has_callers |= node.parent != NO_ID;
		if (node.parent != NO_ID)
			caller = push_skipped(
				gatherer, nodes[node.parent],
				site_for(gatherer, side, run, run_node(run, node.parent).key),
				site);
		nodes[*id] = push_site(gatherer, caller, site);
	}
	array_for_each(cost, &series->costs) {
		sampled.node = nodes[cost->node];
		sampled.cost = (struct cost){ cost->weight, cost->count };
		if (cost->count)
			array_push(&samples->list, sampled);
	}
	/* A summary may have left out its stacks. */
	for (size_t i = 0; !series->costs.nr && i < series->entries.nr; i++) {
		const struct run_entry *entry = &series->entries.at[i];

		sampled.node =
			push_site(gatherer, NO_ID, site_for(gatherer, side, run, entry->key));
		sampled.cost = (struct cost){ accum_sum(&entry->accum), entry->accum.count };
		array_push(&samples->list, sampled);
	}
	array_release(&own);
	free(nodes);
}

/* Makes the run's sites, and finds the largest share that each function has had in any run. */
static void survey_run(struct gatherer *gatherer, int side, const struct run *run,
		       const struct run_series *series)
{
	number *below = must_calloc(stacks_size(&run->store->stacks), sizeof(*below)), total = 0;
	id_list nodes = run_nodes(run);

	array_for_each(key, &run->keys)
		site_for(gatherer, side, run, *key);

	size_t nr_functions = gatherer->search->program->functions.nr;
	number *sums = must_calloc(nr_functions, sizeof(*sums));

	array_for_each(cost, &series->costs)
		below[cost->node] += cost->weight;
	for (size_t i = nodes.nr; i--;) {
		uint32_t id = nodes.at[i];
		struct stack_node node = run_node(run, id);

		sums[site_for(gatherer, side, run, node.key)->function] += below[id];
		*(node.parent == NO_ID ? &total : &below[node.parent]) += below[id];
	}
	array_extend(&gatherer->shares, nr_functions);
	for (size_t id = 0; id < nr_functions && total > 0; id++)
		gatherer->shares.at[id] = MAX(gatherer->shares.at[id], (double)(sums[id] / total));
	array_release(&nodes);
	free(below);
	free(sums);
}

static void examine(struct gatherer *gatherer, struct site *site)
{
	if (!site->builds)
		return;
	if (gatherer->shares.at[site->function] < LEAST_SHARE) {
		edits_put_off(gatherer->search, site->builds, site->side, site->spot.address,
			      site->function);
		return;
	}
	site->routine = build_pair_at(site->builds, site->side, site->spot.address);
	if (site->routine)
		edits_examine(gatherer->search, site->builds, site->routine);
}

void samples_gather(struct samples *samples, struct edit_search *search,
		    const struct side *const sides[2], const struct key_layout *layout,
		    const struct metric *metric)
{
	struct gatherer gatherer = { samples, search, layout };

	for (int side = 0; side < 2; side++)
		array_for_each(run, &sides[side]->runs)
			if (run_find_series(run, metric))
				survey_run(&gatherer, side, run, run_find_series(run, metric));
	array_for_each(site, &gatherer.sites)
		if (site->builds && gatherer.shares.at[site->function] >= LEAST_SHARE)
			build_pair_expect(site->builds, site->side, site->spot.address);
	/* A frame says whether its line changed, so the edits must be known first. */
	array_for_each(site, &gatherer.sites)
		examine(&gatherer, site);
	array_for_each(site, &gatherer.sites)
		expand(&gatherer, site);
	for (int side = 0; side < 2; side++) {
		array_for_each(run, &sides[side]->runs)
			if (run_find_series(run, metric))
				add_run(&gatherer, side, run, run_find_series(run, metric));
		array_release(&gatherer.site_of[side]);
	}
	dict_release(&gatherer.symbol_ids);
	array_release(&gatherer.function_of);
	array_release(&gatherer.sites);
	array_release(&gatherer.shares);
	array_release(&gatherer.chains);
	array_release(&gatherer.positions);
}

void samples_release(struct samples *samples)
{
	stacks_release(&samples->stacks);
	array_release(&samples->frames);
	array_release(&samples->list);
	dict_release(&samples->frame_ids);
}
