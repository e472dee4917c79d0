#include "util/input/format/trace/kinds.h"

/* A value is copied in whole steps, which is faster than to its very end. */
static char *add_value(char *out, struct json_value value)
{
	*out++ = (char)value.type;
	for (size_t done = 0; done < value.text.len; done += SHAPE_SLACK)
		memcpy(out + done, value.text.at + done, SHAPE_SLACK);
	out[value.text.len] = '\0';
	return out + value.text.len + 1;
}

uint64_t kind_of(struct kinds *kinds, const struct sighting *seen, uint32_t telling)
{
	const struct shape *shape = seen->shape;
	char name[sizeof(shape->filled) + MOST_SHAPE_BLOCKS * SHAPE_BLOCK + SHAPE_SLACK];
	char *end = mempcpy(name, &shape->filled, sizeof(shape->filled));

	for (uint32_t slots = shape->filled & telling; slots; slots &= slots - 1)
		end = add_value(end,
				shape_value(shape, seen->record, (size_t)__builtin_ctz(slots)));
	if (dict_size(&kinds->names) == MOST_KINDS) {
		kinds->nr_forgotten += MOST_KINDS;
		dict_release(&kinds->names);
	}
	return 1 + kinds->nr_forgotten + dict_intern(&kinds->names, span_between(name, end));
}

void kinds_release(struct kinds *kinds)
{
	dict_release(&kinds->names);
}
