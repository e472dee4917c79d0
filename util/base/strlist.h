/* A list that owns its strings. A zeroed list is empty. */
#ifndef UTIL_BASE_STRLIST_H
#define UTIL_BASE_STRLIST_H

#include "util/base/array.h"
#include "util/base/compiler.h"
#include "util/base/span.h"

typedef ARRAY(char *) strlist;

void strlist_add(strlist *list, struct span text);
void strlist_addf(strlist *list, const char *format, ...) PRINTF(2, 3);

/* Adds `text`, unless the list has it already. */
void strlist_add_once(strlist *list, struct span text);

/* Adds the trimmed, non-empty pieces of `text`. */
void strlist_split(strlist *list, const char *text, char separator);

bool strlist_has(const strlist *list, struct span text);
void strlist_release(strlist *list);

#endif
