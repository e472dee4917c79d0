/* Recognises a pprof profile, which has no magic number, by the shape of its protobuf. */
#ifndef UTIL_INPUT_FORMAT_PPROF_PROBE_H
#define UTIL_INPUT_FORMAT_PPROF_PROBE_H

#include "util/input/reader.h"

enum match pprof_probe(struct span head);

#endif
