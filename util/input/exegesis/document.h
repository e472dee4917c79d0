/* One YAML document of llvm-exegesis, which describes one point. */
#ifndef UTIL_INPUT_EXEGESIS_DOCUMENT_H
#define UTIL_INPUT_EXEGESIS_DOCUMENT_H

#include "util/input/sink.h"

struct document {
	struct span text;
	uint64_t line; /* where it starts */
	bool may_be_cut;
};

/* The points that have an error or no measurement. */
struct failures {
	uint64_t count;
	char *first; /* its opcode and its error */
};

/* Adds the point to the sink (points.h), or counts it as a failure or as damage. */
void document_read(const struct document *document, struct sink *sink, struct failures *failures);

#endif
