/* A column registered from outside reaches every output, with no other change. */
#include "tests/unit/support.h"

#include "tools/dft-diff/command.h"
#include "util/base/alloc.h"

#include <stdio.h>
#include <unistd.h>

#define FOLDED "Documentation/examples/folded/"

static const struct column_type column_midpoint = {
	.name = "midpoint",
	.header = "Halfway",
	.help = "the mean of both sides",
	.json = "mid",
	.expr = "(b + v) / 2",
};

/* Runs the command on the sample pair, and returns what it printed. */
static char *run(const char *options)
{
	strlist argv = { 0 };
	struct registry registry;
	struct error err;
	FILE *captured = tmpfile();
	int saved = dup(STDOUT_FILENO);
	char *output = NULL;
	size_t size = 0;

	assert_int_equal(registry_init(&registry, &err), 0);
	assert_int_equal(registry_add(&registry, &column_midpoint, &err), 0);
	strlist_split(&argv, "dft-diff " FOLDED "base.folded " FOLDED "variant.folded", ' ');
	strlist_split(&argv, options, ' ');

	fflush(stdout);
	dup2(fileno(captured), STDOUT_FILENO);
	int status = dft_diff((int)argv.nr, argv.at, &registry);

	dup2(saved, STDOUT_FILENO);
	close(saved);
	assert_int_equal(status, 0);
	rewind(captured);
	assert_true(getdelim(&output, &size, '\0', captured) > 0);
	fclose(captured);
	strlist_release(&argv);
	registry_release(&registry);
	return output;
}

static void expect(const char *options, const char *text)
{
	char *output = run(options);

	if (!strstr(output, text))
		fail_msg("'%s' is not in:\n%s", text, output);
	free(output);
}

/* checksum has 106212424 and 256513024; spin has 176352704 and 36072144. */
static void a_new_column_is_in_the_table(void **state)
{
	(void)state;
	expect("--columns midpoint,formula --top 1",
	       "#     Halfway  Formula                      Symbol\n"
	       "  181,362,724  (106212424 + 256513024) / 2  checksum\n");
}

static void a_new_column_is_in_the_json(void **state)
{
	(void)state;
	expect("--format json", "\"mid\": 181362724,");
}

static void a_new_column_orders_rows(void **state)
{
	(void)state;
	expect("--columns midpoint --order-by midpoint --top 3 -q",
	       "checksum\n  106,212,424  spin\n   62,124,248  parse_token\n");
}

static void a_new_column_is_listed(void **state)
{
	(void)state;
	expect("--list-columns", "  the mean of both sides\n");
	expect("--help", "midpoint");
}

TEST_MAIN(cmocka_unit_test(a_new_column_is_in_the_table),
	  cmocka_unit_test(a_new_column_is_in_the_json), cmocka_unit_test(a_new_column_orders_rows),
	  cmocka_unit_test(a_new_column_is_listed))
