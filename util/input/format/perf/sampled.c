#include "util/input/format/perf/sampled.h"

#include "util/input/format/perf/event-name.h"

#include <ctype.h>

#define MANY_BROKEN_PERCENT 10
#define WITHOUT_PERIODS "samples"

static void set_number(struct task_fields *fields, struct sink *sink, int field, uint32_t value)
{
	struct strbuf *text = &fields->texts[field];

	if (!sink_wants(sink, field))
		return;
	strbuf_reset(text);
	strbuf_addf(text, "%d", (int)value);
	sink->fields[field] = strbuf_span(text);
}

void task_fields_set(struct task_fields *fields, struct sink *sink, const struct task *task)
{
	sink->fields[FIELD_COMM] = task->comm;
	set_number(fields, sink, FIELD_PROCESS, task->pid);
	set_number(fields, sink, FIELD_TID, task->tid);
	set_number(fields, sink, FIELD_CPU, task->cpu);
	set_number(fields, sink, FIELD_PID, task->tid);
	if (sink_wants(sink, FIELD_PID)) {
		strbuf_addf(&fields->texts[FIELD_PID], ":%.*s", SPAN_ARGS(task->thread_name));
		sink->fields[FIELD_PID] = strbuf_span(&fields->texts[FIELD_PID]);
	}
}

void task_fields_release(struct task_fields *fields)
{
	for (size_t i = 0; i < ARRAY_SIZE(fields->texts); i++)
		strbuf_release(&fields->texts[i]);
}

/* Is it `text`, with or without a number that tells it from an earlier one? */
static bool is_copy_of(const char *known, const struct strbuf *text)
{
	return !strncmp(known, strbuf_str(text), text->len) &&
	       (!known[text->len] || known[text->len] == '#');
}

/* The meaning decides what the metric counts, and gets a number if an earlier event has it. */
static size_t add_event(struct hist *hist, const char *name, struct strbuf *meaning,
			bool has_periods)
{
	struct metric metric = {
		.name = name,
		.unit = has_periods ? event_unit(strbuf_str(meaning)) : WITHOUT_PERIODS,
		.kind = METRIC_ADDITIVE,
		.records = event_is_bpf_wait(strbuf_str(meaning)) ? RECORD_WAIT : RECORD_SAMPLE,
	};
	size_t nr_meant = 0;

	array_for_each(series, &hist->series)
		nr_meant += is_copy_of(metric_meaning(&series->metric), meaning);
	if (nr_meant)
		strbuf_addf(meaning, "#%zu", nr_meant + 1);
	metric.meaning = strbuf_str(meaning);
	return hist_add_metric(hist, &metric);
}

size_t sampled_add_metric(struct sink *sink, struct span name, const struct perf_event_attr *attr,
			  bool has_periods)
{
	struct strbuf shown = { 0 }, meaning = { 0 };
	size_t nr_named = 0;

	strbuf_add(&shown, name);
	if (!name.len && attr)
		event_name_from_attr(&shown, attr);
	event_meaning(&meaning, strbuf_span(&shown), attr);
	array_for_each(series, &sink->hist->series)
		nr_named += is_copy_of(series->metric.name, &shown);
	if (nr_named)
		strbuf_addf(&shown, "#%zu", nr_named + 1);
	size_t index = add_event(sink->hist, strbuf_str(&shown), &meaning, has_periods);

	strbuf_release(&shown);
	strbuf_release(&meaning);
	return index;
}

size_t sampled_restore_metric(struct sink *sink, const struct metric *stored)
{
	struct strbuf meaning = { 0 };

	event_renew_meaning(&meaning, metric_meaning(stored));
	size_t index = add_event(sink->hist, stored->name, &meaning,
				 strcmp(stored->unit, WITHOUT_PERIODS) != 0);

	strbuf_release(&meaning);
	return index;
}

static void warn_of_broken_stacks(struct sink *sink, const struct sample_counts *counts,
				  bool were_unwound)
{
	struct strbuf share = { 0 }, text = { 0 };

	number_format_grouped(&share, counts->broken);
	strbuf_addstr(&share, " of ");
	number_format_count(&share, counts->with_chain, "stack");
	strbuf_addf(&text,
		    "%s in '%s' are broken (they hold an unmapped address%s), so callers are "
		    "missing; %s",
		    share.at, sink->path, were_unwound ? " or are cut off" : "",
		    were_unwound
			    ? "unwinding needs the binaries that were recorded, and deep stacks "
			      "need --call-graph dwarf,32768"
			    : "record with --call-graph dwarf, or build with "
			      "-fno-omit-frame-pointer");
	profile_warn_of_stacks(&sink->profile, strbuf_str(&text));
	strbuf_release(&text);
	strbuf_release(&share);
}

int sampled_conclude(struct sink *sink, const struct sample_counts *counts, bool were_unwound,
		     struct error *err)
{
	if (!counts->kept && counts->rejected)
		return error_set(err, "--cpu or --time leaves none of its samples");
	if (!counts->kept || !sampled_wants_callers(sink))
		return 0;
	if (!counts->with_chain)
		profile_warn_of_stacks(
			&sink->profile,
			"samples without call stacks count only for the function that they "
			"fell in; record with -g or --call-graph dwarf");
	else if (100 * counts->broken >= MANY_BROKEN_PERCENT * counts->with_chain)
		warn_of_broken_stacks(sink, counts, were_unwound);
	return 0;
}

static void note(struct sink *sink, enum fact_id fact, const char *prefix, struct span value)
{
	struct strbuf text = { 0 };

	if (value.len)
		strbuf_addf(&text, "%s %.*s", prefix, SPAN_ARGS(value));
	facts_add(&sink->hist->facts, fact, strbuf_span(&text));
	strbuf_release(&text);
}

void sampled_note_release(struct sink *sink, struct span release)
{
	size_t len = 0;

	for (int dots = 0; len < release.len; len++)
		if (release.at[len] == '.' ? dots++ : !isdigit((unsigned char)release.at[len]))
			break;
	note(sink, FACT_SYSTEM, "Linux", (struct span){ release.at, len });
}

void sampled_note_version(struct sink *sink, struct span perf_version)
{
	note(sink, FACT_RECORDER, "perf", perf_version);
}
