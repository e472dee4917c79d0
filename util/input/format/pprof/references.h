/*
 * All that a pprof profile's samples refer to: strings, mappings, functions and locations. These
 * may come in any order, so the profile is held whole, and these point into it.
 *
 * A bad reference reads as empty and sets `flaw`, so a caller need only check that at the end.
 */
#ifndef UTIL_INPUT_FORMAT_PPROF_REFERENCES_H
#define UTIL_INPUT_FORMAT_PPROF_REFERENCES_H

#include "util/input/format/pprof/protobuf.h"
#include "util/input/format/pprof/schema.h"
#include "util/input/sink.h"

struct mapping {
	struct span path, build_id;
};

struct references {
	uint64_t header[NR_PROFILE_TAGS]; /* the profile's own varints */
	ARRAY(struct mapping) mappings;	  /* the first is the program */
	ARRAY(struct frame) frames;	  /* the first stands in for an empty stack */
	const char *flaw;		  /* the first thing found wrong, or NULL */

	const struct sink *sink;
	ARRAY(struct span) strings;
	ARRAY(struct function) functions;
	ARRAY(struct location) locations;
	ARRAY(bool) is_dropped;				     /* by frame */
	struct dict mapping_ids, function_ids, location_ids; /* these number the arrays' items */
	struct dict texts;
	struct strbuf scratch;
	struct regex *drop, *keep;
};

/* The frames get the fields that the sink wants. Release the references even after a flaw. */
void references_read(struct references *references, struct span profile, struct sink *sink);

/* Notes a flaw unless `holds`, which it returns. */
bool references_expect(struct references *references, bool holds, const char *flaw);

/* As proto_varints(), noting a flaw. */
void references_varints(struct references *references, struct span message, uint64_t *by_tag,
			size_t nr_tags);

/* The string with this index. It holds no NUL. */
struct span references_string(struct references *references, uint64_t index);

/* Gives indexes of `frames`, innermost first, without those that the profile says to drop. */
void references_stack(struct references *references, const varint_list *locations, id_list *stack);

void references_release(struct references *references);

#endif
