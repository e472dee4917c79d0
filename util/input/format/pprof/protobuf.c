#include "util/input/format/pprof/protobuf.h"

#include "util/base/compiler.h"

static void fail(struct proto *proto, enum proto_state state)
{
	if (proto->state == PROTO_OK)
		proto->state = state;
	proto->rest.len = 0;
}

static struct span take(struct proto *proto, uint64_t len)
{
	struct span taken = { proto->rest.at, len };

	if (len > proto->rest.len) {
		fail(proto, PROTO_INCOMPLETE);
		return proto->rest;
	}
	proto->rest = span_skip(proto->rest, len);
	return taken;
}

static uint64_t take_varint(struct proto *proto)
{
	const size_t longest = 10;
	uint64_t value = 0;

	for (size_t i = 0; i < MIN(proto->rest.len, longest); i++) {
		value |= (uint64_t)(proto->rest.at[i] & 0x7f) << 7 * i;
		if (!(proto->rest.at[i] & 0x80)) {
			proto->rest = span_skip(proto->rest, i + 1);
			return value;
		}
	}
	fail(proto, proto->rest.len < longest ? PROTO_INCOMPLETE : PROTO_MALFORMED);
	return 0;
}

bool proto_next(struct proto *proto, struct proto_field *field)
{
	if (!proto->rest.len)
		return false;
	uint64_t head = take_varint(proto);

	*field = (struct proto_field){ .tag = head >> 3, .type = head & 7 };
	if (field->type == WIRE_VARINT)
		field->value = take_varint(proto);
	else if (field->type == WIRE_BYTES)
		field->bytes = take(proto, take_varint(proto));
	else if (field->type == WIRE_64_BITS || field->type == WIRE_32_BITS)
		field->bytes = take(proto, field->type == WIRE_64_BITS ? 8 : 4);
	else
		fail(proto, PROTO_MALFORMED);
	if (!field->tag)
		fail(proto, PROTO_MALFORMED);
	return proto->state == PROTO_OK;
}

bool proto_find(struct proto *proto, uint64_t tag, struct proto_field *field)
{
	while (proto_next(proto, field))
		if (field->tag == tag)
			return true;
	return false;
}

bool proto_varints(struct span message, uint64_t *by_tag, size_t nr_tags)
{
	struct proto proto = { message };
	struct proto_field field;

	memset(by_tag, 0, nr_tags * sizeof(*by_tag));
	while (proto_next(&proto, &field))
		if (field.tag < nr_tags)
			by_tag[field.tag] = field.value;
	return proto.state == PROTO_OK;
}

bool proto_add_repeated(varint_list *list, const struct proto_field *field)
{
	struct proto packed = { field->bytes };

	if (field->type != WIRE_BYTES) {
		array_push(list, field->value);
		return field->type == WIRE_VARINT;
	}
	while (packed.rest.len)
		array_push(list, take_varint(&packed));
	return packed.state == PROTO_OK;
}
