/*
 * Walks the fields of a protobuf message in place. After a failure nothing more is found, so a
 * caller need only check `state` at the end.
 */
#ifndef UTIL_INPUT_FORMAT_PPROF_PROTOBUF_H
#define UTIL_INPUT_FORMAT_PPROF_PROTOBUF_H

#include "util/base/array.h"
#include "util/base/span.h"

#include <stdint.h>

enum proto_state {
	PROTO_OK,
	PROTO_MALFORMED,
	PROTO_INCOMPLETE,
};

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_64_BITS = 1,
	WIRE_BYTES = 2,
	WIRE_32_BITS = 5,
};

struct proto {
	struct span rest;
	enum proto_state state;
};

struct proto_field {
	uint64_t tag;
	enum wire_type type;
	uint64_t value;	   /* of a varint; otherwise 0 */
	struct span bytes; /* of the other types; otherwise empty */
};

typedef ARRAY(uint64_t) varint_list;

/* False at the end of the message. */
bool proto_next(struct proto *proto, struct proto_field *field);

/* Moves to the next field with this tag. */
bool proto_find(struct proto *proto, uint64_t tag, struct proto_field *field);

/* Stores a message's varints by tag, with 0 for those absent. False if it is not valid. */
bool proto_varints(struct span message, uint64_t *by_tag, size_t nr_tags);

/* Adds the numbers of a repeated field, packed or not. False if they are not valid. */
bool proto_add_repeated(varint_list *list, const struct proto_field *field);

#endif
