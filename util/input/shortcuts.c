#include "util/input/shortcuts.h"

/* What a request can need, other than fields. */
enum need {
	NEED_PERCENTILES = 1 << 0,
	NEED_NESTING = 1 << 1,		/* the calls that enclose each call */
	NEED_JOB_IO = 1 << 2,		/* the start and end of each call */
	NEED_SAMPLE_RANGES = 1 << 3,	/* only the samples of some CPUs or times */
	NEED_QUERY_OF_HASHES = 1 << 4,	/* the query tests the text behind a hash */
	NEED_QUERY_OF_MEMBERS = 1 << 5, /* it tests another member than cat and name */
	NEED_TIMES_OF_CALLS = 1 << 6,	/* for timelines or the slowest calls */
	NEED_CLASSES = 1 << 7,
	NEED_CLASSES_OF_MEMBERS = 1 << 8, /* a class tests anything but cat and name */
};

struct needs {
	field_set fields;
	unsigned others;
};

#define CALL_FIELDS \
	(FIELD_BIT(FIELD_CAT) | FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID))
#define DECLARED_FIELDS (FIELD_BIT(FIELD_FILE) | FIELD_BIT(FIELD_HOST) | FIELD_BIT(FIELD_RANK))
#define ARGS_FIELDS (ALL_FIELDS << FIELD_ARGS)

/* A repeat is known only by the members that repeats_init() makes its kind depend on. */
static const struct needs repeats_supply = {
	.fields = CALL_FIELDS | DECLARED_FIELDS | FIELD_BIT(FIELD_NODES) | FIELD_BIT(FIELD_INPUT),
	.others = NEED_PERCENTILES | NEED_QUERY_OF_HASHES | NEED_CLASSES,
};

/* A piece has whole records, but neither earlier declarations nor the calls around its own. */
static const struct needs pieces_supply = {
	.fields = CALL_FIELDS | ARGS_FIELDS,
	.others = NEED_PERCENTILES | NEED_QUERY_OF_MEMBERS,
};

/* It spares only the classes' queries, so every other field is still filled for each record. */
static const struct needs classes_by_name_supply = {
	.fields = ALL_FIELDS,
	.others = NEED_PERCENTILES | NEED_NESTING | NEED_QUERY_OF_HASHES | NEED_QUERY_OF_MEMBERS |
		  NEED_CLASSES,
};

/* A frame that has been keyed once has that key on any stack and in any thread. */
static const struct needs keys_by_frame_supply = {
	.fields = FIELD_BIT(FIELD_DSO) | FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_SRCLINE) |
		  FIELD_BIT(FIELD_SRCFILE) | FIELD_BIT(FIELD_FUNCTION) | FIELD_BIT(FIELD_ADDRESS),
	.others = NEED_PERCENTILES | NEED_NESTING | NEED_SAMPLE_RANGES,
};

static unsigned query_needs(const struct query *query)
{
	unsigned needs = 0;
	struct span name;

	for (size_t i = 0; query && (name = query_field(query, i)).len; i++) {
		if (is_resolved_name(name))
			needs |= NEED_QUERY_OF_HASHES;
		else if (!span_is(name, "cat") && !span_is(name, "name"))
			needs |= NEED_QUERY_OF_MEMBERS;
	}
	return needs;
}

static unsigned classes_needs(const struct record_classes *classes)
{
	array_for_each(class, &classes->list)
		if (query_needs(class->query))
			return NEED_CLASSES | NEED_CLASSES_OF_MEMBERS;
	return NEED_CLASSES;
}

static struct needs needs_of(const struct request *request)
{
	struct needs needs = { request_fields(request), query_needs(request->query) };

	if (request->percentiles)
		needs.others |= NEED_PERCENTILES;
	if (request->timelines || request->nr_slowest)
		needs.others |= NEED_TIMES_OF_CALLS;
	if (request->nesting || request->stacks)
		needs.others |= NEED_NESTING;
	if (request->job_io)
		needs.others |= NEED_JOB_IO;
	if (request->cpus || request->times)
		needs.others |= NEED_SAMPLE_RANGES;
	if (request->classes)
		needs.others |= classes_needs(request->classes);
	return needs;
}

static bool covers(struct needs supply, struct needs needs)
{
	return !(needs.fields & ~supply.fields) && !(needs.others & ~supply.others);
}

struct shortcuts shortcuts_for(const struct request *request)
{
	struct needs needs = needs_of(request);

	return (struct shortcuts){
		.repeats = covers(repeats_supply, needs),
		.keys_by_frame = covers(keys_by_frame_supply, needs),
		.pieces = covers(pieces_supply, needs),
		.classes_by_name = covers(classes_by_name_supply, needs),
	};
}
