#include "util/input/format/trace/lookahead.h"

bool lookahead_fill(struct lookahead *ahead, struct shapes *shapes, const struct source *source)
{
	const struct shape_matcher *matcher = shape_matchers();

	if (ahead->next == ahead->nr || ahead->resumption != source->window.at ||
	    ahead->window_end != source->position.offset) {
		ahead->nr = matcher->sight(shapes, source->window, ahead->at, MOST_SIGHTINGS);
		ahead->next = ahead->nr_known = 0;
		ahead->window_end = source->position.offset;
	}
	ahead->first_new = ahead->nr_known;
	if (ahead->next >= ahead->nr_known || ahead->nr_shapes != shapes->nr) {
		ahead->first_new = ahead->next;
		ahead->nr_known = ahead->next + matcher->recognise(shapes, ahead->at + ahead->next,
								   ahead->nr - ahead->next);
		ahead->nr_shapes = shapes->nr;
	}
	return ahead->nr;
}

bool lookahead_pass(struct lookahead *ahead, const struct sighting *stop, uint64_t newlines,
		    struct source *source)
{
	bool is_record = stop < ahead->at + ahead->nr;
	const struct sighting *last = is_record ? stop : stop - 1;

	ahead->next = (size_t)(last - ahead->at) + 1;
	ahead->resumption = last->record + last->len;
	source->window = span_between(is_record ? stop->record : ahead->resumption,
				      span_end(source->window));
	source->line += newlines + (is_record ? stop->newlines : 0);
	return is_record;
}
