/* The keys of all sides after pairing, numbered from 0. A zeroed set is empty. */
#ifndef UTIL_PAIR_KEY_SET_H
#define UTIL_PAIR_KEY_SET_H

#include "util/base/dict.h"
#include "util/base/strlist.h"
#include "util/hist/field.h"
#include "util/pair/ledger.h"

struct key {
	const char *const *values; /* one for each field */
};

/* A name that an input had, and that pairing replaced in the key. */
struct former_name {
	uint32_t key;
	const char *name;
};

/* Two objects between which most of the code moved, from one side to another. */
struct migration {
	const char *from, *to;
};

enum code_change {
	CODE_UNKNOWN, /* a binary is missing, or cannot be read */
	CODE_SAME,
	CODE_CHANGED,
	CODE_NEW,
	CODE_GONE,
};

/* How the machine code of each key's function differs between two sides. */
struct code_changes {
	size_t base, variant;
	unsigned char *by_key; /* each is an enum code_change */
};

struct key_set {
	struct key_layout layout;
	ARRAY(struct key) keys;
	ARRAY(char) origins; /* private */
	ARRAY(struct former_name) former_names;
	ARRAY(struct migration) migrations;
	ARRAY(struct code_changes) changes; /* empty unless they were asked for */
	strlist notes;		/* pairings that a reader of the report should know of */
	struct ledger ledger;	/* empty unless it was asked for */
	struct dict half_blind; /* the objects whose symbols some sides have and others lack */
	struct dict strings;	/* owns the values, of which pairing makes one copy each */
	struct arena storage;
};

/* Perf's mark of user or kernel code, or 0. */
char key_set_origin(const struct key_set *keys, uint32_t key);
void key_set_mark_origin(struct key_set *keys, uint32_t key, char origin);

/* The fields that are empty in every key. None if there are no keys. */
field_set key_set_empty_fields(const struct key_set *keys);

/* Returns `by_key` for the caller to fill. */
unsigned char *key_set_add_changes(struct key_set *keys, size_t base, size_t variant);

/* The sides may be given either way round. */
enum code_change key_set_change(const struct key_set *keys, uint32_t key, size_t base,
				size_t variant);

void key_set_release(struct key_set *keys);

#endif
