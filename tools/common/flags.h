/* Parses a command line, and prints its help, from one table of flags. */
#ifndef TOOLS_COMMON_FLAGS_H
#define TOOLS_COMMON_FLAGS_H

#include "util/base/error.h"
#include "util/base/strlist.h"

#include <stdio.h>

#define HELP_WIDTH 80

/* A flag as it occurs on the command line. */
struct flag_use {
	const struct flag *flag;
	const char *argument; /* NULL if it takes none */
	void *target;	      /* the member of the settings that the flag sets */
};

/* Stores the argument at the target. */
typedef int flag_fn(const struct flag_use *use, struct error *err);

struct flag {
	char letter;	      /* or 0 */
	const char *name;     /* NULL makes the row a heading in the help */
	const char *argument; /* its name in the help; NULL if there is none */
	flag_fn *apply;
	size_t offset;	  /* of its target within the settings */
	const char *help; /* NULL keeps it out of the help */

	/*
	 * The release that added the flag; 0 for 0.2.0 or earlier. An abbreviation means the oldest
	 * flags that it fits, so a new flag never breaks an abbreviation in somebody's script.
	 */
	unsigned since;
};

#define RELEASE(major, minor) ((major)*1000 + (minor))

struct flag_table {
	const struct flag *flags;
	size_t nr_flags;
	struct flag operand; /* takes each operand as its argument */
	void *settings;

	/*
	 * If set, collects the operands and each use of the first `nr_echoed` flags, unabbreviated.
	 */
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

/* Applies flags in order. They may come among the operands, and long ones may be shortened. */
int flags_parse(int argc, char **argv, const struct flag_table *table, struct error *err);

void flags_print_help(FILE *out, const struct flag *flags, size_t nr_flags);

#endif
