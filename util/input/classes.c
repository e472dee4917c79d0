#include "util/input/classes.h"

void classes_add(struct record_classes *classes, size_t parent, struct query *query)
{
	array_push(&classes->list, (struct record_class){ parent, query });
}

void classes_judge(const struct record_classes *classes, struct query_record *record,
		   struct strbuf *out)
{
	size_t start = out->len;

	array_for_each(class, &classes->list) {
		bool takes = (class->parent == NO_CLASS || out->at[start + class->parent] == '1') &&
			     (!class->query || query_matches(class->query, record));
		strbuf_addch(out, takes ? '1' : '0');
	}
}

void classes_release(struct record_classes *classes)
{
	array_for_each(class, &classes->list)
		query_free(class->query);
	array_release(&classes->list);
}
