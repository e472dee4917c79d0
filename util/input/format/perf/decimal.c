#include "util/input/format/perf/decimal.h"

#define SECOND 1000000000

bool parse_whole(struct span text, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] < '0' || text.at[i] > '9' ||
		    __builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, text.at[i] - '0', value))
			return false;
	return text.len > 0;
}

bool parse_seconds(struct span text, uint64_t *time)
{
	struct span seconds;
	uint64_t decimals = 0;

	if (!span_next(&text, '.', &seconds) || !parse_whole(seconds, time) ||
	    *time >= UINT64_MAX / SECOND || text.len > 9 ||
	    (text.len && !parse_whole(text, &decimals)))
		return false;
	for (size_t digits = text.len; digits < 9; digits++)
		decimals *= 10;
	*time = *time * SECOND + decimals;
	return true;
}
