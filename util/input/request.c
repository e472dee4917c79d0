#include "util/input/request.h"

field_set request_fields(const struct request *request)
{
	field_set fields = request->queried;

	for (size_t i = 0; i < request->key.nr; i++)
		fields |= FIELD_BIT(request->key.fields[i].id);
	array_for_each(filter, &request->filters)
		fields |= FIELD_BIT(filter->field);
	return fields;
}

bool is_resolved_name(struct span name)
{
	return span_starts_with(name, "r.") || span_starts_with(name, "resolved.");
}

int queried_field(struct span name)
{
	struct span prefix;

	if (!is_resolved_name(name))
		return field_named(name);
	span_next(&name, '.', &prefix);
	if (span_is(name, "host") || span_is(name, "hostname"))
		return FIELD_HOST;
	return span_is(name, "fpath") ? FIELD_FILE : -1;
}
