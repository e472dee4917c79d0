#include "tools/dft-diff/values.h"

#include "tools/dft-diff/arguments.h"

#include <ctype.h>

int take_operand(const struct flag *flag, const char *argument, struct error *err)
{
	struct arguments *args = flag->target;

	(void)err;
	array_push(&args->operands, (struct operand){ argument, args->nr_vs });
	return 0;
}

int take_vs(const struct flag *flag, const char *argument, struct error *err)
{
	(void)argument, (void)err;
	++*(size_t *)flag->target;
	return 0;
}

/* A comma within brackets is part of a C++ name. */
int take_names(const struct flag *flag, const char *argument, struct error *err)
{
	const char *start = argument;
	int depth = 0;

	for (const char *at = argument; start; at++) {
		depth += (*at == '(' || *at == '<') - (depth && (*at == ')' || *at == '>'));
		if (*at && (*at != ',' || depth))
			continue;
		if (!span_trim(span_between(start, at)).len)
			return error_set(err, "its list has an empty name");
		strlist_add(flag->target, span_trim(span_between(start, at)));
		start = *at ? at + 1 : NULL;
	}
	return 0;
}

int take_alpha(const struct flag *flag, const char *argument, struct error *err)
{
	number value;

	if (!number_parse(span_of(argument), &value) || value <= 0 || value >= 1)
		return error_set(err, "'%s' is not a number between 0 and 1", argument);
	*(double *)flag->target = (double)value;
	return 0;
}

int take_distance(const struct flag *flag, const char *argument, struct error *err)
{
	number value;

	if (!number_parse(span_of(argument), &value) || value < 0)
		return error_set(err, "'%s' is not a number of 0 or more", argument);
	*(double *)flag->target = (double)value;
	return 0;
}

int take_percentage(const struct flag *flag, const char *argument, struct error *err)
{
	struct span text = span_of(argument);
	number value;

	text.len -= span_ends_with(text, "%");
	if (!number_parse(text, &value) || value < 0)
		return error_set(err, "'%s' is not a percentage of 0 or more", argument);
	*(double *)flag->target = (double)value / 100;
	return 0;
}

int refuse_perf_flag(const struct flag *flag, const char *argument, struct error *err)
{
	(void)flag, (void)argument;
	return error_set(err, "this flag of perf diff is not supported; use perf diff for it");
}

int take_interval(const struct flag *flag, const char *argument, struct error *err)
{
	static const struct {
		const char *suffix;
		double nanoseconds;
	} units[] = { { "", 1e6 },  { "ns", 1 },   { "us", 1e3 },  { "ms", 1e6 },
		      { "s", 1e9 }, { "m", 60e9 }, { "h", 3600e9 } };
	struct span text = span_of(argument);
	number value;

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (span_ends_with(text, units[i].suffix) &&
		    number_parse((struct span){ text.at, text.len - strlen(units[i].suffix) },
				 &value) &&
		    value > 0) {
			*(double *)flag->target = (double)value * units[i].nanoseconds;
			return 0;
		}
	}
	return error_set(err, "'%s' is not a time such as 500 (ms), 250us or 5s", argument);
}

/* -t is perf diff's separator, and the comparator's time interval. */
int take_separator(const struct flag *flag, const char *argument, struct error *err)
{
	struct arguments *args = flag->target;

	if (isdigit((unsigned char)argument[argument[0] == '.']))
		return take_interval(&(struct flag){ .target = &args->comparator.interval },
				     argument, err);
	return flag_string(&(struct flag){ .target = &args->separator }, argument, err);
}

int take_no_colour(const struct flag *flag, const char *argument, struct error *err)
{
	(void)argument, (void)err;
	*(int *)flag->target = COLOUR_NEVER;
	return 0;
}

int refuse_macros(const struct flag *flag, const char *argument, struct error *err)
{
	(void)flag, (void)argument;
	return error_set(err, "queries have no macros; write them out in --query or in a config");
}

/* For the comparator's flags about its index and its threads, which have no counterpart. */
int ignore_flag(const struct flag *flag, const char *argument, struct error *err)
{
	(void)flag, (void)argument, (void)err;
	return 0;
}
