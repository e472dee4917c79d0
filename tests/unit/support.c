#include "tests/unit/support.h"

#include "tools/common/message.h"

#include <math.h>
#include <xxhash.h>

uint64_t random_below(uint64_t *seed, uint64_t limit)
{
	++*seed;
	return XXH3_64bits(seed, sizeof(*seed)) % limit;
}

double random_fraction(uint64_t *seed)
{
	return (double)random_below(seed, UINT64_C(1) << 53) * 0x1p-53;
}

void check_close(double actual, double expected, double relative, const char *file, int line)
{
	if (actual == expected || fabs(actual - expected) <= relative * fabs(expected))
		return;
	print_error("%.17g is not within %g of %.17g\n", actual, relative, expected);
	_fail(file, line);
}

void prepare_tests(const char *pattern)
{
	use_utf8();
	cmocka_set_test_filter(pattern);
}
