#include "util/input/formats.h"

/* Among equal matches the earlier wins. */
static const struct reader *const readers[] = {
	&reader_perf_data,	  &reader_dftracer,	    &reader_chrome,
	&reader_rapidsmpf_json,	  &reader_google_benchmark, &reader_hyperfine,
	&reader_perf_stat_json,	  &reader_rapidsmpf_binary, &reader_pprof,
	&reader_legacy_pprof,	  &reader_exegesis,	    &reader_go_bench,
	&reader_rapidsmpf_report, &reader_perf_script,	    &reader_perf_stat_csv,
	&reader_google_console,	  &reader_perf_stat_human,  &reader_folded,
	&reader_summary,
};

void reader_list(struct strbuf *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		if (readers[i]->read)
			strbuf_addf(out, "%s%s", i ? ", " : "", readers[i]->name);
}

field_set reader_all_fields(void)
{
	field_set fields = 0;

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		fields |= readers[i]->fields;
	return fields;
}

int reader_refuse(const char *problem, struct error *err)
{
	struct strbuf names = { 0 };

	reader_list(&names);
	error_format(err, "%s a format that dft-diff reads (%s)", problem, strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

const struct reader *reader_find(const char *name, struct error *err)
{
	struct strbuf names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		if (readers[i]->read && !strcmp(readers[i]->name, name))
			return readers[i];
	reader_list(&names);
	error_format(err, "unknown input format '%s'; choose from: %s", name, strbuf_str(&names));
	strbuf_release(&names);
	return NULL;
}

const struct reader *reader_detect(struct span head, enum match *match)
{
	const struct reader *best = NULL;

	*match = MATCH_NONE;
	for (size_t i = 0; i < ARRAY_SIZE(readers) && *match != MATCH_CERTAIN; i++) {
		enum match found = readers[i]->probe(head);

		if (found > *match) {
			*match = found;
			best = readers[i];
		}
	}
	return best;
}
