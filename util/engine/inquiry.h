/* A question in the form that readers and pairing take, checked against what the inputs offer. */
#ifndef UTIL_ENGINE_INQUIRY_H
#define UTIL_ENGINE_INQUIRY_H

#include "util/engine/question.h"
#include "util/engine/sources.h"
#include "util/pair/alias.h"

/* A zeroed inquiry is empty. It borrows from its question. */
struct inquiry {
	const struct question *question;
	struct query *query;
	alias_list aliases;

	/* These need the inputs. */
	struct key_layout key; /* of the rows */
	/* `key`, plus what a comparison tree or NEEDS_ADDRESSES needs. */
	struct key_layout detailed;
	bool shows_stacks; /* the tables need stacks, not only the search for causes */
	bool shows_self;
	bool relative; /* as in a question */
	bool finds_causes;
	bool finds_imbalance;	/* so the detailed key has the rank */
	bool follows_lines;	/* source lines pair by their code, so the key has addresses */
	struct request request; /* its key is `detailed`, followed by the field to split by */
};

/* Fills the members that do not depend on the inputs. Release the inquiry even after an error. */
int inquiry_compile(struct inquiry *inquiry, const struct question *question, struct error *err);

/* Fills the remaining members, except for the request's `symbols`. */
int inquiry_resolve(struct inquiry *inquiry, const struct sources *sources, struct error *err);

/* The fields that all the inputs have. */
field_set offered_fields(const struct sources *sources);

void inquiry_release(struct inquiry *inquiry);

#endif
