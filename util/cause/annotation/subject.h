/* Finds the function that a user names, in both builds. It may have been inlined into others. */
#ifndef UTIL_CAUSE_ANNOTATION_SUBJECT_H
#define UTIL_CAUSE_ANNOTATION_SUBJECT_H

#include "util/cause/spot.h"
#include "util/code/places.h"
#include "util/pair/pairing.h"

/* One function of one build. */
struct definition {
	const char *name; /* NULL if the build has no such function */
	const char *home; /* NULL without debug information */
	int first_line;
	struct binary *binary;
};

/* A routine that holds some of the function's code. */
struct host {
	struct build_pair *pair;
	const struct routine_pair *routines;
};

/* Zeroed, it is empty. Side 0 is the old build, and side 1 the new. */
struct subject {
	const char *name;		      /* as it was asked for; borrowed */
	ARRAY(const struct rename *) renames; /* between the two sides; the caller adds them */
	struct definition sides[2];
	ARRAY(struct host) hosts; /* the routines in which either side sampled the function */
	struct builds builds;
	place_list places; /* scratch */
};

/*
 * `name` is a row's name, with or without its parameters, template arguments and scopes. To choose
 * among functions of one name, add "@FILE", "@FILE:LINE" or "@OBJECT"; any line of the function
 * will do. The two sides may be the same side.
 */
int subject_find(struct subject *subject, const char *name, const struct side *const sides[2],
		 const struct key_layout *layout, struct error *err);

/* Where a spot lies in the function, or NULL if it is in other code. Valid until the next call. */
const struct source_place *subject_place(struct subject *subject, int side, struct spot spot);

/* Is `routines` one of the hosts? With NULL, is any routine of `pair` a host? */
bool subject_has_host(const struct subject *subject, const struct build_pair *pair,
		      const struct routine_pair *routines);

/* NULL if that side lacks the routine, or if it cannot be read. */
const struct listing *host_listing(const struct host *host, int side);

void subject_release(struct subject *subject);

#endif
