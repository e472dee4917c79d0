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

/* Of the terminal on `fd`; 0 if it is not one. */
int terminal_width(int fd);

/* Is `fd` a terminal that takes control sequences? */
bool terminal_is_smart(int fd);

bool is_pipe(int fd);

/* The pager is $PAGER, else less -FRX; an empty $PAGER turns it off. */
void output_open(struct output *output, bool may_page);

/* Waits for the pager. A reader that left early is no error; any other failure to write is. */
int output_close(struct output *output, struct error *err);

#endif
