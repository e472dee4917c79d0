#include "tools/dft-diff/sides.h"

#include "util/base/alloc.h"
#include "util/hist/project.h"

bool sides_are_one(const struct arguments *args)
{
	return args->report || args->split;
}

int sides_check_operands(const struct arguments *args, struct error *err)
{
	size_t nr_groups = 0, nr_stdin = 0;

	if ((args->nr_vs > 0) + args->report + (args->split != NULL) > 1)
		return error_set(err,
				 "--vs, --report and --split each decide the sides; choose one");
	array_for_each(operand, &args->operands) {
		nr_groups += operand->group == nr_groups;
		nr_stdin += !strcmp(operand->path, "-");
	}
	if (nr_groups <= args->nr_vs)
		return error_set(err, "--vs needs a run before it and a run after it");
	if (nr_stdin > 1)
		return error_set(err, "standard input can be only one of the runs");
	return 0;
}

size_t sides_expected(const struct arguments *args)
{
	return args->nr_vs || sides_are_one(args) ? args->nr_vs + 1 : args->operands.nr;
}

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

static void take_runs(side_list *sides, struct input *input, size_t usual_side)
{
	array_for_each(part, &input->profile.parts) {
		size_t index = (*part)->side ? named_side(sides, (*part)->side) : usual_side;

		array_extend(sides, index + 1);
		struct side *side = &sides->at[index];

		if (!(*part)->run || !side->paths.nr)
			strlist_add(&side->paths, span_of(input->path));
		side_add_run(side, &(*part)->hist);
	}
}

static int apply_labels(side_list *sides, const strlist *labels, struct error *err)
{
	if (labels->nr && labels->nr != sides->nr)
		return error_set(err, "--label: give one name for each side: %zu, not %zu",
				 sides->nr, labels->nr);
	for (size_t i = 0; i < sides->nr; i++) {
		struct side *side = &sides->at[i];

		if (labels->nr) {
			free(side->label);
			side->label = must_strdup(labels->at[i]);
			side->named = true;
		} else if (!side->label) {
			side->label = label_for(&side->paths);
		}
	}
	return 0;
}

bool sides_scale_to_total(const struct arguments *args)
{
	return args->per && !strcmp(args->per, "total");
}

static int apply_work(side_list *sides, const char *list, struct error *err)
{
	struct span rest = span_of(list), item;
	bool valid = true;

	array_for_each(side, sides)
		valid = valid && span_next(&rest, ',', &item) &&
			number_parse(span_trim(item), &side->work) && side->work > 1e-100;
	if (!valid || rest.at)
		return error_set(err,
				 "--per: expected 'total', or a number above 0 for each side (%zu)",
				 sides->nr);
	return 0;
}

static int split(side_list *sides, const char *field, size_t place, struct error *err)
{
	side_list whole = *sides;

	*sides = (side_list){ 0 };
	array_for_each(side, &whole)
		split_side(sides, side, place);
	side_list_release(&whole);
	if (sides->nr < 2)
		return error_set(
			err,
			"--split: '%s' has fewer than two values, so there is nothing to compare",
			field);
	return 0;
}

int sides_assemble(side_list *sides, struct input *inputs, const struct arguments *args,
		   size_t split_place, struct error *err)
{
	bool grouped = args->nr_vs || sides_are_one(args);

	for (size_t i = 0; i < args->operands.nr; i++)
		take_runs(sides, &inputs[i], grouped ? args->operands.at[i].group : i);
	if (args->split && split(sides, args->split, split_place, err) < 0)
		return -1;
	if (sides->nr == 1 && !args->report)
		return error_set(err, "cannot compare '%s': " ONE_RUN_ADVICE, inputs[0].path);
	if (apply_labels(sides, &args->labels, err) < 0)
		return -1;
	return args->per && !sides_scale_to_total(args) ? apply_work(sides, args->per, err) : 0;
}
