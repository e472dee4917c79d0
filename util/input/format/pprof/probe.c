#include "util/input/format/pprof/probe.h"

#include "util/input/format/pprof/protobuf.h"
#include "util/input/format/pprof/schema.h"

#define CONVINCING_FIELDS 64

static bool is_value_type(struct span message)
{
	struct proto proto = { message };
	struct proto_field field;

	while (proto_next(&proto, &field))
		if (field.type != WIRE_VARINT || field.tag > NR_TYPE_TAGS)
			return false;
	return proto.state == PROTO_OK;
}

static bool fits_profile(const struct proto_field *field)
{
	uint64_t ignored;

	if (field->tag == PROFILE_SAMPLE_TYPE || field->tag == PROFILE_PERIOD_TYPE)
		return field->type == WIRE_BYTES && is_value_type(field->bytes);
	if (field->tag < PROFILE_STRING)
		return field->type == WIRE_BYTES && proto_varints(field->bytes, &ignored, 1);
	if (field->tag == PROFILE_STRING)
		return field->type == WIRE_BYTES;
	return field->type == WIRE_VARINT || field->tag == PROFILE_COMMENT ||
	       field->tag >= NR_PROFILE_TAGS;
}

/* The strings of a large profile lie beyond the head, and its sample types may. */
enum match pprof_probe(struct span head)
{
	size_t nr_seen[NR_PROFILE_TAGS] = { 0 };
	struct proto proto = { head };
	struct proto_field field;

	while (proto_next(&proto, &field) && fits_profile(&field)) {
		if (field.tag == PROFILE_STRING && !nr_seen[field.tag] && field.bytes.len)
			return MATCH_NONE;
		if (field.tag == PROFILE_STRING || (field.tag < NR_PROFILE_TAGS && field.bytes.len))
			nr_seen[field.tag]++;
	}
	if (nr_seen[PROFILE_SAMPLE_TYPE])
		return nr_seen[PROFILE_STRING] ? MATCH_CERTAIN : MATCH_LIKELY;
	size_t nr_fields = 0;

	for (int tag = PROFILE_SAMPLE; tag <= PROFILE_STRING; tag++)
		nr_fields += nr_seen[tag];
	return nr_fields >= CONVINCING_FIELDS && proto.state != PROTO_MALFORMED ? MATCH_LIKELY
										: MATCH_NONE;
}
