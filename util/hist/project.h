/* Makes sides with other keys, usually shorter ones, out of sides whose runs are in one store. */
#ifndef UTIL_HIST_PROJECT_H
#define UTIL_HIST_PROJECT_H

#include "util/hist/field.h"
#include "util/hist/side.h"

/* What to keep. */
struct projection {
	const struct key_layout *from, *to; /* `from` has every field of `to` */
	bool stacks;
	bool self; /* METRIC_SELF */
};

/* Adds a projected copy of each side to `out`. Its runs fill the empty `store`. */
void project_sides(side_list *out, const side_list *sides, const struct projection *projection,
		   struct store *store);

/*
 * Fills an empty `out` with a side for each value of the field at `place` in `from`, in natural
 * order. Each run of `whole` that has the value gives that side a run, in the empty `store`.
 */
void split_side(side_list *out, const struct side *whole, const struct projection *projection,
		size_t place, struct store *store);

/* Adds the text that takes the place of one of a run's keys. */
typedef void rekey_fn(void *context, const struct run *run, uint32_t key, struct strbuf *out);

/* Replaces the side's runs by copies in `store`. Without `rekey` the keys stay the same. */
void rekey_side(struct side *side, rekey_fn *rekey, void *context, struct store *store);

#endif
