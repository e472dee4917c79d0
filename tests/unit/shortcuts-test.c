/* A fast path is taken for the usual requests, and never for a need that it does not list. */
#include "tests/unit/support.h"

#include "util/input/shortcuts.h"

static void check(const struct request *request, bool repeats, bool pieces)
{
	assert_int_equal(shortcuts_for(request).repeats, repeats);
	assert_int_equal(shortcuts_for(request).pieces, pieces);
}

static void each_path_supplies_its_own_fields(void **state)
{
	(void)state;
	check(&(struct request){ .queried = FIELD_BIT(FIELD_NAME), .percentiles = true }, true,
	      true);
	check(&(struct request){ .queried = FIELD_BIT(FIELD_FILE) }, true, false);
	check(&(struct request){ .queried = FIELD_BIT(FIELD_ARGS + 1) }, false, true);
	check(&(struct request){ .nesting = true }, false, false);
}

static void what_is_not_listed_turns_the_paths_off(void **state)
{
	(void)state;
	check(&(struct request){ .queried = FIELD_BIT(FIELD_CPU) }, false, false);
	check(&(struct request){ .times = "10%/2" }, false, false);
}

TEST_MAIN(cmocka_unit_test(each_path_supplies_its_own_fields),
	  cmocka_unit_test(what_is_not_listed_turns_the_paths_off))
