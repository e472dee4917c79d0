#include "util/input/format/perf/sample-filter.h"

#include "util/input/format/perf/decimal.h"

#include <math.h>

static bool parse_cpus(struct sample_filter *filter, struct span list)
{
	struct span item, first;
	struct interval cpus;

	while (span_next(&list, ',', &item)) {
		if (!span_next(&item, '-', &first) || !parse_whole(span_trim(first), &cpus.first) ||
		    !parse_whole(span_trim(item.at ? item : first), &cpus.last) ||
		    cpus.last < cpus.first)
			return false;
		array_push(&filter->cpus, cpus);
	}
	return true;
}

static bool parse_percent(struct span text, double *fraction)
{
	number percent;

	text = span_trim(text);
	if (!span_ends_with(text, "%") ||
	    !number_parse((struct span){ text.at, text.len - 1 }, &percent))
		return false;
	*fraction = (double)percent / 100;
	return percent >= 0 && percent <= 100;
}

/* "10%-20%", or "10%/2" for the second tenth, or "10%" for the first. */
static bool parse_fraction(struct span text, struct fraction *out)
{
	bool is_range = span_contains(text, "-");
	struct span head;
	uint64_t slice = 1;
	double size;

	if (!span_next(&text, is_range ? '-' : '/', &head))
		return false;
	if (is_range)
		return parse_percent(head, &out->from) && parse_percent(text, &out->to) &&
		       out->from < out->to;
	if (!parse_percent(head, &size) || (text.at && !parse_whole(span_trim(text), &slice)) ||
	    !slice)
		return false;
	*out = (struct fraction){ size * (double)(slice - 1), size * (double)slice };
	return size > 0 && out->to < 1 + 1e-9;
}

/* "START,STOP", where either may be left out. */
static bool parse_interval(struct span text, struct interval *out)
{
	struct span start;

	*out = (struct interval){ 0, UINT64_MAX };
	if (!span_next(&text, ',', &start) || (start.len && !parse_seconds(start, &out->first)) ||
	    (text.len && !parse_seconds(text, &out->last)))
		return false;
	if (!out->last)
		out->last = UINT64_MAX;
	return out->first <= out->last;
}

static bool parse_times(struct sample_filter *filter, struct span spec)
{
	struct span item;

	if (span_contains(spec, "%")) {
		while (span_next(&spec, ',', &item))
			if (!parse_fraction(item, array_add(&filter->fractions)))
				return false;
		return true;
	}
	for (spec = span_trim(spec); spec.len;)
		if (!parse_interval(span_pop_word(&spec), array_add(&filter->times)))
			return false;
	return true;
}

static int choose_spec(const struct request *request, size_t input, struct span *chosen,
		       struct error *err)
{
	struct span rest = span_of(request->times), spec;
	size_t count = 0;

	for (*chosen = rest; span_next(&rest, ':', &spec); count++)
		if (count == input)
			*chosen = spec;
	if (count > 1 && count != request->nr_inputs)
		return error_set(err,
				 "--time: give one range for all files, or one for each of the "
				 "%zu, not %zu",
				 request->nr_inputs, count);
	return 0;
}

int sample_filter_parse(struct sample_filter *filter, const struct request *request, size_t input,
			struct error *err)
{
	const char *cpus = request->cpus;
	struct span spec;

	if (!parse_cpus(filter, span_of(cpus)))
		return error_set(err, "--cpu: '%s' is not a list such as 0,2-3", cpus);
	if (choose_spec(request, input, &spec, err) < 0)
		return -1;
	if (!parse_times(filter, spec))
		return error_set(err,
				 "--time: '%.*s' is not a range such as 10%%/2, 0%%-10%% or "
				 "START,STOP in seconds",
				 SPAN_ARGS(spec));
	return 0;
}

static uint64_t time_at(struct interval samples, double fraction)
{
	uint64_t length = samples.last - samples.first;
	number offset = roundl((number)fraction * length);

	return samples.first + (offset < length ? (uint64_t)offset : length);
}

/* A sample on the border of two slices belongs to the later one. */
void sample_filter_place(struct sample_filter *filter, struct interval samples)
{
	array_for_each(fraction, &filter->fractions) {
		uint64_t end = time_at(samples, fraction->to);

		array_push(&filter->times, (struct interval){ time_at(samples, fraction->from),
							      end - (end != samples.last) });
	}
	array_release(&filter->fractions);
}

static bool any_holds(const struct interval *intervals, size_t count, uint64_t value)
{
	for (size_t i = 0; i < count; i++)
		if (value >= intervals[i].first && value <= intervals[i].last)
			return true;
	return !count;
}

bool sample_filter_keeps(const struct sample_filter *filter, uint32_t cpu, uint64_t time)
{
	return any_holds(filter->cpus.at, filter->cpus.nr, cpu) &&
	       any_holds(filter->times.at, filter->times.nr, time);
}

void sample_filter_release(struct sample_filter *filter)
{
	array_release(&filter->cpus);
	array_release(&filter->times);
	array_release(&filter->fractions);
}
