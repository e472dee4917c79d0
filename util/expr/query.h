/* The filter language of --query and of a config's nodes. Documentation/reference/queries.md
 * defines it. */
#ifndef UTIL_EXPR_QUERY_H
#define UTIL_EXPR_QUERY_H

#include "util/base/number.h"
#include "util/expr/regex.h"

enum value_type {
	VALUE_MISSING,
	VALUE_TEXT = 1,
	VALUE_NUMBER = 2,
	VALUE_UNTYPED = VALUE_TEXT | VALUE_NUMBER, /* digits from a format that has only text */
	VALUE_BOOLEAN = 4,
};

struct query_value {
	enum value_type type;
	struct span text;
	number number; /* 0 or 1 for a boolean */
};

/* The text, which is also a number or a boolean if it reads as one. */
struct query_value query_value_of_text(struct span text);

/* What a query needs to judge a record. Each thread has its own; zero all but the first two. */
struct query_record {
	struct query_value (*lookup)(void *context, struct span field);
	void *context;
	struct regex_state *regex_state;
};

/* Threads may share one. */
struct query;

/* Returns NULL with err set, and a caret in the message, if `source` is not valid. */
struct query *query_compile(const char *source, struct error *err);

bool query_matches(const struct query *query, struct query_record *record);

/* The fields that it tests, in order; empty past the last. */
struct span query_field(const struct query *query, size_t index);

void query_free(struct query *query);
void query_record_release(struct query_record *record);

#endif
