#include "util/input/format/dftracer/declarations.h"

#include <math.h>

/* Returns whether an earlier record may have had another text for the hash. */
static bool define_hash(struct trace *trace, struct hash_names *names,
			const struct trace_event *event)
{
	uint32_t id = dict_intern(&names->hashes, trace_event_arg(event, "value").text);
	struct span text = json_text(trace_event_arg(event, "name"), &trace->scratch[0]);
	bool is_new = id == names->texts.nr;

	array_extend(&names->texts, (size_t)id + 1);
	names->texts.at[id] = dict_string(&trace->texts, text);
	return !is_new || names->has_missed;
}

struct span resolve_hash(struct hash_names *names, struct json_value hash)
{
	uint32_t id = dict_find(&names->hashes, hash.text);

	names->has_missed |= id == NO_ID && hash.type;
	return id == NO_ID ? hash.text : span_of(names->texts.at[id]);
}

void hash_names_release(struct hash_names *names)
{
	dict_release(&names->hashes);
	array_release(&names->texts);
}

struct span rank_of(const struct trace *trace, const struct trace_event *event)
{
	const struct hash_names *ranks = &trace->declared->ranks;
	uint32_t id = dict_find(&ranks->hashes, event->pid.text);

	return span_of(id == NO_ID ? "" : ranks->texts.at[id]);
}

static int declare_time_unit(struct trace *trace, struct json_value unit, struct error *err)
{
	static const struct {
		const char *name;
		int64_t nanoseconds;
	} units[] = {
		{ "NS", 1 }, { "US", MICROSECOND }, { "MS", 1000000 }, { "SEC", 1000000000 }
	};

	if (!unit.type)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (span_is(unit.text, units[i].name)) {
			if (trace->has_calls && trace->declared->time_unit != units[i].nanoseconds)
				trace->late = "time unit";
			trace->declared->time_unit = units[i].nanoseconds;
			trace->repeats.time_unit = units[i].nanoseconds;
			return 0;
		}
	}
	return error_set(err, "time unit '%.*s' is none of NS, US, MS, SEC", SPAN_ARGS(unit.text));
}

/* A process learns its rank in MPI_Init, after many calls. */
static void declare_rank(struct trace *trace, const struct trace_event *event)
{
	struct hash_names *ranks = &trace->declared->ranks;
	struct span rank = json_text(trace_event_arg(event, "value"), &trace->scratch[0]);

	survey_set_rank(&trace->sink->profile.survey, process_of(event), rank);
	if (!sink_wants(trace->sink, FIELD_RANK) || span_equal(rank, rank_of(trace, event)))
		return;
	uint32_t id = dict_intern(&ranks->hashes, event->pid.text);

	array_extend(&ranks->texts, (size_t)id + 1);
	ranks->texts.at[id] = dict_string(&trace->declared->texts, rank);
	if (trace->has_calls)
		trace->late = "process rank";
}

int read_metadata(struct trace *trace, const struct trace_event *event, struct error *err)
{
	struct span kind = event->name.text;

	strbuf_reset(&trace->last_hhash); /* which may be about to change its meaning */
	if (span_is(kind, "FH")) {
		trace->repeats.era += define_hash(trace, &trace->files, event) &&
				      sink_wants(trace->sink, FIELD_FILE);
		return 0;
	}
	trace->repeats.era++;
	if (span_is(kind, "HH"))
		define_hash(trace, &trace->hosts, event);
	else if (span_is(kind, "SH"))
		define_hash(trace, &trace->strings, event);
	else if (span_is(kind, "PR") && span_is(trace_event_arg(event, "name").text, "rank"))
		declare_rank(trace, event);
	else if (span_is(kind, "CM") && span_is(trace_event_arg(event, "name").text, "time_metric"))
		return declare_time_unit(trace, trace_event_arg(event, "value"), err);
	return 0;
}

static struct span keep_resolved(struct trace *trace, struct hash_names *names,
				 struct json_value hash)
{
	return span_of(dict_string(&trace->texts, resolve_hash(names, hash)));
}

static void read_start(struct trace *trace, const struct trace_event *event)
{
	struct facts *facts = &trace->sink->hist->facts;
	struct strbuf text = { 0 };
	number packed;

	trace->nr_started++;
	trace->repeats.era++;
	trace->exec = keep_resolved(trace, &trace->strings, trace_event_arg(event, "exec_hash"));
	trace->cmd = keep_resolved(trace, &trace->strings, trace_event_arg(event, "cmd_hash"));
	trace->cwd = keep_resolved(trace, &trace->files, trace_event_arg(event, "cwd"));
	facts_add(facts, FACT_PROGRAM, trace->exec);

	strbuf_add(&text, trace->cmd);
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] == ';')
			text.at[i] = ' ';
	facts_add(facts, FACT_COMMAND, span_trim(strbuf_span(&text)));

	if (json_number(trace_event_arg(event, "version"), &packed) && packed > 0 && packed < 1e9) {
		int version = (int)packed;

		strbuf_reset(&text);
		strbuf_addf(&text, "DFTracer %d.%d.%d", version / 100000, version / 100 % 1000,
			    version % 100);
		facts_add(facts, FACT_RECORDER, strbuf_span(&text));
	}
	strbuf_release(&text);
}

int read_bookkeeping(struct trace *trace, const struct trace_event *event, struct error *err)
{
	bool is_start = span_is(event->name.text, "start");
	number time;

	if (!is_start && !span_is(event->name.text, "end"))
		return 0;
	if (json_number(event->ts, &time)) {
		trace->first_mark = fminl(trace->first_mark, time);
		trace->last_mark = fmaxl(trace->last_mark, time);
	}
	if (is_start) {
		read_start(trace, event);
		return 0;
	}
	trace->nr_ended++;
	return declare_time_unit(trace, trace_event_arg(event, "cfg.time_metric"), err);
}
