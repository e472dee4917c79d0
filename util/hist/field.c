#include "util/hist/field.h"

#include <stdio.h>

static const struct {
	const char *name, *header;
} known_fields[] = {
	[FIELD_CAT] = { "cat", "Cat" },
	[FIELD_NAME] = { "name", "Name" },
	[FIELD_FILE] = { "file", "File" },
	[FIELD_HOST] = { "host", "Host" },
	[FIELD_COMM] = { "comm", "Command" },
	[FIELD_PID] = { "pid", "Pid" },
	[FIELD_TID] = { "tid", "Tid" },
	[FIELD_PROCESS] = { "process", "Process" },
	[FIELD_CPU] = { "cpu", "CPU" },
	[FIELD_DSO] = { "dso", "Object" },
	[FIELD_SYMBOL] = { "symbol", "Symbol" },
	[FIELD_SRCLINE] = { "srcline", "Line" },
	[FIELD_SRCFILE] = { "srcfile", "Source" },
	[FIELD_PARENT] = { "parent", "Caller" },
	[FIELD_RANK] = { "rank", "Rank" },
	[FIELD_MODE] = { "mode", "Mode" },
	[FIELD_CONFIG] = { "config", "Config" },
	[FIELD_CLUSTER] = { "cluster", "Cluster" },
	[FIELD_PKG] = { "pkg", "Package" },
	[FIELD_FUNCTION] = { "function", "Function" },
	[FIELD_PHASE] = { "phase", "Phase" },
	[FIELD_INPUT] = { "input", "Input" },
	[FIELD_ADDRESS] = { "(address)", "Address" },
	[FIELD_NODES] = { "(nodes)", "Nodes" },
	[FIELD_WINDOW] = { "(window)", "Window" },
	[FIELD_MEASURE] = { "measure", "Whole run" },
	[FIELD_LINE] = { "line", "Line" },
	[FIELD_OLD] = { "old", "Old" },
	[FIELD_NEW] = { "new", "New" },
	[FIELD_EDIT] = { "edit", "+-" },
	[FIELD_TEXT] = { "text", "Text" },
	[FIELD_START] = { "start", "Start (s)" },
	[FIELD_SIZE] = { "size", "Bytes" },
	[FIELD_ARGS] = { ARGS_PREFIX "X", NULL },
};

int refuse_field(struct span name, const char *problem, field_set offered, struct error *err)
{
	struct strbuf names = { 0 };

	for (size_t id = 0; id < ARRAY_SIZE(known_fields); id++)
		if (offered & FIELD_BIT(id))
			strbuf_add_item(&names, known_fields[id].name);
	error_format(err, "%s key '%.*s'; choose from: %s", problem, SPAN_ARGS(name),
		     strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

static int parse_field(struct span name, field_set offered, struct field *out, struct error *err)
{
	int matches = 0;

	if (name.len >= sizeof(out->name))
		return refuse_field(name, "overlong", offered, err);
	snprintf(out->name, sizeof(out->name), "%.*s", SPAN_ARGS(name));
	out->id = FIELD_ARGS;
	if ((offered & FIELD_BIT(FIELD_ARGS)) && span_starts_with(name, ARGS_PREFIX) &&
	    name.len > strlen(ARGS_PREFIX))
		return 0;

	for (int id = 0; id < FIELD_ARGS; id++) {
		/* A prefix that named a key before these came still does. */
		if (matches && (id == FIELD_PHASE || id == FIELD_INPUT))
			continue;
		if (name.len && (offered & FIELD_BIT(id)) &&
		    span_starts_with(span_of(known_fields[id].name), out->name)) {
			out->id = id;
			matches++;
		}
	}
	if (matches != 1)
		return refuse_field(name, matches ? "ambiguous" : "unknown", offered, err);
	snprintf(out->name, sizeof(out->name), "%s", known_fields[out->id].name);
	return 0;
}

int key_layout_find_name(const struct key_layout *layout, struct span name)
{
	for (size_t i = 0; i < layout->nr; i++)
		if (span_is(name, layout->fields[i].name))
			return (int)i;
	return -1;
}

int key_layout_add(struct key_layout *layout, const char *list, field_set offered,
		   struct error *err)
{
	struct span rest = span_of(list), name;
	struct field field = { 0 };

	while (span_next(&rest, ',', &name)) {
		if (parse_field(span_trim(name), offered, &field, err) < 0)
			return -1;
		if (key_layout_find_name(layout, span_of(field.name)) >= 0)
			continue;
		if (layout->nr == MOST_KEY_FIELDS)
			return error_set(err, "a key has at most %d fields", MOST_KEY_FIELDS);
		while (key_layout_find(layout, field.id) >= 0)
			field.id++;
		layout->fields[layout->nr++] = field;
	}
	return 0;
}

int key_layout_amend(struct key_layout *layout, const char *list, field_set offered,
		     struct error *err)
{
	if (!list)
		return 0;
	if (*list != '+')
		layout->nr = 0;
	return key_layout_add(layout, list + (*list == '+'), offered, err);
}

int field_named(struct span name)
{
	for (int id = 0; id < FIELD_MEASURE; id++)
		if (span_is(name, known_fields[id].name))
			return id;
	return span_starts_with(name, ARGS_PREFIX) ? FIELD_ARGS : -1;
}

bool is_arg_name(struct span name)
{
	return name.len && strlen(ARGS_PREFIX) + name.len < sizeof((struct field){ 0 }.name) &&
	       span_trim(name).len == name.len && !memchr(name.at, ',', name.len) &&
	       !memchr(name.at, '\0', name.len);
}

int key_layout_find(const struct key_layout *layout, int id)
{
	for (size_t i = 0; i < layout->nr; i++)
		if (layout->fields[i].id == id)
			return (int)i;
	return -1;
}

void key_layout_format(const struct key_layout *layout, struct strbuf *out)
{
	for (size_t i = 0; i < layout->nr; i++)
		strbuf_addf(out, "%s%s", i ? "," : "", layout->fields[i].name);
}

const char *field_name(int id)
{
	return known_fields[id].name;
}

void key_layout_add_id(struct key_layout *layout, int id)
{
	struct error ignored;

	key_layout_add(layout, field_name(id), FIELD_BIT(id), &ignored);
}

const char *field_header(const struct field *field)
{
	return field->id < FIELD_ARGS ? known_fields[field->id].header : field->name;
}

field_set key_layout_fields(const struct key_layout *key)
{
	field_set fields = 0;

	for (size_t i = 0; i < key->nr; i++)
		fields |= FIELD_BIT(key->fields[i].id);
	return fields;
}

int key_layout_function(const struct key_layout *layout)
{
	int symbol = key_layout_find(layout, FIELD_SYMBOL);

	return symbol >= 0 ? symbol : key_layout_find(layout, FIELD_FUNCTION);
}

int key_layout_name(const struct key_layout *layout)
{
	int function = key_layout_function(layout);

	return function >= 0 ? function : key_layout_find(layout, FIELD_NAME);
}

bool key_layout_locates(const struct key_layout *layout, size_t field)
{
	int id = layout->fields[field].id;

	return (id == FIELD_DSO || id == FIELD_CAT) && key_layout_name(layout) >= 0;
}
