/* What every unit test needs: cmocka, seeded random numbers, and a main(). */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A generator is its seed. Gives a number from 0 up to, but not including, `limit`. */
uint64_t random_below(uint64_t *seed, uint64_t limit);
double random_fraction(uint64_t *seed);

#define assert_close(actual, expected, relative) \
	check_close((double)(actual), (double)(expected), relative, __FILE__, __LINE__)
void check_close(double actual, double expected, double relative, const char *file, int line);

/* Runs the test that the first argument names, or all of them. */
#define TEST_MAIN(...)                                             \
	int main(int argc, char **argv)                            \
	{                                                          \
		const struct CMUnitTest tests[] = { __VA_ARGS__ }; \
		prepare_tests(argc > 1 ? argv[1] : "*");           \
		return cmocka_run_group_tests(tests, NULL, NULL);  \
	}
void prepare_tests(const char *pattern);

#endif
