#include "util/input/format/chrome/pending.h"

#include "util/base/alloc.h"

#define SPARE_IDENTITIES 4096

struct beginning {
	struct beginning *earlier;
	uint64_t line;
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

void pending_push(struct pending *pending, struct span identity, const struct trace_event *event)
{
	struct beginning *copy = must_calloc(1, sizeof(*copy) + event->text.len);

	if (pending->latest.nr > 2 * pending->nr + SPARE_IDENTITIES)
		forget_ended(pending);
	uint32_t id = dict_intern(&pending->identities, identity);

	array_extend(&pending->latest, (size_t)id + 1);
	copy->earlier = pending->latest.at[id];
	copy->line = event->line;
	copy->len = event->text.len;
	memcpy(copy->text, event->text.at, copy->len);
	pending->latest.at[id] = copy;
	pending->nr++;
}

bool pending_pop(struct pending *pending, struct span identity, struct trace_event *event)
{
	uint32_t id = dict_find(&pending->identities, identity);
	struct beginning *found = id == NO_ID ? NULL : pending->latest.at[id];

	if (!found)
		return false;
	free(pending->popped);
	pending->popped = found;
	pending->latest.at[id] = found->earlier;
	pending->nr--;

	struct json json = json_scan((struct span){ found->text, found->len });

	trace_event_parse(&json, NULL, event);
	event->line = found->line;
	return true;
}

void pending_release(struct pending *pending)
{
	array_for_each(latest, &pending->latest) {
		while (*latest) {
			struct beginning *earlier = (*latest)->earlier;

			free(*latest);
			*latest = earlier;
		}
	}
	array_release(&pending->latest);
	dict_release(&pending->identities);
	free(pending->popped);
	*pending = (struct pending){ 0 };
}
