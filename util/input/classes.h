/*
 * Nested classes of records, each chosen by a query among those of its parent. With FIELD_NODES in
 * the key, one reading keeps apart the records of every class. Zeroed, there are none.
 */
#ifndef UTIL_INPUT_CLASSES_H
#define UTIL_INPUT_CLASSES_H

#include "util/base/array.h"
#include "util/base/strbuf.h"
#include "util/expr/query.h"

#include <stdint.h>

#define NO_CLASS SIZE_MAX

struct record_class {
	size_t parent;
	struct query *query; /* NULL takes all that its parent takes */
};

struct record_classes {
	ARRAY(struct record_class) list; /* each after its parent */
	number interval;		 /* of FIELD_WINDOW, in ns; 0 for none */
};

/* Takes over `query`. */
void classes_add(struct record_classes *classes, size_t parent, struct query *query);

/* Adds the value of FIELD_NODES: for each class, '1' if it takes the record, or else '0'. */
void classes_judge(const struct record_classes *classes, struct query_record *record,
		   struct strbuf *out);

void classes_release(struct record_classes *classes);

#endif
