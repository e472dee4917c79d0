#include "util/input/reader.h"

static enum match probe(struct span head)
{
	(void)head;
	return MATCH_NONE;
}

const struct reader reader_rapidsmpf_json = { .name = "rapidsmpf_json", .probe = probe };

const struct reader reader_rapidsmpf_binary = { .name = "rapidsmpf_binary", .probe = probe };

const struct reader reader_rapidsmpf_report = { .name = "rapidsmpf_report", .probe = probe };
