#include "util/engine/sides.h"

#include "util/base/alloc.h"

/* Several paths are called what a shell would match them by: "old/run*.data". */
static char *label_for(const strlist *paths)
{
	struct span first = span_of(paths->at[0]);
	size_t prefix = first.len, suffix = first.len, shortest = first.len;

	array_for_each(path, paths) {
		struct span other = span_of(*path);

		shortest = MIN(shortest, other.len);
		while (prefix > other.len || memcmp(first.at, other.at, prefix) != 0)
			prefix--;
		while (!span_ends_with(other, first.at + first.len - suffix))
			suffix--;
	}
	if (prefix == first.len && suffix == first.len)
		return must_strdup(first.at);
	suffix = MIN(suffix, shortest - prefix);
	return must_asprintf("%.*s*%s", (int)prefix, first.at, first.at + first.len - suffix);
}

/* The side with this name, which is added if it is new. */
static size_t named_side(side_list *sides, const char *name)
{
	for (size_t i = 0; i < sides->nr; i++)
		if (span_is(span_of(sides->at[i].label), name))
			return i;
	array_add(sides)->label = must_strdup(name);
	return sides->nr - 1;
}

void sides_gather(side_list *sides, const struct source_options *options,
		  const struct reading *reading)
{
	for (size_t i = 0; i < options->runs.nr; i++) {
		const struct run_path *run = &options->runs.at[i];
		size_t usual = options->sides == SIDE_FOR_EACH_PATH ? i : run->group;

		array_for_each(part, &reading->profiles.at[i].parts) {
			size_t index = (*part)->side ? named_side(sides, (*part)->side) : usual;

			array_extend(sides, index + 1);
			struct side *side = &sides->at[index];

			if (!(*part)->run || !side->paths.nr)
				strlist_add(&side->paths, span_of(run->path));
			side_add_run(side, (*part)->stored, &(*part)->hist);
		}
	}
}

bool sides_scale_to_total(const struct question *question)
{
	return question->per && !strcmp(question->per, "total");
}

/* Empty unless the question divides by units of work. */
static struct span list_of_work(const struct question *question)
{
	return span_of(sides_scale_to_total(question) ? NULL : question->per);
}

static bool take_work(struct span *rest, number *work)
{
	struct span item;

	return span_next(rest, ',', &item) && number_parse(span_trim(item), work) && *work > 1e-100;
}

struct pair_choice sides_pair(const struct question *question)
{
	struct span rest = span_of(question->pair), first;
	struct pair_choice pair = { 0 };

	pair.chosen = span_next(&rest, ',', &first) &&
		      number_parse_size(span_trim(first), &pair.base) &&
		      number_parse_size(span_trim(rest), &pair.variant);
	return pair;
}

int sides_check(const struct question *question, size_t nr_sides, struct error *err)
{
	struct pair_choice pair = sides_pair(question);
	struct span rest = list_of_work(question);
	bool divides = rest.at, valid = true;
	number work;

	if (question->labels.nr && question->labels.nr != nr_sides)
		return error_set(err, "--label: give one name for each side: %zu, not %zu",
				 nr_sides, question->labels.nr);
	for (size_t side = 0; divides && side < nr_sides; side++)
		valid = valid && take_work(&rest, &work);
	if (!valid || rest.at)
		return error_set(err,
				 "--per: expected 'total', or a number above 0 for each side (%zu)",
				 nr_sides);
	if (question->pair &&
	    (!pair.chosen || pair.base == pair.variant || MAX(pair.base, pair.variant) >= nr_sides))
		return error_set(err, "--sides: expected two different sides from 0 to %zu",
				 nr_sides - 1);
	return 0;
}

void sides_describe(side_list *sides, const struct question *question)
{
	struct span work = list_of_work(question);

	array_for_each(side, sides) {
		take_work(&work, &side->work);
		if (question->labels.nr) {
			free(side->label);
			side->label = must_strdup(question->labels.at[side - sides->at]);
			side->named = true;
		} else if (!side->label) {
			side->label = label_for(&side->paths);
		}
	}
}
