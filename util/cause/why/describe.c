#include "util/cause/why/describe.h"

#include "util/base/alloc.h"

#define MOST_SPENDINGS 3
#define LEAST_SPENDING 0.05 /* of the largest */
#define MOST_LINES 6

static int by_diff(const void *left, const void *right, void *context)
{
	const struct spending *a = left, *b = right;

	(void)context;
	return a->diff != b->diff ? COMPARE(b->diff, a->diff) : strcmp(a->function, b->function);
}

void spending_trim(spending_list *list)
{
	size_t kept = 0;

	array_sort(list, by_diff, NULL);
	while (kept < MIN(list->nr, MOST_SPENDINGS) && list->at[kept].diff > 0 &&
	       list->at[kept].diff >= LEAST_SPENDING * list->at[0].diff)
		kept++;
	list->nr = kept;
}

/* Follows the samples that were charged to the function. The costliest stack gives its symbol. */
static void add_spending(struct cause *cause, const struct evidence *evidence, uint32_t function)
{
	const struct program *program = evidence->search->program;
	const struct samples *samples = evidence->samples;
	double *sums = must_calloc(program->functions.nr, sizeof(*sums));
	double most = 0;

	for (uint32_t node = 0; node < stacks_size(&samples->stacks); node++) {
		const struct blame *blame = &evidence->charges->blames[node];
		double growth = evidence->charges->growth[node];

		if (!blame->holds || blame->claim.function != function)
			continue;
		sums[samples_frame(samples, node).function] += growth;
		if (blame->claim.node != NO_ID && growth > most) {
			most = growth;
			cause->symbol =
				program->functions
					.at[samples_frame(samples, blame->claim.node).symbol]
					.name;
		}
	}
	for (uint32_t id = 0; id < program->functions.nr; id++)
		if (sums[id] > 0)
			array_push(&cause->spent,
				   (struct spending){ program->functions.at[id].name, sums[id] });
	spending_trim(&cause->spent);
	free(sums);
}

static int place_in(const struct file_diff *diff, const struct edited_line *line)
{
	return line->is_removed ? file_diff_new_line(diff, line->number) : line->number;
}

/* The order of a diff: by place in the new file, and what was removed there comes first. */
static int by_place(const void *left, const void *right, void *diff)
{
	const struct edited_line *a = left, *b = right;
	int places[] = { place_in(diff, a), place_in(diff, b) };

	if (places[0] != places[1])
		return COMPARE(places[0], places[1]);
	return a->is_removed != b->is_removed ? COMPARE(b->is_removed, a->is_removed)
					      : COMPARE(a->number, b->number);
}

/* Of many lines, it keeps those around the cause's own. */
static void add_lines(struct cause *cause, const struct function *function,
		      const struct file_diff *diff, struct arena *strings)
{
	size_t first = 0;

	for (int side = 0; side < 2; side++)
		array_for_each(line, &function->sides[side].changed_lines)
			if (file_diff_changed(diff, side, *line))
				array_push(
					&cause->lines,
					(struct edited_line){
						*line, !side,
						arena_copy(
							strings,
							diff->files[side]->lines.at[*line - 1]) });
	array_sort(&cause->lines, by_place, (void *)diff);
	if (cause->lines.nr <= MOST_LINES)
		return;
	while (first + MOST_LINES < cause->lines.nr &&
	       (cause->lines.at[first + 1].is_removed ||
		cause->lines.at[first + 1].number < cause->line))
		first++;
	memmove(cause->lines.at, cause->lines.at + first, MOST_LINES * sizeof(*cause->lines.at));
	cause->nr_more_lines = cause->lines.nr - MOST_LINES;
	cause->lines.nr = MOST_LINES;
}

/* The changed line around which the function's stacks grew most, or 0. */
static int costliest_edit(const struct evidence *evidence, uint32_t function)
{
	ARRAY(double) sums = { 0 }; /* by line */
	size_t best = 0;

	array_extend(&sums, 1);
	for (uint32_t node = 0; node < stacks_size(&evidence->samples->stacks); node++) {
		const struct blame *blame = &evidence->charges->blames[node];
		struct claim claim =
			blame->claim.function == function ? blame->claim : blame->rival;
		int line = claim.function == function && claim.node != NO_ID
				   ? samples_frame(evidence->samples, claim.node).nearest_edit
				   : 0;

		if (line <= 0)
			continue;
		*array_slot(&sums, line) += evidence->charges->growth[node];
	}
	for (size_t line = 1; line < sums.nr; line++)
		best = sums.at[line] > sums.at[best] ? line : best;
	array_release(&sums);
	return (int)best;
}

/* A claim from a lost frame comes from a changed line too. */
static double growth_at_edits(const struct evidence *evidence, uint32_t function)
{
	double sum = 0;

	for (uint32_t node = 0; node < stacks_size(&evidence->samples->stacks); node++) {
		const struct blame *blame = &evidence->charges->blames[node];

		if (blame->holds && blame->claim.function == function &&
		    (blame->claim.node == NO_ID ||
		     samples_frame(evidence->samples, blame->claim.node).changed_line))
			sum += evidence->charges->growth[node];
	}
	return sum;
}

static bool has_edits_apart(const struct cause *cause, const struct file_diff *diff)
{
	for (size_t i = 1; i < cause->lines.nr; i++)
		if (place_in(diff, &cause->lines.at[i]) >
		    place_in(diff, &cause->lines.at[i - 1]) + 1)
			return true;
	return cause->nr_more_lines;
}

static int place_of_edit(const struct evidence *evidence, uint32_t id)
{
	const struct function *function = &evidence->search->program->functions.at[id];
	int side = function->sides[1].path != NULL, start = function->sides[side].first_line;
	int line = costliest_edit(evidence, id);

	line = line ? line : edits_nearest(evidence->search, function, side, start);
	return line ? line : start;
}

void describe_cause(struct cause *cause, const struct evidence *evidence, uint32_t id,
		    struct arena *strings)
{
	const struct function *function = &evidence->search->program->functions.at[id];
	const struct file_diff *diff =
		edits_diff(evidence->search, function, function->sides[1].path != NULL);
	const char *path = function->sides[function->sides[1].path != NULL].path;

	cause->symbol = function->symbol ? function->symbol : function->name;
	cause->line = place_of_edit(evidence, id);
	add_spending(cause, evidence, id);
	if (diff)
		add_lines(cause, function, diff, strings);
	cause->line_is_in_doubt = has_edits_apart(cause, diff) &&
				  2 * growth_at_edits(evidence, id) <= MAX(cause->diff, 0);

	cause->function = arena_copy(strings, span_of(function->name));
	cause->symbol = arena_copy(strings, span_of(cause->symbol));
	cause->file = path ? arena_copy(strings, span_of(path)) : NULL;
	array_for_each(spending, &cause->spent)
		spending->function = arena_copy(strings, span_of(spending->function));
}
