#include "util/input/shapes.h"

#include "util/base/array.h"

/* These bound the time that records of ever new shapes can waste. */
#define MOST_STEPS 4096
#define MOST_ALTERNATIVES 16

/* Finds or adds a step among the alternatives at `place`. NULL if there is no room. */
static struct shape_step *step_at(struct shapes *shapes, struct shape_step **place,
				  struct span text, enum shape_part part, uint8_t slot)
{
	size_t nr_tried = 0;

	for (; *place; place = &(*place)->other, nr_tried++)
		if ((*place)->part == part &&
		    span_equal(text, (struct span){ (*place)->text, (*place)->len }))
			return *place;
	if (nr_tried == MOST_ALTERNATIVES || shapes->nr_steps == MOST_STEPS)
		return NULL;
	struct shape_step *step = arena_alloc(&shapes->storage, sizeof(*step));

	*step = (struct shape_step){
		.text_mask = (uint32_t)((1ULL << text.len) - 1),
		.len = (uint8_t)text.len,
		.part = (uint8_t)part,
		.slot = slot,
	};
	memcpy(step->text, text.at, text.len);
	for (size_t i = 0; i < text.len; i++)
		step->newlines += text.at[i] == '\n';
	shapes->nr_steps++;
	return *place = step;
}

/* Returns the place of what follows, or NULL. */
static struct shape_step **learn_part(struct shapes *shapes, struct shape_step **place,
				      struct span before, enum shape_part part, uint8_t slot)
{
	struct shape_step *step;

	for (; before.len > SHAPE_TEXT; before = span_skip(before, SHAPE_TEXT)) {
		step = step_at(shapes, place, (struct span){ before.at, SHAPE_TEXT }, PART_NOTHING,
			       NO_SLOT);
		if (!step)
			return NULL;
		place = &step->next;
	}
	step = step_at(shapes, place, before, part, slot);
	return step ? &step->next : NULL;
}

void shapes_learn(struct shapes *shapes, struct span record, const struct shape_mark *marks,
		  size_t nr_marks)
{
	struct shape_step **place = &shapes->first;
	const char *at = record.at;

	for (const struct shape_mark *mark = marks; place && mark < marks + nr_marks; mark++) {
		/* A bracket counts as fixed text, since it tells one kind of value from another. */
		bool has_bracket = mark->part != PART_STRING && mark->part != PART_WORD;

		place = learn_part(shapes, place, span_between(at, mark->text.at + has_bracket),
				   mark->part, mark->slot);
		at = mark->text.at + mark->text.len;
	}
	if (place)
		learn_part(shapes, place, span_between(at, record.at + record.len), PART_END,
			   NO_SLOT);
}

void shapes_release(struct shapes *shapes)
{
	arena_release(&shapes->storage);
	*shapes = (struct shapes){ 0 };
}
