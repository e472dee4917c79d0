/* A client of the engine, linked with util/ alone: prints the row that changed most. */
#include "util/base/alloc.h"
#include "util/engine/engine.h"

#include <err.h>
#include <math.h>

void out_of_memory(void)
{
	errx(2, "out of memory");
}

static number growth(const struct row *row)
{
	return row_value(row, 1, SCOPE_SELF) - row_value(row, 0, SCOPE_SELF);
}

int main(int argc, char **argv)
{
	static struct source_options sources;
	static struct engine engine;
	static struct answer answer;
	static struct strbuf name;
	const struct question question = { .rules = DEFAULT_VERDICT_RULES };
	const struct row *top = NULL;
	struct error error;

	for (int i = 1; i < argc; i++)
		array_push(&sources.runs, (struct run_path){ argv[i] });
	if (engine_open(&engine, &sources, &error) < 0 ||
	    engine_answer(&engine, &question, (struct watcher){ 0 }, &answer, &error) < 0)
		errx(2, "%s", error.message);
	array_for_each(row, &answer.comparison.tables.at[0]->entries)
		if (!top || fabsl(growth(*row)) > fabsl(growth(top)))
			top = *row;
	if (!top)
		errx(2, "there are no rows");
	row_describe_key(top, &name);
	printf("%s %+.0Lf %s\n", name.at, growth(top), row_metric(top)->unit);
	return 0;
}
