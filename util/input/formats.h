/* All formats, and which of them a file is in. A new reader is named here and in formats.c. */
#ifndef UTIL_INPUT_FORMATS_H
#define UTIL_INPUT_FORMATS_H

#include "util/input/reader.h"

extern const struct reader reader_dftracer;
extern const struct reader reader_rapidsmpf_json;
extern const struct reader reader_rapidsmpf_binary;
extern const struct reader reader_rapidsmpf_report;
extern const struct reader reader_exegesis;
extern const struct reader reader_pprof;
extern const struct reader reader_legacy_pprof;
extern const struct reader reader_chrome;
extern const struct reader reader_google_benchmark;
extern const struct reader reader_google_console;
extern const struct reader reader_hyperfine;
extern const struct reader reader_go_bench;
extern const struct reader reader_perf_stat_csv;
extern const struct reader reader_perf_stat_json;
extern const struct reader reader_perf_stat_human;
extern const struct reader reader_folded;
extern const struct reader reader_perf_data;
extern const struct reader reader_perf_script;
extern const struct reader reader_summary;

/* Returns NULL, with the choices in err, for an unknown name. */
const struct reader *reader_find(const char *name, struct error *err);

/* The reader that matches best, and how well; NULL if none does. */
const struct reader *reader_detect(struct span head, enum match *match);

/* Sets err to "PROBLEM a format that dft-diff reads", with their names. Returns -1. */
int reader_refuse(const char *problem, struct error *err);

/* Adds the names of all formats. */
void reader_list(struct strbuf *out);

/* The fields that any format offers. */
field_set reader_all_fields(void);

#endif
