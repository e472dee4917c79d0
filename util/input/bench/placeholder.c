#include "util/input/reader.h"

static enum match probe(struct span head)
{
	(void)head;
	return MATCH_NONE;
}

const struct reader reader_google_benchmark = { .name = "google_benchmark", .probe = probe };

const struct reader reader_hyperfine = { .name = "hyperfine", .probe = probe };

const struct reader reader_go_bench = { .name = "go_bench", .probe = probe };

const struct reader reader_perf_stat_csv = { .name = "perf_stat_csv", .probe = probe };

const struct reader reader_perf_stat_json = { .name = "perf_stat_json", .probe = probe };

const struct reader reader_perf_stat_human = { .name = "perf_stat_human", .probe = probe };
