/* pprof's protobuf profiles: a metric for each sample type, and a key for each label. */
#include "util/input/format/pprof/probe.h"
#include "util/input/format/pprof/references.h"
#include "util/input/formats.h"
#include "util/pair/names.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define SIZE_LIMIT ((size_t)512 << 20)
#define MOST_SAMPLE_TYPES 256
#define SHOWN_BUILD_ID 8

/* What `pprof -diff_base` puts on the baseline's samples, whose values it negates. */
#define BASE_LABEL "pprof::base"

struct sample_type {
	struct span name, unit;
	number scale;
	size_t metric; /* the same in the hist of each side */
};

struct pprof {
	struct sink *sink;
	struct span bytes;
	struct references references;
	ARRAY(struct sample_type) types;
	size_t counter;	       /* the type that counts samples, or NO_ID */
	struct hist *sides[2]; /* set for a saved diff */

	/* The current sample. */
	varint_list locations, values;
	id_list stack;
	struct strbuf labels[MOST_KEY_FIELDS];
};

/* As in pprof, a unit may be in either case, and in the singular or the plural. */
static bool is_one_of(struct span unit, const char *list)
{
	struct span names = span_of(list), name;

	unit.len -= unit.len > 2 && tolower((unsigned char)unit.at[unit.len - 1]) == 's';
	while (span_next(&names, ',', &name))
		if (unit.len == name.len && !strncasecmp(unit.at, name.at, name.len))
			return true;
	return false;
}

static struct sample_type read_type(struct references *references, struct span message)
{
	static const struct {
		const char *names, *base;
		number scale;
	} units[] = {
		{ "nanosecond,ns", "ns", 1 },
		{ "microsecond,us,\u03bc", "ns", 1e3 }, /* a Greek mu has two bytes */
		{ "millisecond,ms", "ns", 1e6 },
		{ "second,sec,s", "ns", 1e9 },
		{ "minute", "ns", 60e9 },
		{ "hour,hr", "ns", 3600e9 },
		{ "byte,b", "bytes", 1 },
		{ "kilobyte,kbyte,kb", "bytes", 0x1p10 },
		{ "megabyte,mbyte,mb", "bytes", 0x1p20 },
		{ "gigabyte,gbyte,gb", "bytes", 0x1p30 },
		{ "terabyte,tbyte,tb", "bytes", 0x1p40 },
		{ "count,", "count", 1 },
	};
	uint64_t tags[NR_TYPE_TAGS];

	references_varints(references, message, tags, ARRAY_SIZE(tags));
	struct span name = references_string(references, tags[TYPE_NAME]);
	struct span unit = references_string(references, tags[TYPE_UNIT]);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (is_one_of(unit, units[i].names))
			return (struct sample_type){ name, span_of(units[i].base), units[i].scale };
	return (struct sample_type){ name, unit, 1 };
}

static int read_types(struct pprof *pprof, struct error *err)
{
	struct proto proto = { pprof->bytes };
	struct proto_field field;

	while (proto_find(&proto, PROFILE_SAMPLE_TYPE, &field)) {
		struct sample_type type = read_type(&pprof->references, field.bytes);

		if (pprof->types.nr == MOST_SAMPLE_TYPES)
			return error_set(err, "a profile is limited to %d sample types",
					 MOST_SAMPLE_TYPES);
		if (span_is(type.name, "samples") && span_is(type.unit, "count"))
			pprof->counter = pprof->types.nr;
		array_push(&pprof->types, type);
	}
	references_expect(&pprof->references, pprof->types.nr, "it has no sample type");
	return 0;
}

static void add_metric(struct pprof *pprof, struct hist *hist, struct sample_type *type)
{
	size_t nr_before = hist->series.nr;
	struct metric metric = {
		.name = arena_copy(&hist->names, type->name),
		.unit = arena_copy(&hist->names, type->unit),
		.kind = METRIC_ADDITIVE,
		.records = pprof->counter == NO_ID ? RECORD_STACK : RECORD_SAMPLE,
		.prominence = nr_before ? METRIC_SECONDARY : METRIC_PRIMARY,
	};

	type->metric = hist_add_metric(hist, &metric);
	references_expect(&pprof->references, type->metric == nr_before,
			  "a sample type is listed twice");
}

/* The default type goes first. Unless the profile names one, it is the last. */
static void add_metrics(struct pprof *pprof, struct hist *hist)
{
	struct references *references = &pprof->references;
	struct span name = references_string(references, references->header[PROFILE_DEFAULT_TYPE]);
	struct sample_type *first = NULL;

	array_for_each(type, &pprof->types)
		if (!first || !span_equal(first->name, name))
			first = type;
	if (first)
		add_metric(pprof, hist, first);
	array_for_each(type, &pprof->types)
		if (type != first)
			add_metric(pprof, hist, type);
}

static void note_period(struct pprof *pprof, struct hist *hist)
{
	int64_t period = (int64_t)pprof->references.header[PROFILE_PERIOD];
	struct proto proto = { pprof->bytes };
	struct strbuf text = { 0 };
	struct proto_field field;

	if (period <= 0 || !proto_find(&proto, PROFILE_PERIOD_TYPE, &field))
		return;
	struct sample_type type = read_type(&pprof->references, field.bytes);

	strbuf_addstr(&text, "a period of ");
	number_format_exact(&text, period * type.scale);
	strbuf_addf(&text, " %.*s", SPAN_ARGS(type.unit));
	facts_add(&hist->facts, FACT_SAMPLING_RATE, strbuf_span(&text));
	strbuf_release(&text);
}

static void note_program(const struct mapping *program, struct hist *hist)
{
	struct span id = { program->build_id.at, MIN(program->build_id.len, SHOWN_BUILD_ID) };
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%.*s %.*s", SPAN_ARGS(object_name(program->path)), SPAN_ARGS(id));
	facts_add(&hist->facts, FACT_PROGRAM, span_trim(strbuf_span(&text)));
	strbuf_release(&text);
}

static void prepare_hist(struct pprof *pprof, struct hist *hist)
{
	add_metrics(pprof, hist);
	note_period(pprof, hist);
	array_for_each(mapping, &pprof->references.mappings) {
		bool is_main = mapping == pprof->references.mappings.at;

		/* A saved diff does not say which side a mapping came from. */
		if (is_main && !pprof->sides[0])
			note_program(mapping, hist);
		if (mapping->path.len && sink_wants(pprof->sink, FIELD_DSO))
			hist_add_object(hist, &(struct object){
						      arena_copy(&hist->names, mapping->path),
						      arena_copy(&hist->names, mapping->build_id),
						      is_main,
					      });
	}
}

/* Gives the sample's values for this label, as a list. */
static struct span read_label(struct references *references, struct span sample, const char *key,
			      struct strbuf *out)
{
	struct proto proto = { sample };
	struct proto_field field;
	uint64_t tags[NR_LABEL_TAGS];

	strbuf_reset(out);
	while (proto_find(&proto, SAMPLE_LABEL, &field)) {
		references_varints(references, field.bytes, tags, ARRAY_SIZE(tags));
		if (!span_is(references_string(references, tags[LABEL_KEY]), key))
			continue;
		if (!references_expect(references, out->len < SOURCE_WINDOW_LIMIT,
				       "a sample's values for one label pass the limit of 16 MiB"))
			break;
		strbuf_add_item(out, "");
		if (tags[LABEL_TEXT])
			strbuf_add(out, references_string(references, tags[LABEL_TEXT]));
		else
			number_format_exact(out, (int64_t)tags[LABEL_NUMBER]);
		if (tags[LABEL_UNIT])
			strbuf_addf(out, " %.*s",
				    SPAN_ARGS(references_string(references, tags[LABEL_UNIT])));
	}
	return strbuf_span(out);
}

static bool is_baseline(struct pprof *pprof, struct span sample)
{
	return span_is(read_label(&pprof->references, sample, BASE_LABEL, &pprof->labels[0]),
		       "true");
}

static int prepare_sides(struct pprof *pprof, struct error *err)
{
	struct sink *sink = pprof->sink;
	struct proto proto = { pprof->bytes };
	struct proto_field field;
	bool is_diff = false;

	while (!is_diff && proto_find(&proto, PROFILE_SAMPLE, &field))
		is_diff = is_baseline(pprof, field.bytes);
	if (!is_diff) {
		prepare_hist(pprof, sink->hist);
		return 0;
	}
	if (!sink->request->alone)
		return error_set(err, "it is a saved pprof diff, which holds two sides; give it "
				      "alone, and without --report");
	profile_remove(&sink->profile, sink->hist);
	for (int side = 0; side < 2; side++) {
		sink->hist = profile_hist(&sink->profile, side ? "variant" : "baseline", 0);
		pprof->sides[side] = sink->hist;
		prepare_hist(pprof, sink->hist);
	}
	return 0;
}

static void parse_sample(struct pprof *pprof, struct span sample)
{
	struct proto proto = { sample };
	struct proto_field field;
	bool valid = true;

	pprof->locations.nr = pprof->values.nr = 0;
	while (proto_next(&proto, &field)) {
		if (field.tag == SAMPLE_LOCATION)
			valid &= proto_add_repeated(&pprof->locations, &field);
		else if (field.tag == SAMPLE_VALUE)
			valid &= proto_add_repeated(&pprof->values, &field);
	}
	references_expect(&pprof->references, valid && proto.state == PROTO_OK,
			  "a sample is not valid protobuf");
	references_expect(&pprof->references, pprof->values.nr == pprof->types.nr,
			  "a sample does not have one value for each type");
	references_stack(&pprof->references, &pprof->locations, &pprof->stack);
}

static void list_labels(struct pprof *pprof, struct span sample)
{
	struct proto proto = { sample };
	struct proto_field field;
	uint64_t tags[NR_LABEL_TAGS];

	while (proto_find(&proto, SAMPLE_LABEL, &field)) {
		references_varints(&pprof->references, field.bytes, tags, ARRAY_SIZE(tags));
		struct span name = references_string(&pprof->references, tags[LABEL_KEY]);

		if (!span_is(name, BASE_LABEL))
			profile_note_arg(&pprof->sink->profile, name);
	}
}

static void set_labels(struct pprof *pprof, struct span sample)
{
	const struct key_layout *key = &pprof->sink->request->key;

	for (size_t i = 0; i < key->nr; i++)
		if (key->fields[i].id >= FIELD_ARGS)
			pprof->sink->fields[key->fields[i].id] = read_label(
				&pprof->references, sample,
				key->fields[i].name + strlen(ARGS_PREFIX), &pprof->labels[i]);
}

static bool has_cost(const struct pprof *pprof)
{
	array_for_each(value, &pprof->values)
		if (*value)
			return true;
	return false;
}

static void add_sample(struct pprof *pprof, struct span sample)
{
	const uint64_t *values = pprof->values.at;
	bool negated = pprof->sides[0] && is_baseline(pprof, sample);
	number count = pprof->counter == NO_ID ? 1 : fabsl((number)(int64_t)values[pprof->counter]);

	if (pprof->sides[0])
		pprof->sink->hist = pprof->sides[!negated];
	if (pprof->sink->request->lists_args)
		list_labels(pprof, sample);
	set_labels(pprof, sample);
	if (!has_cost(pprof))
		return;
	struct call_stack stack = { pprof->references.frames.at, pprof->stack.at, pprof->stack.nr };
	struct stack_place place = sink_place(pprof->sink, stack);

	for (size_t i = 0; i < pprof->values.nr; i++) {
		const struct sample_type *type = &pprof->types.at[i];
		number value = (int64_t)values[i] * type->scale;

		if (values[i])
			sink_add_cost(
				pprof->sink, type->metric, place,
				(struct cost){ negated ? -value : value, (uint64_t)MAX(count, 1) });
	}
}

static int read_samples(struct pprof *pprof, struct error *err)
{
	struct proto proto = { pprof->bytes };
	struct proto_field field;

	while (!pprof->references.flaw && proto_find(&proto, PROFILE_SAMPLE, &field)) {
		parse_sample(pprof, field.bytes);
		if (check_stack_depth(pprof->stack.nr, err) < 0)
			return -1;
		if (!pprof->references.flaw)
			add_sample(pprof, field.bytes);
	}
	return 0;
}

/* Names usually come last, so no part of a damaged profile can be used. */
static int read_profile(struct pprof *pprof, const char *damage, struct error *err)
{
	references_read(&pprof->references, pprof->bytes, pprof->sink);
	if (read_types(pprof, err) < 0 || prepare_sides(pprof, err) < 0 ||
	    read_samples(pprof, err) < 0)
		return -1;
	if (pprof->references.flaw)
		return error_set(err, "the pprof profile is damaged: %s",
				 damage ? damage : pprof->references.flaw);
	return 0;
}

static int read_pprof(struct source *source, struct sink *sink, struct error *err)
{
	struct pprof pprof = { .sink = sink, .counter = NO_ID };
	struct strbuf bytes = { 0 };
	int ret = source_read_all(source, &bytes, SIZE_LIMIT, err);

	pprof.bytes = strbuf_span(&bytes);
	if (ret == 0)
		ret = read_profile(&pprof, source->damage, err);
	references_release(&pprof.references);
	array_release(&pprof.types);
	array_release(&pprof.locations);
	array_release(&pprof.values);
	array_release(&pprof.stack);
	for (size_t i = 0; i < ARRAY_SIZE(pprof.labels); i++)
		strbuf_release(&pprof.labels[i]);
	strbuf_release(&bytes);
	return ret;
}

const struct reader reader_pprof = {
	.name = "pprof",
	.stack_advice = "have the profiler record the callers of each sample",
	.default_key = "symbol",
	.fields = FIELD_BIT(FIELD_SYMBOL) | FIELD_BIT(FIELD_PARENT) | FIELD_BIT(FIELD_DSO) |
		  FIELD_BIT(FIELD_SRCLINE) | FIELD_BIT(FIELD_SRCFILE) | FIELD_BIT(FIELD_FUNCTION) |
		  FIELD_BIT(FIELD_ARGS),
	.droppable = ~FIELD_BIT(FIELD_DSO), /* without it, an unresolved symbol names its object */
	.extensions = "pb,pprof,prof",
	.probe = pprof_probe,
	.read = read_pprof,
};
