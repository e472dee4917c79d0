#include "util/input/pprof/catalog.h"

#include "util/base/regex.h"
#include "util/hist/names.h"

#define UNKNOWN_OBJECT "[unknown]"
#define NOT_PROTOBUF "it is not valid protobuf"

struct function {
	struct span name, file;
	bool dropped;
};

struct source_frame {
	struct frame frame;
	bool dropped;
};

/* A range of the catalog's frames: the inlined functions, and then the one that holds them. */
struct location {
	size_t first, end;
};

bool catalog_expect(struct catalog *catalog, bool holds, const char *flaw)
{
	if (!holds && !catalog->flaw)
		catalog->flaw = flaw;
	return holds;
}

void catalog_varints(struct catalog *catalog, struct span message, uint64_t *by_tag, size_t nr_tags)
{
	catalog_expect(catalog, proto_varints(message, by_tag, nr_tags), NOT_PROTOBUF);
}

struct span catalog_string(struct catalog *catalog, uint64_t index)
{
	if (!catalog_expect(catalog, index < catalog->strings.nr, "a string is missing"))
		return span_of("");
	return catalog->strings.at[index];
}

static void define_id(struct catalog *catalog, struct dict *ids, uint64_t id)
{
	uint32_t nr_before = dict_size(ids);

	catalog_expect(catalog, dict_intern(ids, BYTES_OF(id)) == nr_before,
		       "an id is defined twice");
}

static void read_strings(struct catalog *catalog, struct span profile)
{
	struct proto proto = { profile };
	struct proto_field field;

	while (proto_find(&proto, PROFILE_STRING, &field)) {
		struct span text = field.bytes;

		text.len = text.len ? strnlen(text.at, text.len) : 0;
		array_push(&catalog->strings, text.len ? text : span_of(""));
	}
	catalog_expect(catalog, proto.state != PROTO_INCOMPLETE, "it is cut short");
	catalog_expect(catalog, proto.state == PROTO_OK, NOT_PROTOBUF);
	catalog_expect(catalog, !catalog_string(catalog, 0).len, "its first string is not empty");
}

/* The pattern must match all of a name. */
static struct regex *read_pattern(struct catalog *catalog, struct sink *sink, int tag)
{
	struct span pattern = catalog_string(catalog, catalog->header[tag]);
	struct error err;

	if (!pattern.len)
		return NULL;
	strbuf_reset(&catalog->scratch);
	strbuf_addf(&catalog->scratch, "^(?:%.*s)$", SPAN_ARGS(pattern));
	struct regex *regex = regex_compile(strbuf_span(&catalog->scratch), &err);

	if (!regex)
		sink_warn(sink, "ignored a pattern of frames to drop or keep in '%s': %s",
			  sink->path, err.message);
	return regex;
}

static void read_mapping(struct catalog *catalog, struct span message)
{
	uint64_t tags[NR_MAPPING_TAGS];

	catalog_varints(catalog, message, tags, ARRAY_SIZE(tags));
	define_id(catalog, &catalog->mapping_ids, tags[MAPPING_ID]);
	array_push(&catalog->mappings,
		   (struct mapping){ catalog_string(catalog, tags[MAPPING_FILE]),
				     catalog_string(catalog, tags[MAPPING_BUILD_ID]) });
}

static bool is_dropped(struct catalog *catalog, struct span name)
{
	if (!catalog->drop || !name.len)
		return false;
	name = symbol_bare_name(name);
	return regex_search(catalog->drop, name, NULL) &&
	       !(catalog->keep && regex_search(catalog->keep, name, NULL));
}

static void read_function(struct catalog *catalog, struct span message)
{
	uint64_t tags[NR_FUNCTION_TAGS];

	catalog_varints(catalog, message, tags, ARRAY_SIZE(tags));
	define_id(catalog, &catalog->function_ids, tags[FUNCTION_ID]);
	struct span name = catalog_string(catalog, tags[FUNCTION_NAME]);

	if (!name.len)
		name = catalog_string(catalog, tags[FUNCTION_SYSTEM_NAME]);
	array_push(&catalog->functions,
		   (struct function){ name, catalog_string(catalog, tags[FUNCTION_FILE]),
				      is_dropped(catalog, name) });
}

static struct span keep_scratch(struct catalog *catalog)
{
	return span_of(dict_string(&catalog->texts, strbuf_span(&catalog->scratch)));
}

/* Unless the key tells objects apart, the symbol does, as in pprof's own tables. */
static struct frame unresolved_frame(struct catalog *catalog, struct span path)
{
	struct frame frame = { span_of(UNRESOLVED), path.len ? path : span_of(UNKNOWN_OBJECT) };

	if (path.len && key_layout_find(&catalog->sink->request->key, FIELD_DSO) < 0) {
		strbuf_reset(&catalog->scratch);
		strbuf_addf(&catalog->scratch, path.at[0] == '[' ? "%.*s" : "[%.*s]",
			    SPAN_ARGS(object_name(path)));
		frame.symbol = keep_scratch(catalog);
	}
	frame.srcline = frame.symbol;
	return frame;
}

static void read_line(struct catalog *catalog, struct span message, struct frame frame)
{
	uint64_t tags[NR_LINE_TAGS];

	catalog_varints(catalog, message, tags, ARRAY_SIZE(tags));
	uint32_t index = dict_find(&catalog->function_ids, BYTES_OF(tags[LINE_FUNCTION]));

	if (index == NO_ID) {
		catalog_expect(catalog, !tags[LINE_FUNCTION], "a function is missing");
		return;
	}
	const struct function *function = &catalog->functions.at[index];

	if (function->name.len)
		frame.srcline = frame.symbol = function->name;
	/* The folder differs from one checkout to the next. */
	frame.srcfile = object_name(function->file);
	if (frame.srcfile.len && sink_wants(catalog->sink, FIELD_SRCLINE)) {
		strbuf_reset(&catalog->scratch);
		strbuf_addf(&catalog->scratch, "%.*s:%jd", SPAN_ARGS(frame.srcfile),
			    (intmax_t)tags[LINE_NUMBER]);
		frame.srcline = keep_scratch(catalog);
	}
	array_push(&catalog->frames, (struct source_frame){ frame, function->dropped });
}

static void read_location(struct catalog *catalog, struct span message)
{
	uint64_t tags[NR_LOCATION_TAGS];
	struct proto proto = { message };
	struct proto_field line;
	size_t first = catalog->frames.nr;

	catalog_varints(catalog, message, tags, ARRAY_SIZE(tags));
	define_id(catalog, &catalog->location_ids, tags[LOCATION_ID]);
	uint32_t mapping = dict_find(&catalog->mapping_ids, BYTES_OF(tags[LOCATION_MAPPING]));
	struct frame unresolved = unresolved_frame(
		catalog, mapping == NO_ID ? span_of("") : catalog->mappings.at[mapping].path);

	catalog_expect(catalog, mapping != NO_ID || !tags[LOCATION_MAPPING],
		       "a mapping is missing");
	while (proto_find(&proto, LOCATION_LINE, &line))
		read_line(catalog, line.bytes, unresolved);
	if (catalog->frames.nr == first)
		array_push(&catalog->frames, (struct source_frame){ unresolved });
	array_push(&catalog->locations, (struct location){ first, catalog->frames.nr });
}

static void read_each(struct catalog *catalog, struct span profile, int tag,
		      void (*read)(struct catalog *, struct span))
{
	struct proto proto = { profile };
	struct proto_field field;

	while (!catalog->flaw && proto_find(&proto, tag, &field))
		read(catalog, field.bytes);
}

void catalog_read(struct catalog *catalog, struct span profile, struct sink *sink)
{
	*catalog = (struct catalog){ .sink = sink };
	read_strings(catalog, profile);
	catalog_varints(catalog, profile, catalog->header, ARRAY_SIZE(catalog->header));
	catalog->drop = read_pattern(catalog, sink, PROFILE_DROP_FRAMES);
	catalog->keep = read_pattern(catalog, sink, PROFILE_KEEP_FRAMES);
	read_each(catalog, profile, PROFILE_MAPPING, read_mapping);
	read_each(catalog, profile, PROFILE_FUNCTION, read_function);
	read_each(catalog, profile, PROFILE_LOCATION, read_location);
	if (catalog->locations.nr && !catalog->functions.nr)
		sink_warn(sink,
			  "'%s' names no functions; add them with: pprof -proto -output NEW.pb.gz "
			  "PROGRAM PROFILE",
			  sink->path);
}

void catalog_stack(struct catalog *catalog, const varint_list *locations, frame_list *stack)
{
	size_t nr_dropped = 0, nr_matched = 0;

	stack->nr = 0;
	array_for_each(id, locations) {
		uint32_t index = dict_find(&catalog->location_ids, BYTES_OF(*id));

		if (!catalog_expect(catalog, index != NO_ID, "a location is missing") ||
		    stack->nr > MOST_PPROF_FRAMES)
			break;
		struct location location = catalog->locations.at[index];

		/* A match takes its callees with it, unless all its callers match too. */
		for (size_t i = location.first; i < location.end; i++) {
			array_push(stack, catalog->frames.at[i].frame);
			if (catalog->frames.at[i].dropped)
				nr_matched = stack->nr;
			else
				nr_dropped = nr_matched;
		}
	}
	if (!stack->nr)
		array_push(stack, unresolved_frame(catalog, span_of("")));
	if (nr_dropped && stack->nr <= MOST_PPROF_FRAMES) {
		stack->nr -= nr_dropped;
		memmove(stack->at, stack->at + nr_dropped, stack->nr * sizeof(*stack->at));
	}
}

void catalog_release(struct catalog *catalog)
{
	array_release(&catalog->mappings);
	array_release(&catalog->strings);
	array_release(&catalog->functions);
	array_release(&catalog->locations);
	array_release(&catalog->frames);
	dict_release(&catalog->mapping_ids);
	dict_release(&catalog->function_ids);
	dict_release(&catalog->location_ids);
	dict_release(&catalog->texts);
	strbuf_release(&catalog->scratch);
	regex_free(catalog->drop);
	regex_free(catalog->keep);
}
