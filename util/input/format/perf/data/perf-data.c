/* perf.data, as `perf record` writes it to a file, a pipe or a directory. */
#include "util/input/format/perf/data/recording.h"
#include "util/input/format/perf/data/replay.h"
#include "util/input/formats.h"
#include "util/symbol/store.h"

#include <unistd.h>

static enum match probe(struct span head)
{
	return header_is_perf(head) ? MATCH_CERTAIN : MATCH_NONE;
}

/* Several events make one value, since a fact with several values is only counted. */
static void describe_rates(const struct setup *setup, struct strbuf *out)
{
	struct strbuf rate = { 0 };
	struct dict rates = { 0 };

	array_for_each(event, &setup->events.events) {
		if (!event->nr_samples &&
		    !(event->samples_each_switch && setup->events.has_switch_records))
			continue;
		strbuf_reset(&rate);
		strbuf_addstr(&rate, event->attr.freq ? "" : "a period of ");
		number_format_grouped(&rate, event->attr.sample_period);
		strbuf_addstr(&rate, event->attr.freq ? " samples a second" : "");
		dict_intern(&rates, strbuf_span(&rate));
	}
	array_for_each(distinct, &rates.keys)
		strbuf_addf(out, "%s%s", out->len ? " and " : "", distinct->at);
	dict_release(&rates);
	strbuf_release(&rate);
}

static void describe_range(const struct setup *setup, struct strbuf *out)
{
	bool user = false, kernel = false;

	array_for_each(event, &setup->events.events) {
		user |= event->nr_samples && !event->attr.exclude_user;
		kernel |= event->nr_samples && !event->attr.exclude_kernel;
	}
	if (user || kernel)
		strbuf_addf(out, "%s%s%s code %s", user ? "user" : "",
			    user && kernel ? " and " : "", kernel ? "kernel" : "",
			    setup_is_system_wide(setup) ? "system-wide" : "of chosen processes");
}

static void describe_recording(struct sink *sink, const struct setup *setup)
{
	struct facts *facts = &sink->hist->facts;
	struct strbuf rates = { 0 }, range = { 0 };

	facts_add(facts, FACT_HOST, span_of(setup_text(setup, FEATURE_HOST)));
	facts_add(facts, FACT_COMMAND, span_of(setup_text(setup, FEATURE_COMMAND)));
	facts_add(facts, FACT_CPU_MODEL, span_of(setup_text(setup, FEATURE_CPU_MODEL)));
	sampled_note_release(sink, span_of(setup_text(setup, FEATURE_RELEASE)));
	sampled_note_version(sink, span_of(setup_text(setup, FEATURE_VERSION)));
	describe_rates(setup, &rates);
	describe_range(setup, &range);
	facts_add(facts, FACT_SAMPLING_RATE, strbuf_span(&rates));
	facts_add(facts, FACT_SAMPLED_RANGE, strbuf_span(&range));
	strbuf_release(&rates);
	strbuf_release(&range);
	if (setup->has_hardware_trace)
		sink_warn(sink,
			  "the hardware trace in '%s' is not decoded; 'perf inject --itrace' "
			  "turns it into samples",
			  sink->path);
}

static void cover_times(void *interval, const struct sample *samples, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		interval_cover(interval, samples[i].time);
}

/* Only some recordings say when their first and last samples were. The rest are read twice. */
static int place_filter(struct sample_filter *filter, struct source *source, struct sink *sink,
			struct error *err)
{
	struct interval samples = NO_INTERVAL;
	struct recording recording = { sink, { cover_times, .context = &samples } };
	const struct setup *setup = &recording.setup;
	int ret = recording_open(&recording, source, err);

	if (setup->first_sample && setup->first_sample <= setup->last_sample)
		samples = (struct interval){ setup->first_sample, setup->last_sample };
	else if (ret == 0)
		ret = recording_play(&recording, err);
	sample_filter_place(filter, samples);
	recording_release(&recording);
	if (ret == 0 && source_rewind(source, err) < 0)
		return error_prefix(err, "--time in percent");
	return ret;
}

static int read_perf_data(struct source *source, struct sink *sink, struct error *err)
{
	struct sample_filter filter = { 0 };
	struct replay replay;
	struct recording recording = { sink,
				       { replay_samples, replay_record, replay_wants, &replay },
				       .keeps_tails = sampled_wants_callers(sink) };
	int ret = -1;

	replay_init(&replay, sink, &recording.setup, &filter);
	if (symbol_store_check(sink->request->symbols, err) < 0 ||
	    sample_filter_parse(&filter, sink->request, sink->input, err) < 0 ||
	    (filter.fractions.nr && place_filter(&filter, source, sink, err) < 0) ||
	    recording_open(&recording, source, err) < 0 || recording_play(&recording, err) < 0)
		goto done;
	describe_recording(sink, &recording.setup);
	ret = replay_finish(&replay, err);
done:
	replay_release(&replay);
	recording_release(&recording);
	sample_filter_release(&filter);
	return ret;
}

/* `perf record --threads` writes its samples beside the file "data". */
static void list_parts(const char *path, strlist *out)
{
	for (size_t i = 0; !strcmp(basename(path), "data"); i++) {
		strlist_addf(out, "%s.%zu", path, i);
		if (access(array_last(out), F_OK) < 0) {
			free(out->at[--out->nr]);
			return;
		}
	}
}

const struct reader reader_perf_data = {
	.name = "perf",
	.stack_advice = SAMPLED_STACK_ADVICE,
	.default_key = SAMPLED_KEY,
	.fields = SAMPLED_FIELDS | FIELD_BIT(FIELD_SRCLINE) | FIELD_BIT(FIELD_SRCFILE) |
		  FIELD_BIT(FIELD_FUNCTION),
	.droppable = ~FIELD_BIT(FIELD_FUNCTION), /* with it, stacks have more frames */
	.extensions = "data",
	.samples_in_time = true,
	.list_companions = list_parts,
	.probe = probe,
	.read = read_perf_data,
};
