/* Standard output, through the user's pager if it is a terminal. */
#ifndef TOOLS_COMMON_OUTPUT_H
#define TOOLS_COMMON_OUTPUT_H

#include "util/base/error.h"

#include <stdbool.h>
#include <stdio.h>

struct output {
	FILE *stream;
	bool paged;
};

/*
 * Call this at startup. A closed pipe or a file size limit then makes a write fail, instead of
 * killing the program.
 */
void survive_failed_writes(void);

/* The pager is $PAGER, else less -FRX; an empty $PAGER turns it off. */
void output_open(struct output *output, bool may_page);

/* Waits for the pager. A reader that left early is no error; any other failure to write is. */
int output_close(struct output *output, struct error *err);

#endif
