/* A routine is a function of a binary with its clones and its cold part. */
#ifndef UTIL_CODE_ROUTINE_H
#define UTIL_CODE_ROUTINE_H

#include "util/code/instruction.h"
#include "util/hist/side.h"
#include "util/pair/key-set.h"

struct routine {
	struct binary *binary;
	const char *name; /* as symbol_stable_name() gives it, and so as a row shows it */
	symbol_list parts;
};

/*
 * Two builds of one object. The pair finds and compares routines on demand, each only once. Use it
 * from one thread.
 */
struct build_pair;

struct build_pair *build_pair_new(struct binary *old, struct binary *new);
void build_pair_free(struct build_pair *pair);

/* One routine in both builds. It lasts as long as their pair. */
struct routine_pair {
	const struct routine *sides[2]; /* old and new; NULL where the build has none */
	enum code_change change;
};

/* By an address in the old build (side 0) or the new one (1). NULL if no symbol covers it. */
const struct routine_pair *build_pair_at(struct build_pair *pair, int side, uint64_t address);

/* Announces a later call of build_pair_at(), so that many routines can be decoded at once. */
void build_pair_expect(struct build_pair *pair, int side, uint64_t address);

/*
 * Finds a routine by its stable name. NULL if neither build has it. A demangled name is found only
 * if it is a sample's symbol or an instruction's target, because no other names are demangled for
 * the search.
 */
const struct routine_pair *build_pair_named(struct build_pair *pair, const char *name);

/*
 * Compares two routines whose names or objects differ. `old` is from the old build of `old_pair`,
 * and `new` is from the new build of `new_pair`.
 */
enum code_change routines_compare(struct build_pair *old_pair, const struct routine *old,
				  struct build_pair *new_pair, const struct routine *new);

/* The instructions of all its parts, the main one first. The pair owns them. NULL if unreadable. */
const struct listing *build_pair_listing(struct build_pair *pair, const struct routine *routine);

/* The objects of two sides that are builds of the same thing. Zeroed, it is empty. */
struct builds {
	ARRAY(struct build_pair *) pairs;
};

/* Pairs their binaries as their objects pair: by name, by stem, or as the main program. */
void builds_pair(struct builds *builds, const struct side *old, const struct side *new);

/* The pair that has this binary on this side (0 or 1), or NULL. */
struct build_pair *builds_find(const struct builds *builds, int side, const struct binary *binary);

/* The binary of one side. Both sides may have the same binary. */
struct binary *build_pair_binary(const struct build_pair *pair, int side);

void builds_release(struct builds *builds);

#endif
