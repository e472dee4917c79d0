/* The samples of two sides as stacks of source functions, in which inlined ones are frames too. */
#ifndef UTIL_CAUSE_WHY_SAMPLES_H
#define UTIL_CAUSE_WHY_SAMPLES_H

#include "util/cause/why/edits.h"
#include "util/hist/field.h"

struct source_frame {
	uint32_t function;
	int changed_line;    /* the frame's line, if an edit changed that line; otherwise 0 */
	uint32_t symbol;     /* the function of its routine */
	uint32_t is_foreign; /* it lies in an object that did not change, or that was not found */
	int nearest_edit; /* the function's changed line that is nearest, in the new file; or 0 */
};

struct sampled {
	uint32_t node;
	uint32_t side, run;
	struct cost cost;
};

/* Zeroed, there are none. */
struct samples {
	struct stacks stacks; /* whose keys index `frames` */
	ARRAY(struct source_frame) frames;
	ARRAY(struct sampled) list;
	size_t nr_runs[2];
	bool has_callers;
	bool lacks_lines; /* some changed code has no debug information */
	struct dict frame_ids;
};

/*
 * Takes the samples of one metric from runs whose keys have an object, a symbol and an address.
 * Routines that hold enough of the samples are examined for edits now, and the others are put off.
 */
void samples_gather(struct samples *samples, struct edit_search *search,
		    const struct side *const sides[2], const struct key_layout *layout,
		    const struct metric *metric);

static inline struct source_frame samples_frame(const struct samples *samples, uint32_t node)
{
	return samples->frames.at[stacks_node(&samples->stacks, node).key];
}

void samples_release(struct samples *samples);

#endif
