/* A field is one part of an entry's key, such as its symbol or its file. */
#ifndef UTIL_HIST_FIELD_H
#define UTIL_HIST_FIELD_H

#include "util/base/error.h"
#include "util/base/span.h"
#include "util/base/strbuf.h"

#include <stdint.h>

#define MOST_KEY_FIELDS 16

enum field_id {
	FIELD_CAT,
	FIELD_NAME,
	FIELD_FILE,
	FIELD_HOST,
	FIELD_COMM,
	FIELD_PID,
	FIELD_TID,
	FIELD_PROCESS, /* where `pid` means a thread, as it does to perf */
	FIELD_CPU,
	FIELD_DSO,
	FIELD_SYMBOL,
	FIELD_SRCLINE,
	FIELD_SRCFILE,
	FIELD_PARENT,
	FIELD_RANK,
	FIELD_MODE,
	FIELD_CONFIG,
	FIELD_CLUSTER,
	FIELD_PKG,
	FIELD_FUNCTION, /* the innermost inlined one */
	FIELD_PHASE,
	FIELD_INPUT,   /* the file that a record was read from */
	FIELD_ADDRESS, /* in hex, as its binary was linked; only the engine asks for it */
	FIELD_NODES,   /* these two are for building a comparison tree, and no reader offers them */
	FIELD_WINDOW,
	FIELD_MEASURE, /* names the one row of a METRIC_OF_RUN; no reader offers it either */
	FIELD_LINE,    /* these five name the rows of an annotation; no reader offers them */
	FIELD_OLD,
	FIELD_NEW,
	FIELD_EDIT,
	FIELD_TEXT,
	FIELD_START, /* these two describe a single call; no reader offers them */
	FIELD_SIZE,
	FIELD_ARGS, /* args.X: the first takes this id, the next one more, and so on */
	NR_FIELD_IDS = FIELD_ARGS + MOST_KEY_FIELDS,
};

#define ARGS_PREFIX "args."

/* A set of ids. */
typedef uint64_t field_set;
#define FIELD_BIT(id) ((field_set)1 << (id))
#define ALL_FIELDS (~(field_set)0)

struct field {
	int id;
	char name[128];
};

/* The fields that make a key, in order. A zeroed layout has none. */
struct key_layout {
	struct field fields[MOST_KEY_FIELDS];
	size_t nr;
};

/*
 * Appends the fields in a comma-separated list, each of which may be shortened. A field that is
 * not `offered` is an error, which lists those that are.
 */
int key_layout_add(struct key_layout *layout, const char *list, field_set offered,
		   struct error *err);

/* Replaces the key with a list, or after a leading '+' adds to it. NULL changes nothing. */
int key_layout_amend(struct key_layout *layout, const char *list, field_set offered,
		     struct error *err);

/* Sets err to "PROBLEM key 'NAME'", with those that are offered. Returns -1. */
int refuse_field(struct span name, const char *problem, field_set offered, struct error *err);

/* The id for the full name of a field of records, which is FIELD_ARGS for any args.X; or -1. */
int field_named(struct span name);

/* Can a list of fields name args.NAME? */
bool is_arg_name(struct span name);

/* The place of a field in the key, or -1. */
int key_layout_find(const struct key_layout *layout, int id);

/* The place of the symbol, or else of the inlined function; or -1. */
int key_layout_function(const struct key_layout *layout);

/* The field that holds the name of a function or a call, or -1. */
int key_layout_name(const struct key_layout *layout);

/* Does the field only say where a function or call belongs, as an object or a category does? */
bool key_layout_locates(const struct key_layout *layout, size_t field);
int key_layout_find_name(const struct key_layout *layout, struct span name);

field_set key_layout_fields(const struct key_layout *key);

/* Adds the names of its fields, as key_layout_add() reads them. */
void key_layout_format(const struct key_layout *layout, struct strbuf *out);

/* Appends a field other than args.X, unless the key has it or is full. */
void key_layout_add_id(struct key_layout *layout, int id);

/* The name of a field other than args.X. */
const char *field_name(int id);

/* The title of its column. */
const char *field_header(const struct field *field);

#endif
