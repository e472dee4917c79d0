/* The formats that pprof read before protobuf. They hold bare addresses, and are only refused. */
#include "util/input/formats.h"

#define PROBED_LINES 20

/* gperftools' CPU profile starts with the words 0, 3, 0, of the recording machine's kind. */
static bool has_binary_header(struct span head)
{
	for (size_t word = 4; word <= 8 && head.len >= 3 * word; word *= 2) {
		char little[24] = { 0 }, big[24] = { 0 };

		little[word] = big[2 * word - 1] = 3;
		if (!memcmp(head.at, little, 3 * word) || !memcmp(head.at, big, 3 * word))
			return true;
	}
	return false;
}

static bool is_text_header(struct span line)
{
	static const char *const starts[] = {
		"heap profile:",
		"goroutine profile: total",
		"threadcreate profile: total",
		"--- contention",
		"--- mutex:",
		"--- heapz",
		"--- threadz",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (span_starts_with(line, starts[i]))
			return true;
	return false;
}

static enum match probe(struct span head)
{
	struct span line;

	if (has_binary_header(head))
		return MATCH_LIKELY;
	for (int i = 0; i < PROBED_LINES && span_next(&head, '\n', &line); i++)
		if (is_text_header(span_trim(line)))
			return MATCH_LIKELY;
	return MATCH_NONE;
}

const struct reader reader_legacy_pprof = {
	.name = "legacy pprof",
	.probe = probe,
	.refusal = "it is a legacy pprof profile, not protobuf; convert it with: "
		   "pprof -proto -output NEW.pb.gz PROGRAM PROFILE",
};
