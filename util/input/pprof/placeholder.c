#include "util/input/reader.h"

static enum match probe(struct span head)
{
	(void)head;
	return MATCH_NONE;
}

const struct reader reader_pprof = { .name = "pprof", .probe = probe };

const struct reader reader_legacy_pprof = { .name = "legacy_pprof", .probe = probe };
