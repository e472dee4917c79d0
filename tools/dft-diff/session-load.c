/* Reads a session's runs, and makes sides, tables and a tree of them. */
#include "tools/dft-diff/session.h"

#include "tools/dft-diff/question.h"
#include "tools/dft-diff/sides.h"
#include "ui/column/unit.h"
#include "util/base/clock.h"
#include "util/comparator/comparator.h"
#include "util/hist/project.h"

static void add_warnings(strlist *to, const strlist *from)
{
	array_for_each(warning, from)
		if (!strlist_has(to, span_of(*warning)))
			strlist_add(to, span_of(*warning));
}

static struct comparison_options comparison_options_of(const struct session *session)
{
	const struct arguments *args = session->args;
	struct comparison_options options = {
		.pairing = { .aliases = &session->aliases, .exact_names = args->exact_names },
		.rules = args->rules,
		.per_total = sides_scale_to_total(args),
		.relative = args->percentage == PERCENTAGE_UNSET
				    ? args->query != NULL
				    : args->percentage == PERCENTAGE_RELATIVE,
	};

	/* Whoever names a symbol wants it tested, however small it is. */
	if (args->symbol_names.nr)
		options.rules.min_share = 0;
	return options;
}

/* The field that tells the sides apart is read as the last of the key, and is not shown. */
static int add_split_field(const struct session *session, struct key_layout *key, struct error *err)
{
	const char *name = session->split.fields[0].name;

	if (!session->split.nr)
		return 0;
	if (key_layout_find_name(key, span_of(name)) >= 0)
		return error_set(
			err, "--split: the rows are by '%s' too; choose other keys with -s", name);
	return key_layout_add(key, name, session->offered, err);
}

/* The calls or samples of the first metric; the others count the same records again. */
static uint64_t count_records(const struct profile *profile)
{
	uint64_t count = 0;

	array_for_each(part, &profile->parts) {
		const struct series *first = (*part)->hist.series.at;

		if (!first)
			continue;
		count += first->filtered_out.count;
		array_for_each(accum, &first->by_key)
			count += accum->count;
	}
	return count;
}

static int read_inputs(struct session *session, const struct load_options *options,
		       struct error *err)
{
	uint64_t bytes = 0, nr_records = 0;
	int ret = load_inputs(session->inputs.at, session->inputs.nr, options, err);

	if (!session->stages)
		return ret;
	array_for_each(input, &session->inputs) {
		array_for_each(file, &input->files)
			bytes += file->size;
		nr_records += count_records(&input->profile);
	}
	stages_end(session->stages, "read", bytes, nr_records, "record");
	return ret;
}

/* Fills the sides, whose keys then follow `key`. */
static int read_sides(struct session *session, struct request *request,
		      const struct key_layout *key, side_list *sides, strlist *warnings,
		      struct error *err)
{
	const struct arguments *args = session->args;
	struct load_options options = {
		.request = request,
		.nr_threads = args->jobs,
		.strict = args->strict,
		.show_progress = session->show_progress,
		.context = session->progress_context,
	};
	int ret = -1;

	request->key = *key;
	if (add_split_field(session, &request->key, err) == 0 &&
	    read_inputs(session, &options, err) == 0)
		ret = sides_assemble(sides, session->inputs.at, args, key->nr, err);
	array_for_each(input, &session->inputs) {
		add_warnings(warnings, &input->profile.warnings);
		profile_release(&input->profile);
	}
	return ret;
}

static void format_added_time(struct strbuf *out, number ns)
{
	unit_format(out, unit_named("ns"), ns, true, &(struct style){ 0 });
}

static int add_tree(const struct session *session, struct comparison *comparison,
		    const struct comparison *detailed, struct error *err)
{
	const struct table *durations = comparison_find_table(comparison, METRIC_DURATION);
	struct side_pair pair;
	int chosen = durations ? question_pair(&pair, session->args, durations, err) : 0;
	struct tree_showing showing = { chosen ? &pair : NULL, format_added_time };

	return chosen < 0 ? -1
			  : tree_build(comparison, detailed, &session->config.plan, &showing, err);
}

/* The runs are read once, by a longer key, of which the flat tables keep the start. */
static int load_with_tree(struct session *session, struct request *request,
			  struct comparison *comparison, struct error *err)
{
	struct comparison_options options = comparison_options_of(session);
	struct comparison detailed = { .keys.layout = comparison->keys.layout };
	int ret = -1;

	request->classes = &session->config.plan.classes;
	request->percentiles = true;
	request->queried |= FIELD_BIT(FIELD_FILE) | FIELD_BIT(FIELD_HOST);
	options.relative = true;
	add_warnings(&comparison->warnings, &session->config.warnings);
	if (tree_plan_extend_key(&session->config.plan, &detailed.keys.layout, err) < 0 ||
	    read_sides(session, request, &detailed.keys.layout, &detailed.sides,
		       &comparison->warnings, err) < 0)
		goto done;
	project_sides(&comparison->sides, &detailed.sides, comparison->keys.layout.nr);
	if (comparison_build(comparison, &options, err) == 0 &&
	    comparison_build(&detailed, &options, err) == 0)
		ret = add_tree(session, comparison, &detailed, err);
done:
	comparison_release(&detailed);
	return ret;
}

int session_load(struct session *session, const struct key_layout *key, enum needs needs,
		 struct comparison *comparison, struct error *err)
{
	const strlist *metrics = &session->args->metrics;
	struct comparison_options options = comparison_options_of(session);
	struct request request = session->request;
	double start = clock_seconds();
	int ret = -1;

	comparison->keys.layout = key ? *key : request.key;
	request.stacks = needs & NEEDS_STACKS;
	request.nesting = (needs & (NEEDS_STACKS | NEEDS_NESTING)) ||
			  strlist_has(metrics, span_of(METRIC_SELF)) ||
			  strlist_has(metrics, span_of("all"));
	request.percentiles = needs & NEEDS_PERCENTILES;
	if (!key && session->config.plan.nodes.nr)
		ret = load_with_tree(session, &request, comparison, err);
	else if (read_sides(session, &request, &comparison->keys.layout, &comparison->sides,
			    &comparison->warnings, err) == 0)
		ret = comparison_build(comparison, &options, err);
	comparison->seconds = clock_seconds() - start;
	return ret;
}
