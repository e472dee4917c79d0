#include "util/cause/why/edits.h"

#include "util/base/alloc.h"

#include <stdlib.h>

#define MOST_FOLLOWED 2000
#define SYSTEM_HEADERS "/usr/"

/* A macro may take __LINE__ from the end of a statement, some lines after its instructions. */
#define LINES_IN_A_STATEMENT 4

struct met_routine {
	struct build_pair *builds;
	const struct routine_pair *routine;
	bool is_followed;
};

struct put_off_routine {
	struct build_pair *builds;
	int side;
	uint64_t address;
	uint32_t function;
};

/* An instruction, with its positions from the innermost inlined function outward. */
struct step {
	const struct instruction *instruction;
	size_t first, end; /* in `positions` */
};

/* It has no padding. */
struct call_site {
	struct call call;
	int line; /* counted from the start of the caller */
};

/* One side of a routine. */
struct body {
	ARRAY(struct step) steps;
	position_list positions;
	struct dict functions; /* the ids of those that it is made of */
	struct dict facts;     /* its targets and constants */
	struct dict calls;     /* each call_site once, however the compiler has copied it */
};

static bool is_line_number(const struct body *body, const struct step *step)
{
	for (size_t i = step->first; i < step->end; i++) {
		int line = body->positions.at[i].line;

		if (line && step->instruction->constant >= line - LINES_IN_A_STATEMENT &&
		    step->instruction->constant <= line + LINES_IN_A_STATEMENT)
			return true;
	}
	return false;
}

/* What survives another choice of registers. Empty for most instructions. */
static struct span fact_of(const struct body *body, const struct step *step)
{
	const struct instruction *instruction = step->instruction;

	if (instruction->target)
		return span_of(instruction->target);
	if (instruction->has_constant && !is_line_number(body, step))
		return BYTES_OF(instruction->constant);
	return (struct span){ 0 };
}

static struct call_site call_site_of(const struct program *program, const struct body *body,
				     int side, const struct step *step)
{
	struct position at = body->positions.at[step->first];

	return (struct call_site){
		{ at.function, program_find(program, step->instruction->target) },
		at.line - program->functions.at[at.function].sides[side].first_line,
	};
}

static void add_step(struct body *body, struct program *program, int side,
		     const struct routine *routine, const struct instruction *instruction)
{
	struct step step = { instruction, body->positions.nr };

	if (!program_locate(program, side, routine->binary, instruction->address, &body->positions))
		array_push(&body->positions,
			   (struct position){ program_function(program, routine->name) });
	for (size_t i = step.first; i < body->positions.nr; i++) {
		uint32_t id = body->positions.at[i].function;
		struct function *function = &program->functions.at[id];

		function->symbol = function->symbol ? function->symbol : routine->name;
		function->sides[side].binary = routine->binary;
		if (i > step.first)
			program_add_call(program, id, body->positions.at[i - 1].function);
		dict_add(&body->functions, BYTES_OF(id));
	}
	step.end = body->positions.nr;
	array_push(&body->steps, step);
	if (fact_of(body, &step).len)
		dict_add(&body->facts, fact_of(body, &step));
	if (instruction->kind != INSTRUCTION_CALL || !instruction->target)
		return;
	program_add_call(program, body->positions.at[step.first].function,
			 program_function(program, instruction->target));

	struct call_site site = call_site_of(program, body, side, &step);

	dict_add(&body->calls, BYTES_OF(site));
}

static void read_body(struct body *body, struct program *program, int side, struct met_routine met)
{
	const struct routine *routine = met.routine->sides[side];
	const struct listing *listing = routine ? build_pair_listing(met.builds, routine) : NULL;

	if (listing)
		array_for_each(instruction, &listing->instructions)
			add_step(body, program, side, routine, instruction);
}

static void body_release(struct body *body)
{
	array_release(&body->steps);
	array_release(&body->positions);
	dict_release(&body->functions);
	dict_release(&body->facts);
	dict_release(&body->calls);
}

static uint32_t function_in(const struct body *body, uint32_t index)
{
	uint32_t id;

	memcpy(&id, dict_key(&body->functions, index).at, sizeof(id));
	return id;
}

static bool is_made_of(const struct body *body, uint32_t function)
{
	return dict_find(&body->functions, BYTES_OF(function)) != NO_ID;
}

static bool is_of_system(const struct function *function, int side)
{
	return span_starts_with(span_of(function->sides[side].path), SYSTEM_HEADERS) &&
	       strstr(function->sides[side].path, "/include/");
}

static void mark(struct function *function, int side, int line, enum edit edit)
{
	struct definition *definition = &function->sides[side];

	function->edit = MAX(function->edit, edit);
	if (line && !definition_changed_at(definition, line))
		array_push(&definition->changed_lines, line);
}

/* A function that one side lacks would be in the file that its neighbours are in. */
const struct file_diff *edits_diff(struct edit_search *search, const struct function *function,
				   int side)
{
	const struct file_diff *diff = diffs_find(&search->diffs, function->sides);
	const char *path = function->sides[side].path;

	if (function->sides[!side].path || !path)
		return diff;
	array_for_each(other, &search->program->functions)
		if (other->sides[side].path && other->sides[!side].path &&
		    !strcmp(other->sides[side].path, path))
			return diffs_find(&search->diffs, other->sides);
	return NULL;
}

static int new_number(const struct function *function, const struct file_diff *diff, int side,
		      int line)
{
	if (side || !function->sides[1].path)
		return line;
	return diff ? file_diff_new_line(diff, line)
		    : line - function->sides[0].first_line + function->sides[1].first_line;
}

int edits_nearest(struct edit_search *search, const struct function *function, int side, int line)
{
	if (!function->edit)
		return 0;

	const struct file_diff *diff = edits_diff(search, function, side);
	int wanted = new_number(function, diff, side, line), nearest = 0;

	for (int other = 1; other >= 0; other--) {
		array_for_each(changed, &function->sides[other].changed_lines) {
			int place = new_number(function, diff, other, *changed);

			if (!nearest || abs(place - wanted) < abs(nearest - wanted))
				nearest = place;
		}
	}
	return nearest;
}

enum source_finding {
	SOURCES_EQUAL,
	SOURCES_MISSING,
	SOURCES_DIFFER,
};

static enum source_finding compare_sources(struct edit_search *search, const struct body *body,
					   int side)
{
	enum source_finding finding = SOURCES_EQUAL;

	for (uint32_t i = 0; i < dict_size(&body->functions); i++) {
		struct function *function = &search->program->functions.at[function_in(body, i)];
		const struct definition *definition = &function->sides[side];

		if (is_of_system(function, side))
			continue;

		const struct file_diff *diff = edits_diff(search, function, side);

		finding = MAX(finding, diff ? SOURCES_EQUAL : SOURCES_MISSING);
		for (int line = definition->first_line; diff && line <= definition->last_line;
		     line++) {
			if (!file_diff_changed(diff, side, line))
				continue;
			mark(function, side, line, EDIT_CERTAIN);

			finding = SOURCES_DIFFER;
		}
	}
	return finding;
}

/*
 * The innermost position that both sides have and that a user can have edited. NULL if the step
 * belongs to a function that the other side calls instead of inlining it.
 */
static const struct position *common_position(const struct program *program,
					      const struct body bodies[2], int side,
					      const struct step *step)
{
	for (size_t i = step->first; i < step->end; i++) {
		const struct position *position = &bodies[side].positions.at[i];
		const struct function *function = &program->functions.at[position->function];

		if (is_made_of(&bodies[!side], position->function)) {
			if (!is_of_system(function, side))
				return position;
		} else if (dict_find(&bodies[!side].facts, span_of(function->name)) != NO_ID) {
			return NULL;
		}
	}
	return NULL;
}

static size_t count_sites(const struct body *body, struct call call)
{
	size_t count = 0;

	array_for_each(key, &body->calls.keys)
		count += !memcmp(key->at, &call, sizeof(call));
	return count;
}

/* Is it one more call of what its function called already, on a line that had none? */
static bool is_further_call(const struct program *program, const struct body bodies[2], int side,
			    const struct step *step)
{
	if (step->instruction->kind != INSTRUCTION_CALL || !step->instruction->target)
		return false;

	struct call_site site = call_site_of(program, &bodies[side], side, step);

	if (dict_find(&bodies[!side].calls, BYTES_OF(site)) != NO_ID)
		return false;

	size_t before = count_sites(&bodies[!side], site.call);

	return before && count_sites(&bodies[side], site.call) > before;
}

static bool is_novel(const struct program *program, const struct body bodies[2], int side,
		     const struct step *step)
{
	struct span fact = fact_of(&bodies[side], step);
	const char *target = step->instruction->target;

	return fact.len &&
	       (dict_find(&bodies[!side].facts, fact) == NO_ID ||
		is_further_call(program, bodies, side, step)) &&
	       !(target && is_made_of(&bodies[!side], program_find(program, target)));
}

static bool mark_novel_facts(struct program *program, const struct body bodies[2], int side)
{
	bool found = false;

	array_for_each(step, &bodies[side].steps) {
		const struct position *position = common_position(program, bodies, side, step);

		if (position && is_novel(program, bodies, side, step)) {
			mark(&program->functions.at[position->function], side, position->line,
			     EDIT_CERTAIN);
			found = true;
		}
	}
	return found;
}

/* For each function and mnemonic, how many more such instructions the new side has. */
struct balance {
	struct dict ids;
	ARRAY(struct surplus {
		uint32_t function;
		int count;
		int lines[2];
	}) list;
};

static void add_to_balance(struct balance *balance, const struct program *program,
			   const struct body bodies[2], int side)
{
	struct strbuf key = { 0 };

	array_for_each(step, &bodies[side].steps) {
		const struct position *position = common_position(program, bodies, side, step);

		if (!position || step->instruction->kind == INSTRUCTION_MOVE)
			continue;
		strbuf_reset(&key);
		strbuf_addf(&key, "%u %s", position->function, step->instruction->mnemonic);

		uint32_t id = dict_intern(&balance->ids, strbuf_span(&key));

		array_extend(&balance->list, (size_t)id + 1);
		balance->list.at[id].function = position->function;
		balance->list.at[id].count += side ? 1 : -1;
		balance->list.at[id].lines[side] = position->line;
	}
	strbuf_release(&key);
}

/* Marks the function whose arithmetic and jumps differ most. False if only moves differ. */
static bool mark_most_changed(struct program *program, const struct body bodies[2])
{
	int *sums = must_calloc(program->functions.nr, sizeof(*sums));
	struct balance balance = { 0 };
	uint32_t most = NO_ID;

	add_to_balance(&balance, program, bodies, 0);
	add_to_balance(&balance, program, bodies, 1);
	array_for_each(surplus, &balance.list) {
		sums[surplus->function] += abs(surplus->count);
		if (sums[surplus->function] > (most == NO_ID ? 0 : sums[most]))
			most = surplus->function;
	}
	/* A line is known only for a kind of instruction that the other side lacks. */
	array_for_each(surplus, &balance.list)
		for (int side = 0; side < 2 && surplus->function == most; side++)
			mark(&program->functions.at[most], side,
			     surplus->lines[!side] ? 0 : surplus->lines[side], EDIT_LIKELY);
	free(sums);
	dict_release(&balance.ids);
	array_release(&balance.list);
	return most != NO_ID;
}

static bool differs_in_line_numbers_only(const struct body bodies[2])
{
	bool same = bodies[0].steps.nr == bodies[1].steps.nr;

	for (size_t i = 0; same && i < bodies[0].steps.nr; i++) {
		const struct step *old = &bodies[0].steps.at[i], *new = &bodies[1].steps.at[i];

		same = !strcmp(old->instruction->text, new->instruction->text) ||
		       (new->instruction->has_constant &&is_line_number(&bodies[0], old) &&
			is_line_number(&bodies[1], new));
	}
	return same;
}

static void note_edited_calls(struct program *program, const struct body *body, int side)
{
	array_for_each(step, &body->steps) {
		const struct instruction *instruction = step->instruction;
		uint32_t callee = instruction->kind == INSTRUCTION_CALL && instruction->target
					  ? program_function(program, instruction->target)
					  : NO_ID;

		for (size_t i = step->first; i < step->end; i++) {
			struct position at = body->positions.at[i];
			struct definition *own = &program->functions.at[at.function].sides[side];
			uint32_t inlined =
				i > step->first ? body->positions.at[i - 1].function : NO_ID;

			if (!definition_changed_at(own, at.line))
				continue;
			if (instruction->kind == INSTRUCTION_CALL)
				array_push(&own->edited_calls,
					   (struct position){ callee, at.line });
			if (inlined != NO_ID && !definition_count_calls(own, inlined))
				array_push(&own->edited_calls,
					   (struct position){ inlined, at.line });
		}
	}
}

static void find_edits(struct edit_search *search, const struct body bodies[2], const char *name)
{
	struct program *program = search->program;
	enum source_finding sources = compare_sources(search, &bodies[0], 0);

	sources = MAX(sources, compare_sources(search, &bodies[1], 1));
	if (sources == SOURCES_DIFFER || differs_in_line_numbers_only(bodies))
		return;

	bool lost_facts = mark_novel_facts(program, bodies, 0);

	if (mark_novel_facts(program, bodies, 1) || lost_facts ||
	    mark_most_changed(program, bodies) || sources == SOURCES_EQUAL)
		return;

	uint32_t own = program_function(program, name);

	mark(&program->functions.at[own], 1, 0, EDIT_LIKELY);
}

static const char *name_of(const struct routine_pair *routine)
{
	return routine->sides[routine->sides[1] != NULL]->name;
}

void edits_examine(struct edit_search *search, struct build_pair *builds,
		   const struct routine_pair *routine)
{
	struct met_routine met = { builds, routine };
	struct body bodies[2] = { 0 };

	if (!dict_add(&search->seen, BYTES_OF(routine)))
		return;
	array_push(&search->routines, met);
	if (routine->change == CODE_SAME || routine->change == CODE_UNKNOWN)
		return;
	for (int side = 0; side < 2; side++)
		read_body(&bodies[side], search->program, side, met);
	find_edits(search, bodies, name_of(routine));
	for (int side = 0; side < 2; side++) {
		note_edited_calls(search->program, &bodies[side], side);
		body_release(&bodies[side]);
	}
}

void edits_put_off(struct edit_search *search, struct build_pair *builds, int side,
		   uint64_t address, uint32_t function)
{
	array_push(&search->put_off, (struct put_off_routine){ builds, side, address, function });
}

void edits_catch_up(struct edit_search *search, const bool *chosen)
{
	array_for_each(item, &search->put_off)
		if (!chosen || chosen[item->function])
			build_pair_expect(item->builds, item->side, item->address);
	array_for_each(item, &search->put_off) {
		if (chosen && !chosen[item->function])
			continue;

		const struct routine_pair *routine =
			build_pair_at(item->builds, item->side, item->address);

		if (routine)
			edits_examine(search, item->builds, routine);
	}
}

static void follow_calls(struct edit_search *search, struct met_routine met)
{
	const struct routine *routine = met.routine->sides[1];
	const struct listing *listing = routine ? build_pair_listing(met.builds, routine) : NULL;
	uint32_t caller = program_function(search->program, name_of(met.routine));

	for (size_t i = 0; listing && i < listing->instructions.nr; i++) {
		const struct instruction *instruction = &listing->instructions.at[i];

		if (instruction->kind != INSTRUCTION_CALL || !instruction->target)
			continue;

		const struct routine_pair *callee =
			build_pair_named(met.builds, instruction->target);

		program_add_call(search->program, caller,
				 program_function(search->program, instruction->target));
		if (callee)
			edits_examine(search, met.builds, callee);
	}
}

void edits_follow_calls(struct edit_search *search, const bool *chosen, size_t nr_chosen)
{
	for (size_t i = 0; i < search->routines.nr && search->routines.nr < MOST_FOLLOWED; i++) {
		struct met_routine *met = &search->routines.at[i];
		uint32_t id = program_find(search->program, name_of(met->routine));

		if (met->is_followed || (chosen && (id >= nr_chosen || !chosen[id])))
			continue;
		met->is_followed = true;
		follow_calls(search, *met);
	}
}

void edit_search_release(struct edit_search *search)
{
	diffs_release(&search->diffs);
	dict_release(&search->seen);
	array_release(&search->routines);
	array_release(&search->put_off);
}
