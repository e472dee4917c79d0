/*
 * The source functions of two builds, whether they are inlined or not, and the calls between them.
 * Side 0 is the old build and side 1 the new. A zeroed program has no functions.
 */
#ifndef UTIL_CAUSE_WHY_PROGRAM_H
#define UTIL_CAUSE_WHY_PROGRAM_H

#include "util/base/dict.h"
#include "util/code/places.h"
#include "util/code/routine.h"

enum edit {
	EDIT_NONE,
	EDIT_LIKELY,  /* its instructions differ, which an edit elsewhere can also bring about */
	EDIT_CERTAIN, /* its source differs, or what it calls, or a constant */
};

struct position {
	uint32_t function;
	int line;
};

typedef ARRAY(struct position) position_list;

/* A function as one side has it. */
struct definition {
	struct binary *binary; /* NULL until it is seen */
	uint64_t address;      /* of one of its instructions */
	const char *path;      /* NULL until debug information gives it */
	int first_line, last_line;
	ARRAY(int) changed_lines;

	/*
	 * Each call on a changed line, as the callee and that line. An inlined callee counts once,
	 * and an unknown one is NO_ID.
	 */
	position_list edited_calls;
};

struct function {
	const char *name;
	const char *symbol; /* of a routine that holds it */
	struct definition sides[2];
	enum edit edit;

	size_t nr_neighbours;
	bool is_bystander;  /* it is only called more often */
	bool is_unresolved; /* it stands for all the nameless code of an object */
	bool ran;	    /* a sample shows it */
	bool ran_before;    /* a sample of the old side shows its symbol */
};

struct call {
	uint32_t caller, callee;
};

struct program {
	struct builds builds;
	ARRAY(struct function) functions;
	ARRAY(struct call) calls;

	place_list places;
	struct dict names, call_ids;
	ARRAY(uint32_t) named; /* the function for each of `names` */
};

/* Finds a function, or adds it. Adding one invalidates all pointers to functions. */
uint32_t program_function(struct program *program, const char *name);

/*
 * Adds the positions of an address in a side's binary, from the innermost inlined function outward.
 * The instances of a template are one function. False without debug information.
 */
bool program_locate(struct program *program, int side, struct binary *binary, uint64_t address,
		    position_list *out);

/* Makes both names stand for one function, which is then called `new_name`. */
void program_rename(struct program *program, const char *old_name, const char *new_name);

/* NO_ID if there is none yet. */
uint32_t program_find(const struct program *program, const char *name);

void program_add_call(struct program *program, uint32_t caller, uint32_t callee);

bool definition_changed_at(const struct definition *definition, int line);

/* How many calls of `callee` the changed lines hold. */
size_t definition_count_calls(const struct definition *definition, uint32_t callee);

/* A changed line of the new side that holds one more call of `callee` than before, or else 0. */
int function_line_of_new_call(const struct function *function, uint32_t callee);

/*
 * `nearness` has a figure from 0 to 1 for each function. This passes it along the calls in both
 * directions, with a loss at each step. A function with many neighbours passes on little.
 */
void program_spread(const struct program *program, double *nearness);

void program_release(struct program *program);

#endif
