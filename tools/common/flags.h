/* A command line is a table of flags, from which both parsing and help follow. */
#ifndef TOOLS_COMMON_FLAGS_H
#define TOOLS_COMMON_FLAGS_H

#include "util/base/error.h"
#include "util/base/strlist.h"

#include <stdbool.h>
#include <stdio.h>

struct flag;

/* Stores `argument`, which is NULL if the flag takes none, at `flag->target`. */
typedef int flag_fn(const struct flag *flag, const char *argument, struct error *err);

struct flag {
	char letter;	      /* or 0 */
	const char *name;     /* NULL makes the row a heading in the help */
	const char *argument; /* its name in the help; NULL if there is none */
	flag_fn *apply;
	void *target;
	const char *help; /* NULL keeps it out of the help */
};

struct flag_table {
	const struct flag *flags;
	size_t nr_flags;
	struct flag operand; /* takes each operand as its argument */

	/* If set, gets the operands, and the uses of the first `nr_echoed` flags, spelled out. */
	strlist *echo;
	size_t nr_echoed;
};

flag_fn flag_set;    /* bool */
flag_fn flag_clear;  /* bool */
flag_fn flag_string; /* const char * */
flag_fn flag_append; /* strlist: each use adds its argument */
flag_fn flag_list;   /* strlist: each use adds its comma-separated items */
flag_fn flag_count;  /* size_t, from 1 up */
flag_fn flag_index;  /* size_t, from 0 up */
flag_fn flag_choice; /* int: the place of the argument in `flag->argument`, "one|two|three" */

/*
 * Applies flags in order. They may come among the operands, and long ones may be shortened.
 */
int flags_parse(int argc, char **argv, const struct flag_table *table, struct error *err);

void flags_print_help(FILE *out, const struct flag *flags, size_t nr_flags);

#endif
