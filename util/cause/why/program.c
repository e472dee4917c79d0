#include "util/cause/why/program.h"

#include "util/base/alloc.h"

#include <math.h>

#define MOST_STEPS 5
#define KEPT_IN_A_STEP 0.6

static uint32_t intern(struct program *program, const char *name, uint32_t if_new)
{
	uint32_t id = dict_intern(&program->names, span_of(name));

	if (id < program->named.nr)
		return program->named.at[id];
	if (if_new == NO_ID) {
		if_new = (uint32_t)program->functions.nr;
		array_add(&program->functions)->name = dict_key(&program->names, id).at;
	}
	return array_push(&program->named, if_new);
}

uint32_t program_function(struct program *program, const char *name)
{
	return intern(program, name, NO_ID);
}

void program_rename(struct program *program, const char *old_name, const char *new_name)
{
	intern(program, old_name, program_function(program, new_name));
}

uint32_t program_find(const struct program *program, const char *name)
{
	uint32_t id = dict_find(&program->names, span_of(name));

	return id == NO_ID ? NO_ID : program->named.at[id];
}

/* Static functions of several files may share a name. The first to be met is found by it alone. */
static uint32_t intern_namesake(struct program *program, int side, const struct source_place *place)
{
	uint32_t first = program_function(program, place->function);
	const char *path = program->functions.at[first].sides[side].path;

	if (path && !strcmp(path, place->home))
		return first;

	char *key = must_asprintf("%s@%s", place->function, basename(place->home));
	uint32_t id = intern(program, key, path ? NO_ID : first);

	program->functions.at[id].name = program->functions.at[first].name;
	free(key);
	return id;
}

static uint32_t intern_instance(struct program *program, int side, const struct source_place *place)
{
	if (!place->home)
		return program_function(program, place->function);
	if (!strchr(place->function, '<'))
		return intern_namesake(program, side, place);

	char *home = must_asprintf("%d %s:%d", side, place->home, place->first_line);
	uint32_t id = intern(program, place->function, program_find(program, home));

	intern(program, home, id);
	free(home);
	return id;
}

static uint32_t function_at(struct program *program, int side, struct binary *binary,
			    const struct source_place *place)
{
	uint32_t id = intern_instance(program, side, place);
	struct definition *definition = &program->functions.at[id].sides[side];

	definition->binary = binary;
	if (!definition->path && place->home) {
		definition->path = place->home;
		definition->first_line = definition->last_line = place->first_line;
	}
	/* A static namesake, or a file that the body includes, has lines of its own. */
	if (place->path && definition->path && place->first_line == definition->first_line &&
	    !strcmp(place->path, definition->path))
		definition->last_line = MAX(definition->last_line, place->line);
	return id;
}

/* A compiler may give an instruction to an inlined function, and its line to the one around it. */
static bool has_line_of(const struct source_place *place, const struct source_place *outer)
{
	return place->path && outer->home && place->first_line < outer->first_line &&
	       outer->first_line <= place->line && !strcmp(place->path, outer->home);
}

bool program_locate(struct program *program, int side, struct binary *binary, uint64_t address,
		    position_list *out)
{
	place_list *places = &program->places;

	if (!places_at(binary, address, places))
		return false;
	array_for_each(place, places) {
		for (const struct source_place *outer = place + 1; outer < places->at + places->nr;
		     outer++)
			place->line = has_line_of(place, outer) ? place->first_line : place->line;
		array_push(out, (struct position){ function_at(program, side, binary, place),
						   place->line });
	}
	return true;
}

void program_add_call(struct program *program, uint32_t caller, uint32_t callee)
{
	struct call call = { caller, callee };

	if (caller == callee || !dict_add(&program->call_ids, BYTES_OF(call)))
		return;
	array_push(&program->calls, call);
	program->functions.at[caller].nr_neighbours++;
	program->functions.at[callee].nr_neighbours++;
}

bool definition_changed_at(const struct definition *definition, int line)
{
	array_for_each(changed, &definition->changed_lines)
		if (*changed == line)
			return true;
	return false;
}

size_t definition_count_calls(const struct definition *definition, uint32_t callee)
{
	size_t count = 0;

	array_for_each(call, &definition->edited_calls)
		count += call->function == callee;
	return count;
}

int function_line_of_new_call(const struct function *function, uint32_t callee)
{
	size_t nr_old = definition_count_calls(&function->sides[0], callee);

	array_for_each(call, &function->sides[1].edited_calls)
		if (call->function == callee && !nr_old--)
			return call->line;
	return 0;
}

static double crowding(const struct function *function)
{
	return 1 + log2(1 + (double)function->nr_neighbours / 8);
}

void program_spread(const struct program *program, double *nearness)
{
	const struct function *functions = program->functions.at;
	double *offered = must_calloc(program->functions.nr, sizeof(*offered));

	for (int step = 0; step < MOST_STEPS; step++) {
		for (size_t id = 0; id < program->functions.nr; id++)
			offered[id] = nearness[id] * KEPT_IN_A_STEP /
				      (nearness[id] < 1 ? crowding(&functions[id]) : 1);
		array_for_each(call, &program->calls) {
			nearness[call->caller] =
				fmax(nearness[call->caller], offered[call->callee]);
			nearness[call->callee] =
				fmax(nearness[call->callee], offered[call->caller]);
		}
	}
	free(offered);
}

void program_release(struct program *program)
{
	array_for_each(function, &program->functions) {
		for (int side = 0; side < 2; side++) {
			array_release(&function->sides[side].changed_lines);
			array_release(&function->sides[side].edited_calls);
		}
	}
	builds_release(&program->builds);
	array_release(&program->functions);
	array_release(&program->calls);
	array_release(&program->named);
	array_release(&program->places);
	dict_release(&program->names);
	dict_release(&program->call_ids);
}
