#include "util/input/format/dftracer/aggregate.h"

#include <math.h>

/* A field that never varied is written once, without a suffix, as its value in each call. */
bool aggregate_summary(const struct trace_event *event, const char *field, number nr_calls,
		       struct summary *out, struct strbuf *name)
{
	static const char *const suffixes[] = { "_sum", "_min", "_max", "" };
	number found[] = { NAN, NAN, NAN, NAN };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		strbuf_reset(name);
		strbuf_addstr(name, field);
		strbuf_addstr(name, suffixes[i]);
		json_number(trace_event_arg(event, strbuf_str(name)), &found[i]);
	}
	if (isnan(found[0]))
		*out = (struct summary){ found[3] * nr_calls, found[3], found[3] };
	else
		*out = (struct summary){ found[0], found[1], found[2] };
	return !isnan(out->sum);
}

/* In 2.0.2 `count` is the number of calls, unless the call has an argument of that name. */
number aggregate_calls(const struct trace_event *event)
{
	number calls = 1, requested, least, most;

	if (json_number(trace_event_arg(event, "dft_cnt"), &calls))
		return calls;
	if (!json_number(trace_event_arg(event, "count_sum"), &requested)) {
		json_number(trace_event_arg(event, "count"), &calls);
	} else if (json_number(trace_event_arg(event, "count_min"), &least) &&
		   json_number(trace_event_arg(event, "count_max"), &most) && least == most &&
		   least > 0) {
		calls = rintl(requested / least);
	}
	return calls;
}
