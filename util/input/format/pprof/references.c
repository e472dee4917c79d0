#include "util/input/format/pprof/references.h"

#include "util/expr/regex.h"
#include "util/pair/names.h"

#define UNKNOWN_OBJECT "[unknown]"
#define NOT_PROTOBUF "it is not valid protobuf"

struct function {
	struct span name, file;
	bool dropped;
};

/* A range of the frames: the inlined functions, and then the one that holds them. */
struct location {
	uint64_t id;
	uint32_t first, end;
};

bool references_expect(struct references *references, bool holds, const char *flaw)
{
	if (!holds && !references->flaw)
		references->flaw = flaw;
	return holds;
}

void references_varints(struct references *references, struct span message, uint64_t *by_tag,
			size_t nr_tags)
{
	references_expect(references, proto_varints(message, by_tag, nr_tags), NOT_PROTOBUF);
}

struct span references_string(struct references *references, uint64_t index)
{
	if (!references_expect(references, index < references->strings.nr, "a string is missing"))
		return span_of("");
	return references->strings.at[index];
}

static void define_id(struct references *references, struct dict *ids, uint64_t id)
{
	references_expect(references, dict_add(ids, BYTES_OF(id)), "an id is defined twice");
}

static void read_strings(struct references *references, struct span profile)
{
	struct proto proto = { profile };
	struct proto_field field;

	while (proto_find(&proto, PROFILE_STRING, &field)) {
		struct span text = field.bytes;

		text.len = text.len ? strnlen(text.at, text.len) : 0;
		array_push(&references->strings, text.len ? text : span_of(""));
	}
	references_expect(references, proto.state != PROTO_INCOMPLETE, "it is cut short");
	references_expect(references, proto.state == PROTO_OK, NOT_PROTOBUF);
	references_expect(references, !references_string(references, 0).len,
			  "its first string is not empty");
}

/* The pattern must match all of a name. */
static struct regex *read_pattern(struct references *references, struct sink *sink, int tag)
{
	struct span pattern = references_string(references, references->header[tag]);
	struct error err;

	if (!pattern.len)
		return NULL;
	strbuf_reset(&references->scratch);
	strbuf_addf(&references->scratch, "^(?:%.*s)$", SPAN_ARGS(pattern));
	struct regex *regex = regex_compile(strbuf_span(&references->scratch), &err);

	if (!regex)
		sink_warn(sink, "ignored a pattern of frames to drop or keep in '%s': %s",
			  sink->path, err.message);
	return regex;
}

static void read_mapping(struct references *references, struct span message)
{
	uint64_t tags[NR_MAPPING_TAGS];

	references_varints(references, message, tags, ARRAY_SIZE(tags));
	define_id(references, &references->mapping_ids, tags[MAPPING_ID]);
	array_push(&references->mappings,
		   (struct mapping){ references_string(references, tags[MAPPING_FILE]),
				     references_string(references, tags[MAPPING_BUILD_ID]) });
}

static bool is_dropped(struct references *references, struct span name)
{
	if (!references->drop || !name.len)
		return false;
	name = symbol_bare_name(name);
	return regex_search(references->drop, name, NULL) &&
	       !(references->keep && regex_search(references->keep, name, NULL));
}

static void read_function(struct references *references, struct span message)
{
	uint64_t tags[NR_FUNCTION_TAGS];

	references_varints(references, message, tags, ARRAY_SIZE(tags));
	define_id(references, &references->function_ids, tags[FUNCTION_ID]);
	struct span name = references_string(references, tags[FUNCTION_NAME]);

	if (!name.len)
		name = references_string(references, tags[FUNCTION_SYSTEM_NAME]);
	array_push(&references->functions,
		   (struct function){ name, references_string(references, tags[FUNCTION_FILE]),
				      is_dropped(references, name) });
}

static struct span keep_scratch(struct references *references)
{
	return span_of(dict_string(&references->texts, strbuf_span(&references->scratch)));
}

/* Unless the key tells objects apart, the symbol does, as in pprof's own tables. */
static struct frame unresolved_frame(struct references *references, struct span path)
{
	struct frame frame = { span_of(UNRESOLVED), path.len ? path : span_of(UNKNOWN_OBJECT) };

	if (path.len && key_layout_find(&references->sink->request->key, FIELD_DSO) < 0) {
		strbuf_reset(&references->scratch);
		strbuf_addf(&references->scratch, path.at[0] == '[' ? "%.*s" : "[%.*s]",
			    SPAN_ARGS(object_name(path)));
		frame.symbol = keep_scratch(references);
	}
	frame.srcline = frame.symbol;
	return frame;
}

static void add_frame(struct references *references, struct frame frame, bool dropped)
{
	array_push(&references->frames, frame);
	array_push(&references->is_dropped, dropped);
}

static void read_line(struct references *references, struct span message, struct frame frame)
{
	uint64_t tags[NR_LINE_TAGS];

	references_varints(references, message, tags, ARRAY_SIZE(tags));
	uint32_t index = dict_find(&references->function_ids, BYTES_OF(tags[LINE_FUNCTION]));

	if (index == NO_ID) {
		references_expect(references, !tags[LINE_FUNCTION], "a function is missing");
		return;
	}
	const struct function *function = &references->functions.at[index];

	if (function->name.len)
		frame.srcline = frame.symbol = function->name;
	/* The folder differs from one checkout to the next. */
	frame.srcfile = object_name(function->file);
	if (frame.srcfile.len && sink_wants(references->sink, FIELD_SRCLINE)) {
		strbuf_reset(&references->scratch);
		strbuf_addf(&references->scratch, "%.*s:%jd", SPAN_ARGS(frame.srcfile),
			    (intmax_t)tags[LINE_NUMBER]);
		frame.srcline = keep_scratch(references);
	}
	add_frame(references, frame, function->dropped);
}

static void read_location(struct references *references, struct span message)
{
	uint64_t tags[NR_LOCATION_TAGS];
	struct proto proto = { message };
	struct proto_field line;
	uint32_t first = (uint32_t)references->frames.nr;

	references_varints(references, message, tags, ARRAY_SIZE(tags));
	define_id(references, &references->location_ids, tags[LOCATION_ID]);
	uint32_t mapping = dict_find(&references->mapping_ids, BYTES_OF(tags[LOCATION_MAPPING]));
	struct frame unresolved = unresolved_frame(
		references, mapping == NO_ID ? span_of("") : references->mappings.at[mapping].path);

	references_expect(references, mapping != NO_ID || !tags[LOCATION_MAPPING],
			  "a mapping is missing");
	while (proto_find(&proto, LOCATION_LINE, &line))
		read_line(references, line.bytes, unresolved);
	if (references->frames.nr == first)
		add_frame(references, unresolved, false);
	array_push(&references->locations,
		   (struct location){ tags[LOCATION_ID], first, (uint32_t)references->frames.nr });
}

static void read_each(struct references *references, struct span profile, int tag,
		      void (*read)(struct references *, struct span))
{
	struct proto proto = { profile };
	struct proto_field field;

	while (!references->flaw && proto_find(&proto, tag, &field))
		read(references, field.bytes);
}

void references_read(struct references *references, struct span profile, struct sink *sink)
{
	*references = (struct references){ .sink = sink };
	read_strings(references, profile);
	references_varints(references, profile, references->header, ARRAY_SIZE(references->header));
	references->drop = read_pattern(references, sink, PROFILE_DROP_FRAMES);
	references->keep = read_pattern(references, sink, PROFILE_KEEP_FRAMES);
	add_frame(references, unresolved_frame(references, span_of("")), false);
	read_each(references, profile, PROFILE_MAPPING, read_mapping);
	read_each(references, profile, PROFILE_FUNCTION, read_function);
	read_each(references, profile, PROFILE_LOCATION, read_location);
	if (references->locations.nr && !references->functions.nr)
		sink_warn(sink,
			  "'%s' names no functions; add them with: pprof -proto -output NEW.pb.gz "
			  "PROGRAM PROFILE",
			  sink->path);
}

/* NULL if there is none. Most writers count their locations from 1, which spares the search. */
static const struct location *find_location(const struct references *references, uint64_t id)
{
	const struct location *locations = references->locations.at;

	if (id - 1 < references->locations.nr && locations[id - 1].id == id)
		return &locations[id - 1];
	uint32_t index = dict_find(&references->location_ids, BYTES_OF(id));

	return index == NO_ID ? NULL : &locations[index];
}

void references_stack(struct references *references, const varint_list *locations, id_list *stack)
{
	size_t nr_dropped = 0, nr_matched = 0;

	stack->nr = 0;
	array_for_each(id, locations) {
		const struct location *location = find_location(references, *id);

		if (!references_expect(references, location, "a location is missing") ||
		    stack->nr > MOST_FRAMES)
			break;

		/* A match takes its callees with it, unless all its callers match too. */
		for (uint32_t frame = location->first; frame < location->end; frame++) {
			array_push(stack, frame);
			if (references->is_dropped.at[frame])
				nr_matched = stack->nr;
			else
				nr_dropped = nr_matched;
		}
	}
	if (!stack->nr)
		array_push(stack, 0);
	if (nr_dropped && stack->nr <= MOST_FRAMES) {
		stack->nr -= nr_dropped;
		memmove(stack->at, stack->at + nr_dropped, stack->nr * sizeof(*stack->at));
	}
}

void references_release(struct references *references)
{
	array_release(&references->mappings);
	array_release(&references->strings);
	array_release(&references->functions);
	array_release(&references->locations);
	array_release(&references->frames);
	array_release(&references->is_dropped);
	dict_release(&references->mapping_ids);
	dict_release(&references->function_ids);
	dict_release(&references->location_ids);
	dict_release(&references->texts);
	strbuf_release(&references->scratch);
	regex_free(references->drop);
	regex_free(references->keep);
}
