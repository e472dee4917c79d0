/* What the engine keeps gives the same answers as the files would. */
#include "tests/unit/support.h"

#include "util/base/alloc.h"
#include "util/engine/engine.h"

#include <unistd.h>
#include <utime.h>

#define EXAMPLES "Documentation/examples/"
#define DATA "tests/data/"

static const struct sample {
	const char *paths[2];
	const char *fields;
	const char *query;
} samples[] = {
	{ { EXAMPLES "iowork/baseline", DATA "dftracer/aggregated" },
	  "cat,name,file,host,pid,tid,args.count",
	  "name != 'close'" },
	{ { DATA "formats/chrome", DATA "formats/chrome" }, "cat,name,pid,tid", "dur > 1" },
	{ { EXAMPLES "folded/base.folded", EXAMPLES "folded/variant.folded" },
	  "symbol,parent",
	  "symbol != 'spin'" },
	{ { DATA "perf/chains.data", DATA "perf/threads.data" },
	  "dso,symbol,parent,comm,pid",
	  "symbol != 'main'" },
	{ { DATA "formats/pprof", DATA "formats/pprof" }, "symbol,dso,parent,srcfile", NULL },
	{ { DATA "formats/go-bench", DATA "formats/go-bench" }, "name,pkg,args.gomaxprocs", NULL },
};

static void open_engine(struct engine *engine, const char *const paths[2])
{
	struct run_path runs[] = { { paths[0] }, { paths[1] } };
	struct source_options options = { .runs = { runs, ARRAY_SIZE(runs) }, .read_again = true };
	struct error err;

	if (engine_open(engine, &options, &err) < 0)
		fail_msg("%s", err.message);
}

static void describe_row(struct row *row, bool percentiles, struct strbuf *out)
{
	row_describe_key(row, out);
	for (size_t side = 0; side < row->table->nr_sides; side++) {
		const struct accum *own = row_pooled(row, side, SCOPE_SELF);

		strbuf_addf(out, " | %.12Lg %.12Lg %ju %Lg %Lg %.9Lg %Lg",
			    row_value(row, side, SCOPE_SELF), row_value(row, side, SCOPE_INCLUSIVE),
			    (uintmax_t)own->count, accum_min(own), accum_max(own), accum_stdev(own),
			    percentiles ? accum_quantile(own, 0.9) : 0);
	}
}

/* A line for each total, entry and caller, whose order means nothing. */
static struct dict figures_of(struct engine *engine, const struct question *question)
{
	bool percentiles = question->needs & NEEDS_PERCENTILES;
	struct answer answer = { 0 };
	struct strbuf line = { 0 };
	struct dict lines = { 0 };
	struct error err;

	if (engine_answer(engine, question, (struct watcher){ 0 }, &answer, &err) < 0)
		fail_msg("-s %s: %s", question->keys, err.message);
	array_for_each(table, &answer.comparison.tables) {
		/* A finer key cannot see recursion between its rows, so this is a lower bound. */
		if (!strcmp((*table)->metric.name, METRIC_RECURSIVE))
			continue;
		for (size_t id = 0, count = (*table)->all_rows.nr; id < count; id++) {
			struct row *row = (*table)->all_rows.at[id];

			strbuf_reset(&line);
			strbuf_addf(&line, "%s: ", (*table)->metric.name);
			describe_row(row, percentiles, &line);
			dict_add(&lines, strbuf_span(&line));
			array_for_each(caller, row_children(row, RELATION_CALLERS)) {
				size_t len = line.len;

				describe_row(*caller, false, &line);
				dict_add(&lines, strbuf_span(&line));
				strbuf_truncate(&line, len);
			}
		}
	}
	strbuf_release(&line);
	answer_release(&answer);
	return lines;
}

/* One or more of the fields, in any order. */
static char *draw_keys(uint64_t *seed, const char *list)
{
	struct strbuf keys = { 0 };
	strlist fields = { 0 };

	strlist_split(&fields, list, ',');
	for (size_t left = 1 + random_below(seed, fields.nr); left; left--) {
		char **drawn = &fields.at[random_below(seed, fields.nr)];

		strbuf_addf(&keys, "%s%s", keys.len ? "," : "", *drawn);
		free(*drawn);
		*drawn = fields.at[--fields.nr];
	}
	strlist_release(&fields);
	return strbuf_detach(&keys);
}

static void a_projection_equals_a_reading_by_the_coarser_key(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 180; round++) {
		const struct sample *sample = &samples[round % ARRAY_SIZE(samples)];
		uint64_t seed = round << 32;
		char *fine_keys = draw_keys(&seed, sample->fields);
		char *coarse_keys = draw_keys(&seed, fine_keys);
		struct question fine = {
			.records.query = random_below(&seed, 2) ? sample->query : NULL,
			.records.symbol_files.symfs = DATA "perf,flat",
			.keys = fine_keys,
			.needs = (enum needs)random_below(&seed, 8),
		}, coarse = fine;
		struct engine kept, fresh;

		coarse.keys = coarse_keys;
		coarse.needs &= (enum needs)random_below(&seed, 8);
		open_engine(&kept, sample->paths);
		open_engine(&fresh, sample->paths);

		struct dict results[3];

		results[0] = figures_of(&kept, &fine);
		results[1] = figures_of(&kept, &coarse);
		results[2] = figures_of(&fresh, &coarse);
		array_for_each(line, &results[1].keys)
			if (dict_find(&results[2], *line) == NO_ID)
				fail_msg("%s by %s from %s: %s", sample->paths[0], coarse_keys,
					 fine_keys, line->at);
		assert_int_equal(dict_size(&results[1]), dict_size(&results[2]));
		if (sample->query) /* the others must be read again for some keys */
			assert_int_equal(kept.readings.list.nr, 1);

		for (size_t i = 0; i < ARRAY_SIZE(results); i++)
			dict_release(&results[i]);
		engine_release(&kept);
		engine_release(&fresh);
		free(fine_keys);
		free(coarse_keys);
	}
}

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputs(text, file);
	assert_int_equal(fclose(file), 0);
}

static void a_changed_file_is_not_read_again(void **state)
{
	char path[] = "/tmp/engine-test-XXXXXX";
	struct question question = { .keys = "symbol" };
	struct answer answers[3] = { 0 };
	struct watcher none = { 0 };
	struct engine engine;
	struct error err;

	(void)state;
	close(mkstemp(path));
	write_file(path, "main;parse 100\n");
	utime(path, &(struct utimbuf){ 1, 1 });
	open_engine(&engine, (const char *[]){ path, path });
	assert_int_equal(engine_answer(&engine, &question, none, &answers[0], &err), 0);

	write_file(path, "main;parse 900\n");
	assert_int_equal(engine_answer(&engine, &question, none, &answers[1], &err), 0);
	assert_true(row_value(answers[1].comparison.tables.at[0]->total, 1, SCOPE_SELF) == 100);
	question.keys = "symbol,parent";
	assert_int_equal(engine_answer(&engine, &question, none, &answers[2], &err), -1);
	assert_non_null(strstr(err.message, "has changed since it was first read"));

	for (size_t i = 0; i < ARRAY_SIZE(answers); i++)
		answer_release(&answers[i]);
	engine_release(&engine);
	unlink(path);
}

TEST_MAIN(cmocka_unit_test(a_projection_equals_a_reading_by_the_coarser_key),
	  cmocka_unit_test(a_changed_file_is_not_read_again))
