/*
 * A JSON document that is small enough to hold whole, and whose data is one top-level list. Lines
 * of a log may surround it, and several documents in a row count as one. It goes through the
 * project's scanner because benchmarks write bare NaN and Infinity, and are killed halfway.
 */
#ifndef UTIL_INPUT_FORMAT_BENCH_RESULTS_H
#define UTIL_INPUT_FORMAT_BENCH_RESULTS_H

#include "util/input/reader.h"
#include "util/json/json.h"

/* One item of the list. */
struct result {
	struct json_value value;
	uint64_t line;
};

/* Zeroed results are empty. */
struct results {
	struct strbuf text;
	ARRAY(struct result) items;
	struct json_value context; /* the top-level member of that name */
};

/* What follows the opening bracket of the list called `list`; empty if `head` has none. */
struct span results_probe(struct span head, const char *list);

/* Takes the items that are whole, and tells the sink of damage. Release it either way. */
int results_load(struct results *results, const char *list, struct source *source,
		 struct sink *sink, struct error *err);

void results_release(struct results *results);

struct json_value results_member(struct json_value object, const char *name);

/* A scanner for results_next_item(), which finds nothing unless `list` is an array. */
struct json results_items(struct json_value list);
bool results_next_item(struct json *items, struct json_value *item);

#endif
