/*
 * Decides which fast paths a request allows. Each path lists what it can supply, and is taken only
 * if the request needs nothing else. So a new field makes reading slower until someone lists it,
 * but never wrong. A new member of the request must be added to needs_of() in shortcuts.c.
 */
#ifndef UTIL_INPUT_SHORTCUTS_H
#define UTIL_INPUT_SHORTCUTS_H

#include "util/input/request.h"

struct shortcuts {
	bool repeats;	      /* a call takes the key of one that differs only in its numbers */
	bool pieces;	      /* threads read parts of a trace without the records before them */
	bool classes_by_name; /* records of one category and name are in the same classes */
	bool keys_by_frame;   /* an indexed frame is keyed once */
};

struct shortcuts shortcuts_for(const struct request *request);

#endif
