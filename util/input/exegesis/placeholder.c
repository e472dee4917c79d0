#include "util/input/reader.h"

static enum match probe(struct span head)
{
	(void)head;
	return MATCH_NONE;
}

const struct reader reader_exegesis = { .name = "exegesis", .probe = probe };
