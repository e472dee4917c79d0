/* One YAML document of llvm-exegesis, which describes one point. */
#ifndef UTIL_INPUT_FORMAT_EXEGESIS_POINT_YAML_H
#define UTIL_INPUT_FORMAT_EXEGESIS_POINT_YAML_H

#include "util/input/sink.h"

struct point_yaml {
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
void point_yaml_read(const struct point_yaml *document, struct sink *sink,
		     struct failures *failures);

#endif
