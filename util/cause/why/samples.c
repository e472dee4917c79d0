#include "util/cause/why/samples.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"

/* One key of the runs. */
struct site {
	struct span object, symbol;
	struct binary *binary;
	uint64_t address;
	const struct routine_pair *routine; /* NULL if it is foreign */
	int side;
	size_t first, end; /* its frames in `chains`, the outermost first */
};

struct gatherer {
	struct samples *samples;
	struct edit_search *search;
	const struct key_layout *layout;
	struct dict site_ids[2], symbol_ids;
	ARRAY(uint32_t) site_of[2];
	ARRAY(uint32_t) function_of; /* by id in `symbol_ids` */
	ARRAY(struct site) sites;
	ARRAY(uint32_t) chains;
	position_list positions;
};

static struct span field_of(const struct gatherer *gatherer, struct span key, int field)
{
	int place = key_layout_find(gatherer->layout, field);

	return place < 0 ? span_of("") : hist_key_field(key, (size_t)place);
}

static struct site locate(struct gatherer *gatherer, int side, const struct hist *run,
			  struct span key)
{
	struct site site = { field_of(gatherer, key, FIELD_DSO),
			     field_of(gatherer, key, FIELD_SYMBOL), .side = side };
	struct span address = field_of(gatherer, key, FIELD_ADDRESS);
	const struct object *object = address.len ? hist_find_object(run, site.object) : NULL;
	struct build_pair *builds =
		object && object->binary
			? builds_find(&gatherer->search->program->builds, side, object->binary)
			: NULL;

	if (!builds || build_pair_binary(builds, 0) == build_pair_binary(builds, 1))
		return site;
	site.binary = object->binary;
	site.address = strtoull(address.at, NULL, 16);
	site.routine = build_pair_at(builds, side, site.address);
	if (site.routine)
		edits_examine(gatherer->search, builds, site.routine);
	return site;
}

static struct site *site_for(struct gatherer *gatherer, int side, const struct hist *run,
			     struct span key)
{
	uint32_t id = dict_intern(&gatherer->site_ids[side], key);

	if (id == gatherer->site_of[side].nr) {
		array_push(&gatherer->site_of[side], (uint32_t)gatherer->sites.nr);
		array_push(&gatherer->sites, locate(gatherer, side, run, key));
	}
	return &gatherer->sites.at[gatherer->site_of[side].at[id]];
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

static void add_frame(struct gatherer *gatherer, struct source_frame frame)
{
	struct samples *samples = gatherer->samples;
	uint32_t id = dict_intern(&samples->frame_ids, BYTES_OF(frame));

	if (id == samples->frames.nr)
		array_push(&samples->frames, frame);
	array_push(&gatherer->chains, id);
	gatherer->search->program->functions.at[frame.function].ran = true;
}

/* Code that did not change is the same on both sides, so its debug information can stay unread. */
static void expand(struct gatherer *gatherer, struct site *site)
{
	struct program *program = gatherer->search->program;
	uint32_t symbol = symbol_function(gatherer, site);
	bool is_changed = site->routine && site->routine->change != CODE_SAME &&
			  site->routine->change != CODE_UNKNOWN;
	struct definition *own = &program->functions.at[symbol].sides[site->side];

	if (site->routine) {
		own->binary = site->binary;
		own->address = site->address;
	}
	site->first = gatherer->chains.nr;
	gatherer->positions.nr = 0;
	if (is_changed && program_locate(program, site->side, site->binary, site->address,
					 &gatherer->positions)) {
		for (size_t i = gatherer->positions.nr; i--;) {
			struct position at = gatherer->positions.at[i];
			bool at_edit = definition_changed_at(
				&program->functions.at[at.function].sides[site->side], at.line);

			add_frame(gatherer, (struct source_frame){ at.function,
								   at_edit ? at.line : 0, symbol });
		}
	} else {
		add_frame(gatherer, (struct source_frame){ symbol, 0, symbol, !site->routine });
		gatherer->samples->lacks_lines |=
			is_changed && !program->functions.at[symbol].sides[site->side].path;
	}
	site->end = gatherer->chains.nr;
}

static uint32_t push_site(struct gatherer *gatherer, uint32_t node, const struct site *site)
{
	struct samples *samples = gatherer->samples;

	for (size_t i = site->first; i < site->end; i++) {
		uint32_t nr_known = stacks_size(&samples->stacks), caller = node;

		node = stacks_push(&samples->stacks, caller, gatherer->chains.at[i]);
		if (node == nr_known && caller != NO_ID)
			program_add_call(gatherer->search->program,
					 samples_frame(samples, caller).function,
					 samples_frame(samples, node).function);
	}
	return node;
}

static void add_run(struct gatherer *gatherer, int side, const struct hist *run,
		    const struct series *series)
{
	struct samples *samples = gatherer->samples;
	struct sampled sampled = { .side = (uint32_t)side,
				   .run = (uint32_t)samples->nr_runs[side]++ };
	const struct site **sites = must_calloc(dict_size(&run->keys), sizeof(const struct site *));
	uint32_t *nodes = must_calloc(stacks_size(&run->stacks), sizeof(*nodes));

	for (uint32_t key = 0; key < dict_size(&run->keys); key++)
		sites[key] = site_for(gatherer, side, run, dict_key(&run->keys, key));
	for (uint32_t id = 0; id < series->by_stack.nr; id++) {
		struct stack_node node = stacks_node(&run->stacks, id);

		samples->has_callers |= node.parent != NO_ID;
		sampled.node = nodes[id] =
			push_site(gatherer, node.parent == NO_ID ? NO_ID : nodes[node.parent],
				  sites[node.key]);
		sampled.cost = series->by_stack.at[id];
		if (sampled.cost.count)
			array_push(&samples->list, sampled);
	}
	/* A summary may have left out its stacks. */
	for (uint32_t key = 0; !series->by_stack.nr && key < series->by_key.nr; key++) {
		sampled.node = push_site(gatherer, NO_ID, sites[key]);
		sampled.cost = (struct cost){ accum_sum(&series->by_key.at[key]),
					      series->by_key.at[key].count };
		array_push(&samples->list, sampled);
	}
	free(sites);
	free(nodes);
}

void samples_gather(struct samples *samples, struct edit_search *search,
		    const struct side *const sides[2], const struct key_layout *layout,
		    const struct metric *metric)
{
	struct gatherer gatherer = { samples, search, layout };

	/* A frame says whether its line changed, so all edits must be known first. */
	for (int side = 0; side < 2; side++)
		array_for_each(run, &sides[side]->runs)
			array_for_each(key, &run->keys.keys)
				site_for(&gatherer, side, run, *key);
	array_for_each(site, &gatherer.sites)
		expand(&gatherer, site);
	for (int side = 0; side < 2; side++) {
		array_for_each(run, &sides[side]->runs)
			if (hist_find_series(run, metric))
				add_run(&gatherer, side, run, hist_find_series(run, metric));
		dict_release(&gatherer.site_ids[side]);
		array_release(&gatherer.site_of[side]);
	}
	dict_release(&gatherer.symbol_ids);
	array_release(&gatherer.function_of);
	array_release(&gatherer.sites);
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
