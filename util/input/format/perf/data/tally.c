#include "util/input/format/perf/data/tally.h"

#include <stdio.h>

#define BATCH_SIZE 32768

/* A cost in integers, which add faster. */
struct periods {
	unsigned __int128 sum;
	uint64_t count;
};

struct latest_charge {
	struct owner owner;
	uint32_t event, id_plus_one;
};

struct owner tally_owner(const struct tally *tally, uint32_t thread, uint32_t cpu)
{
	const field_set of_thread =
		FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) | FIELD_BIT(FIELD_PROCESS);
	const struct sink *sink = tally->resolver->sink;
	struct owner owner = { .cpu = sink_wants(sink, FIELD_CPU) ? cpu : 0 };

	if (sink_wants(sink, FIELD_COMM))
		owner.comm = tally->resolver->machine->threads.at[thread].comm;
	if ((sink->wanted & of_thread) || (sink_wants(sink, FIELD_COMM) && !owner.comm))
		owner.thread = thread;
	return owner;
}

/* Tables come in the order of the events, not in that of their first samples. */
static size_t metric_of(struct tally *tally, uint32_t event)
{
	const struct setup *setup = tally->resolver->setup;

	while (tally->metrics.nr <= event) {
		size_t next = tally->metrics.nr;
		const struct event *added = &setup->events.events.at[next];

		array_push(&tally->metrics,
			   sampled_add_metric(tally->resolver->sink,
					      span_of(setup_event_name(setup, next)), &added->attr,
					      added->has_periods));
	}
	return tally->metrics.at[event];
}

/* It comes after those of all the events. */
static size_t metric_of_waits(struct tally *tally)
{
	static const struct metric waits = {
		.name = METRIC_OFF_CPU,
		.unit = "ns",
		.records = RECORD_WAIT,
		.prominence = METRIC_SECONDARY,
	};

	metric_of(tally, (uint32_t)tally->resolver->setup->events.events.nr - 1);
	return hist_add_metric(tally->resolver->sink->hist, &waits);
}

static void hand_over(struct tally *tally, struct cursor key, struct cost cost)
{
	struct resolver *resolver = tally->resolver;
	struct owner owner;
	char unnamed[16];

	take_into(&key, &owner, sizeof(owner));
	uint32_t event = take_u32(&key);
	size_t metric = event == EVENT_OF_WAITS ? metric_of_waits(tally) : metric_of(tally, event);
	const struct thread *thread = &resolver->machine->threads.at[owner.thread];
	struct task task = { thread->pid, thread->tid, owner.cpu,
			     span_of(owner.comm ? owner.comm : thread->first_comm),
			     span_of(thread->comm) };

	if (!thread->comm) {
		snprintf(unnamed, sizeof(unnamed), ":%d", (int)thread->tid);
		task.comm = task.thread_name = span_of(unnamed);
	}
	task_fields_set(&tally->fields, resolver->sink, &task);
	for (tally->frames.nr = 0; key.rest.len;)
		resolver_add_frames(resolver, take_u32(&key), &tally->frames);

	struct call_stack stack = { resolver->frames.at, tally->frames.at, tally->frames.nr };

	sink_add_cost(resolver->sink, metric, sink_place(resolver->sink, stack), cost);
}

static void flush(struct tally *tally)
{
	for (uint32_t id = 0; id < tally->costs.nr; id++)
		hand_over(tally, (struct cursor){ dict_key(&tally->keys, id) },
			  (struct cost){ (number)tally->costs.at[id].sum,
					 tally->costs.at[id].count });
	dict_release(&tally->keys);
	tally->costs.nr = tally->latest.nr = 0;
}

static uint32_t intern_charge(struct tally *tally, struct owner owner, uint32_t event,
			      const frame_list *frames)
{
	const struct sink *sink = tally->resolver->sink;
	size_t size =
		sizeof(*frames->at) * (sink->request->stacks ? frames->nr : MIN(frames->nr, 2));

	array_reserve(&tally->key, sizeof(owner) + sizeof(event) + size);
	char *end = mempcpy(tally->key.at, &owner, sizeof(owner));

	end = mempcpy(end, &event, sizeof(event));
	end = mempcpy(end, frames->at, size);
	uint32_t id = dict_intern(&tally->keys, span_between(tally->key.at, end));

	array_extend(&tally->costs, (size_t)id + 1);
	return id;
}

static inline void add_period(struct tally *tally, uint32_t id, uint64_t period)
{
	const struct sink *sink = tally->resolver->sink;

	tally->costs.at[id].sum += period;
	tally->costs.at[id].count++;

	/* Only the end of the recording settles what its threads are called. */
	if (tally->costs.nr >= BATCH_SIZE && !sink_wants(sink, FIELD_COMM) &&
	    !sink_wants(sink, FIELD_PID))
		flush(tally);
}

/* Without callers, a frame nearly always comes with the owner and event that it had last. */
void tally_add_leaf(struct tally *tally, const struct owner *owner, uint32_t event, uint32_t frame,
		    uint64_t period)
{
	array_extend(&tally->latest, (size_t)frame + 1);
	struct latest_charge *last = &tally->latest.at[frame];

	if (!last->id_plus_one || last->event != event || last->owner.comm != owner->comm ||
	    last->owner.thread != owner->thread || last->owner.cpu != owner->cpu) {
		uint32_t id = intern_charge(tally, *owner, event, &(frame_list){ &frame, 1 });

		*last = (struct latest_charge){ *owner, event, id + 1 };
	}
	add_period(tally, last->id_plus_one - 1, period);
}

void tally_add(struct tally *tally, struct owner owner, uint32_t event, const frame_list *frames,
	       uint64_t period)
{
	if (frames->nr == 1)
		tally_add_leaf(tally, &owner, event, frames->at[0], period);
	else
		add_period(tally, intern_charge(tally, owner, event, frames), period);
}

static bool is_about_waits(const struct metric *metric)
{
	return !strcmp(metric->name, METRIC_OFF_CPU) ||
	       span_starts_with(span_of(metric_meaning(metric)), METRIC_SWITCHES);
}

/* An event without samples, such as perf's own "dummy", gets no table. But no waits is a result. */
static void drop_empty_metrics(struct hist *hist, bool shows_waits)
{
	size_t kept = 0;

	array_for_each(series, &hist->series)
		if (series->by_key.nr || series->filtered_out.count ||
		    (shows_waits && is_about_waits(&series->metric)))
			hist->series.at[kept++] = *series;
	hist->series.nr = kept;
}

void tally_finish(struct tally *tally)
{
	bool shows_waits = event_list_shows_waits(&tally->resolver->setup->events);

	flush(tally);
	if (shows_waits)
		metric_of_waits(tally);
	drop_empty_metrics(tally->resolver->sink->hist, shows_waits);
}

void tally_release(struct tally *tally)
{
	dict_release(&tally->keys);
	array_release(&tally->costs);
	array_release(&tally->latest);
	array_release(&tally->metrics);
	array_release(&tally->key);
	array_release(&tally->frames);
	task_fields_release(&tally->fields);
}
