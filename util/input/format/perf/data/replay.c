#include "util/input/format/perf/data/replay.h"

/* Each deferred record searches all the samples that wait. */
#define MOST_DEFERRED 4096

/* Charging this many samples takes about as long as a load from memory. */
#define LOOKAHEAD 16

void replay_init(struct replay *replay, struct sink *sink, struct setup *setup,
		 const struct sample_filter *filter)
{
	*replay = (struct replay){
		.sink = sink,
		.setup = setup,
		.filter = filter,
		.resolver = { sink, setup, &replay->machine },
		.builder.resolver = &replay->resolver,
		.tally.resolver = &replay->resolver,
	};
	machine_init(&replay->machine);
}

/* A counter's cost is its growth since it was last read. Inherited ones count for each thread. */
static void weigh_counters(struct replay *replay, const struct event *leader,
			   const struct sample *sample)
{
	const struct sample_layout *layout = &leader->layout;

	replay->current.weights.nr = 0;
	for (struct cursor counters = { sample->counters }; counters.rest.len;) {
		struct cursor counter = { take_bytes(&counters, layout->counter_size) };
		uint64_t value = take_u64(&counter);

		take_bytes(&counter, layout->counter_id - sizeof(value));
		uint64_t key[] = { take_u64(&counter), leader->attr.inherit ? sample->tid : 0 };
		uint32_t event = event_list_find(&replay->setup->events, key[0]);

		if (event == NO_ID) {
			replay->nr_malformed++;
			continue;
		}
		uint32_t id = dict_intern(&replay->counters, BYTES_OF(key));

		array_extend(&replay->last_values, (size_t)id + 1);
		if (value > replay->last_values.at[id])
			array_push(&replay->current.weights,
				   (struct weight){ event, value - replay->last_values.at[id] });
		replay->last_values.at[id] = value;
	}
}

/* Every wait ends in the scheduler, so it is charged to the code that entered the kernel. */
static frame_list without_kernel(const struct resolver *resolver, const frame_list *frames)
{
	for (size_t i = 0; i < frames->nr; i++)
		if (!resolver_is_in_kernel(resolver, frames->at[i]))
			return (frame_list){ frames->at + i, frames->nr - i };
	return *frames;
}

static void settle(struct replay *replay, const struct charge *charge)
{
	const frame_list *frames = &charge->chain.frames;
	frame_list of_wait;

	if (charge->weights.nr && charge->weights.at[0].event == EVENT_OF_WAITS) {
		of_wait = without_kernel(&replay->resolver, frames);
		frames = &of_wait;
	} else {
		replay->counts.broken += charge->chain.broken;
	}
	array_for_each(weight, &charge->weights)
		tally_add(&replay->tally, charge->owner, weight->event, frames, weight->period);
}

static void charge_release(struct charge *charge)
{
	array_release(&charge->chain.frames);
	array_release(&charge->weights);
}

/* Settles the samples with this cookie or, for cookie 0, all of them. */
static void settle_deferred(struct replay *replay, uint64_t cookie, struct span addresses)
{
	size_t kept = 0;

	array_for_each(charge, &replay->deferred) {
		if (cookie && charge->chain.cookie != cookie) {
			replay->deferred.at[kept++] = *charge;
			continue;
		}
		resolver_select(&replay->resolver, charge->chain.thread);
		callchain_add_deferred(&charge->chain, &replay->resolver, addresses);
		settle(replay, charge);
		charge_release(charge);
	}
	replay->deferred.nr = kept;
}

/* Takes over what the charge holds. */
static void defer(struct replay *replay, struct charge *charge)
{
	if (replay->deferred.nr == MOST_DEFERRED) {
		replay->nr_abandoned += replay->deferred.nr;
		settle_deferred(replay, 0, (struct span){ 0 });

		/* More samples of this thread may follow. */
		resolver_select(&replay->resolver, charge->chain.thread);
	}
	array_push(&replay->deferred, *charge);
	*charge = (struct charge){ 0 };
}

static void settle_or_defer(struct replay *replay, struct charge *charge)
{
	if (charge->chain.cookie)
		defer(replay, charge);
	else
		settle(replay, charge);
}

static struct wait *wait_of(struct replay *replay, uint32_t thread)
{
	return array_slot(&replay->waits, thread);
}

static void start_wait(struct replay *replay, const struct charge *charge, uint64_t time)
{
	struct wait *wait = wait_of(replay, charge->chain.thread);

	charge_release(&wait->charge);
	*wait = (struct wait){ WAIT_SAMPLED, time, { charge->owner, charge->chain } };
	array_duplicate(&wait->charge.chain.frames);
}

/* The kernel writes the sample, then a record of the switch out, and later one of the switch in. */
static bool play_switch(struct replay *replay, const struct record *record)
{
	struct record_stamp stamp = record_stamp(&replay->setup->events, record);

	/* Thread 0 is an idle CPU, and one that has ended has no id. */
	if (!event_list_shows_waits(&replay->setup->events) || !stamp.tid || stamp.tid == NO_ID)
		return true;
	struct wait *wait = wait_of(replay, machine_thread(&replay->machine, stamp.pid, stamp.tid));

	if (record->misc & PERF_RECORD_MISC_SWITCH_OUT) {
		bool blocks = !(record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);

		replay->has_blocked |= blocks;
		/* A second switch out shows that the end of the first wait was lost. */
		wait->state = blocks && wait->state == WAIT_SAMPLED ? WAIT_SWITCHED_OUT : WAIT_NONE;
		return true;
	}
	if (wait->state == WAIT_SWITCHED_OUT && stamp.time >= wait->since) {
		array_push(&wait->charge.weights,
			   (struct weight){ EVENT_OF_WAITS, stamp.time - wait->since });
		settle_or_defer(replay, &wait->charge);
	}
	wait->state = WAIT_NONE;
	return true;
}

static void check_fields(struct replay *replay, uint64_t fields)
{
	if (!(fields & PERF_SAMPLE_CPU) &&
	    (replay->filter->cpus.nr || sink_wants(replay->sink, FIELD_CPU)))
		replay->lacking =
			"its samples do not say which CPU they ran on; record with --sample-cpu";
	if (!(fields & PERF_SAMPLE_TIME) && replay->filter->times.nr)
		replay->lacking = "its samples have no time for --time; record with --timestamp";
}

static bool add_callers(struct replay *replay, const struct event *event,
			const struct sample *sample)
{
	struct sample_stacks stacks;

	if (!sample_parse_stacks(event, sample->tail, &stacks))
		return false;
	replay->counts.with_chain += stacks.chain.len || stacks.branches.len || stacks.stack.len;
	callchain_add_callers(&replay->current.chain, &replay->builder, &event->attr, &stacks);
	return true;
}

/* Whom samples are charged to. It stays the same for many in a row. */
struct runner {
	uint32_t tid, cpu;
	uint32_t thread, program;
	struct owner owner;
};

static struct runner find_runner(struct replay *replay, const struct sample *sample)
{
	uint32_t thread = machine_thread(&replay->machine, sample->pid, sample->tid);

	resolver_select(&replay->resolver, thread);
	return (struct runner){ sample->tid, sample->cpu, thread,
				machine_process(&replay->machine, thread)->program,
				tally_owner(&replay->tally, thread, sample->cpu) };
}

static void charge_sample(struct replay *replay, const struct runner *runner,
			  const struct event *event, const struct sample *sample)
{
	bool starts_wait = event_starts_waits(&replay->setup->events, sample->event);
	bool needs_callers = starts_wait || sampled_wants_callers(replay->sink);
	struct charge *charge = &replay->current;

	/* Most reports need no more of a sample than one frame and one period. */
	if (!needs_callers && !sample->counters.len) {
		tally_add_leaf(&replay->tally, &runner->owner, sample->event,
			       resolver_leaf(&replay->resolver, sample->mode, sample->ip),
			       sample->period);
		return;
	}
	if (!sample->counters.len) {
		charge->weights.nr = 0;
		array_push(&charge->weights, (struct weight){ sample->event, sample->period });
	}
	charge->owner = runner->owner;
	callchain_start(&charge->chain, &replay->resolver, runner->thread, sample);
	if (needs_callers)
		replay->nr_malformed += !add_callers(replay, event, sample);
	if (starts_wait)
		start_wait(replay, charge, sample->time);
	settle_or_defer(replay, charge);
}

void replay_samples(void *context, const struct sample *samples, size_t nr)
{
	struct replay *replay = context;
	struct runner runner = { .thread = NO_ID };

	for (const struct sample *sample = samples; sample < samples + nr; sample++) {
		struct event *event = &replay->setup->events.events.at[sample->event];

		if (!event->nr_samples++)
			check_fields(replay, event->attr.sample_type);

		/* Even a sample that is rejected has read its counters. */
		if (sample->counters.len)
			weigh_counters(replay, event, sample);
		if (!sample_filter_keeps(replay->filter, sample->cpu, sample->time)) {
			replay->counts.rejected++;
			continue;
		}
		if (runner.thread == NO_ID || runner.tid != sample->tid ||
		    runner.cpu != sample->cpu)
			runner = find_runner(replay, sample);
		if (samples + nr - sample > LOOKAHEAD)
			resolver_prefetch(&replay->resolver, sample[LOOKAHEAD].mode,
					  sample[LOOKAHEAD].ip);
		replay->counts.kept++;
		replay->machine.dsos.at[runner.program].nr_samples++;
		charge_sample(replay, &runner, event, sample);
	}
}

bool replay_wants(uint32_t type)
{
	return (type <= PERF_RECORD_EXIT) || type == PERF_RECORD_FORK ||
	       type == PERF_RECORD_SAMPLE || type == PERF_RECORD_MMAP2 ||
	       type == PERF_RECORD_LOST_SAMPLES || type == PERF_RECORD_KSYMBOL ||
	       type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE ||
	       type == RECORD_CALLCHAIN_DEFERRED;
}

static bool play_other(struct replay *replay, const struct record *record)
{
	struct cursor body = { record->body };
	uint64_t cookie;

	switch (record->type) {
	case PERF_RECORD_SAMPLE: /* only a malformed one comes this way */
		return false;
	case PERF_RECORD_LOST:
		take_u64(&body); /* the event's id */
		replay->nr_lost_records += take_u64(&body);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		if (!(record->misc & MISC_LOST_BY_FILTER))
			replay->nr_lost_samples += take_u64(&body);
		break;
	case RECORD_CALLCHAIN_DEFERRED:
		cookie = take_u64(&body);
		if (cookie)
			settle_deferred(replay, cookie,
					take_array(&body, take_u64(&body), sizeof(uint64_t)));
		break;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return play_switch(replay, record);
	default:
		return machine_apply(&replay->machine, record);
	}
	return !body.overrun;
}

void replay_record(void *context, const struct record *record)
{
	struct replay *replay = context;

	replay->nr_malformed += !play_other(replay, record);
}

static bool has_sampled_a_switch(const struct event_list *list)
{
	array_for_each(event, &list->events)
		if (event->samples_each_switch && event->nr_samples)
			return true;
	return false;
}

static void report_gaps(struct replay *replay)
{
	/* Recent versions of perf count the same losses in both kinds of record. */
	uint64_t nr_lost = MAX(replay->nr_lost_records, replay->nr_lost_samples);
	struct sink *sink = replay->sink;
	struct strbuf text = { 0 };

	if (nr_lost) {
		number_format_count(&text, nr_lost, "sample");
		sink_warn(sink,
			  "'%s' lost %s while recording (%.1f%%), so its totals are too low; "
			  "record at a lower rate (-F) or with a larger buffer (-m)",
			  sink->path, text.at,
			  100 * (double)nr_lost /
				  ((double)nr_lost +
				   (double)(replay->counts.kept + replay->counts.rejected)));
	}
	if (replay->has_blocked && !has_sampled_a_switch(&replay->setup->events))
		sink_warn(sink,
			  "'%s' has waits but no samples of them, so " METRIC_OFF_CPU
			  " is too low; they need the right to sample the kernel "
			  "(kernel.perf_event_paranoid of 1 or less)",
			  sink->path);
	if (replay->builder.nr_not_unwound)
		sink_warn(sink,
			  "'%s' has stacks that were not unwound: only those of 64-bit x86 and ARM "
			  "programs can be; compare the text of 'perf script' instead",
			  sink->path);
	if (replay->nr_malformed) {
		strbuf_reset(&text);
		number_format_count(&text, replay->nr_malformed, "record");
		strbuf_addstr(&text, " malformed, or of no known event");
		sink_damage(sink, text.at);
	}
	if (replay->nr_abandoned) {
		strbuf_reset(&text);
		number_format_count(&text, replay->nr_abandoned, "sample");
		strbuf_addf(&text, " lack their user frames, as only %d can await them at once",
			    MOST_DEFERRED);
		sink_damage(sink, text.at);
	}
	strbuf_release(&text);
}

int replay_finish(struct replay *replay, struct error *err)
{
	if (replay->lacking)
		return error_set(err, "%s", replay->lacking);
	settle_deferred(replay, 0, (struct span){ 0 });
	tally_finish(&replay->tally);
	resolver_describe_objects(&replay->resolver);
	report_gaps(replay);
	return sampled_conclude(replay->sink, &replay->counts, replay->builder.arch, err);
}

void replay_release(struct replay *replay)
{
	array_for_each(charge, &replay->deferred)
		charge_release(charge);
	array_release(&replay->deferred);
	array_for_each(wait, &replay->waits)
		charge_release(&wait->charge);
	array_release(&replay->waits);
	charge_release(&replay->current);
	dict_release(&replay->counters);
	array_release(&replay->last_values);
	tally_release(&replay->tally);
	chain_builder_release(&replay->builder);
	resolver_release(&replay->resolver);
	machine_release(&replay->machine);
}
