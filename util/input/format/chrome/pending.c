#include "util/input/format/chrome/pending.h"

#include "util/base/alloc.h"

#include <math.h>

#define SPARE_IDENTITIES 4096

struct waiting {
	struct waiting *earlier;
	number time;
	uint64_t arrival, line;
	size_t len;
	char text[];
};

/* A dict cannot forget, and each asynchronous span may have an id of its own. */
static void forget_ended(struct pending *pending)
{
	struct dict open = { 0 };

	for (uint32_t id = 0; id < pending->latest.nr; id++)
		if (pending->latest.at[id])
			pending->latest.at[dict_intern(&open, dict_key(&pending->identities, id))] =
				pending->latest.at[id];
	pending->latest.nr = dict_size(&open);
	dict_release(&pending->identities);
	pending->identities = open;
}

void pending_push(struct pending *pending, struct span identity, const struct trace_event *event,
		  number time)
{
	struct waiting *copy = must_calloc(1, sizeof(*copy) + event->text.len);

	if (pending->latest.nr > 2 * pending->nr + SPARE_IDENTITIES)
		forget_ended(pending);
	uint32_t id = dict_intern(&pending->identities, identity);

	array_extend(&pending->latest, (size_t)id + 1);
	copy->earlier = pending->latest.at[id];
	copy->time = isnan(time) ? -INFINITY : time;
	copy->arrival = pending->nr_pushed++;
	copy->line = event->line;
	copy->len = event->text.len;
	memcpy(copy->text, event->text.at, copy->len);
	pending->latest.at[id] = copy;
	pending->nr++;
}

static void restore(const struct waiting *copy, struct trace_event *event)
{
	struct json json = json_scan((struct span){ copy->text, copy->len });

	trace_event_parse(&json, NULL, event);
	event->line = copy->line;
}

number pending_time(const struct pending *pending, struct span identity)
{
	uint32_t id = dict_find(&pending->identities, identity);

	return id != NO_ID && pending->latest.at[id] ? pending->latest.at[id]->time : NAN;
}

bool pending_pop(struct pending *pending, struct span identity, struct trace_event *event)
{
	uint32_t id = dict_find(&pending->identities, identity);
	struct waiting *found = id == NO_ID ? NULL : pending->latest.at[id];

	if (!found)
		return false;
	free(pending->popped);
	pending->popped = found;
	pending->latest.at[id] = found->earlier;
	pending->nr--;
	restore(found, event);
	return true;
}

static int compare_waiting(const void *left, const void *right, void *context)
{
	const struct waiting *a = *(struct waiting *const *)left,
			     *b = *(struct waiting *const *)right;

	(void)context;
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->arrival, b->arrival);
}

void pending_replay(struct pending *pending,
		    void (*visit)(void *context, const struct trace_event *), void *context)
{
	struct pending taken = *pending;
	ARRAY(struct waiting *) order = { 0 };
	struct trace_event event;

	*pending = (struct pending){ 0 };
	array_for_each(latest, &taken.latest)
		for (struct waiting *copy = *latest; copy; copy = copy->earlier)
			array_push(&order, copy);
	array_sort(&order, compare_waiting, NULL);
	array_for_each(copy, &order) {
		restore(*copy, &event);
		visit(context, &event);
	}
	array_release(&order);
	pending_release(&taken);
}

void pending_release(struct pending *pending)
{
	array_for_each(latest, &pending->latest) {
		while (*latest) {
			struct waiting *earlier = (*latest)->earlier;

			free(*latest);
			*latest = earlier;
		}
	}
	array_release(&pending->latest);
	dict_release(&pending->identities);
	free(pending->popped);
	*pending = (struct pending){ 0 };
}
