#include "tools/dft-diff/values.h"

#include "util/base/number.h"

int take_vs(const struct flag_use *use, struct error *err)
{
	(void)err;
	++*(size_t *)use->target;
	return 0;
}

/* A comma within brackets is part of a C++ name. */
int take_names(const struct flag_use *use, struct error *err)
{
	const char *start = use->argument;
	int depth = 0;

	for (const char *at = use->argument; start; at++) {
		depth += (*at == '(' || *at == '<') - (depth && (*at == ')' || *at == '>'));
		if (*at && (*at != ',' || depth))
			continue;
		if (!span_trim(span_between(start, at)).len)
			return error_set(err, "its list has an empty name");
		strlist_add(use->target, span_trim(span_between(start, at)));
		start = *at ? at + 1 : NULL;
	}
	return 0;
}

int take_alpha(const struct flag_use *use, struct error *err)
{
	number value;

	if (!number_parse(span_of(use->argument), &value) || value <= 0 || value >= 1)
		return error_set(err, "'%s' is not a number between 0 and 1", use->argument);
	*(double *)use->target = (double)value;
	return 0;
}

int take_distance(const struct flag_use *use, struct error *err)
{
	number value;

	if (!number_parse(span_of(use->argument), &value) || value < 0)
		return error_set(err, "'%s' is not a number of 0 or more", use->argument);
	*(double *)use->target = (double)value;
	return 0;
}

int take_percentage(const struct flag_use *use, struct error *err)
{
	struct span text = span_of(use->argument);
	number value;

	text.len -= span_ends_with(text, "%");
	if (!number_parse(text, &value) || value < 0)
		return error_set(err, "'%s' is not a percentage of 0 or more", use->argument);
	*(double *)use->target = (double)value / 100;
	return 0;
}

int refuse_perf_flag(const struct flag_use *use, struct error *err)
{
	(void)use;
	return error_set(err, "this flag of perf diff is not supported; use perf diff for it");
}

int take_interval(const struct flag_use *use, struct error *err)
{
	static const struct {
		const char *suffix;
		double nanoseconds;
	} units[] = { { "", 1e6 },  { "ns", 1 },   { "us", 1e3 },  { "ms", 1e6 },
		      { "s", 1e9 }, { "m", 60e9 }, { "h", 3600e9 } };
	struct span text = span_of(use->argument);
	number value;

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (span_ends_with(text, units[i].suffix) &&
		    number_parse((struct span){ text.at, text.len - strlen(units[i].suffix) },
				 &value) &&
		    value > 0) {
			*(double *)use->target = (double)value * units[i].nanoseconds;
			return 0;
		}
	}
	return error_set(err, "'%s' is not a time such as 500 (ms), 250us or 5s", use->argument);
}

int refuse_macros(const struct flag_use *use, struct error *err)
{
	(void)use;
	return error_set(err, "queries have no macros; write them out in --query or in a config");
}

/* For a flag of perf diff or the comparator that has nothing to do here. */
int ignore_flag(const struct flag_use *use, struct error *err)
{
	(void)use, (void)err;
	return 0;
}
