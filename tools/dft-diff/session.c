#include "tools/dft-diff/session.h"

#include "tools/dft-diff/comparator.h"
#include "tools/dft-diff/perfconfig.h"
#include "tools/dft-diff/sides.h"

#define PERF_OLD "perf.data.old"
#define PERF_NEW "perf.data"

/* Adds an argument or, for file://PATH, that file's lines less blank ones and comments. */
static int expand_argument(strlist *out, const char *argument, struct error *err)
{
	struct source source;
	struct span line;

	if (!span_starts_with(span_of(argument), FILE_PREFIX)) {
		strlist_add(out, span_of(argument));
		return 0;
	}
	const char *path = argument + strlen(FILE_PREFIX);
	int ret = source_open(&source, path, err);

	while (ret >= 0 && (ret = source_line(&source, &line, err)) > 0) {
		line = span_trim(line);
		if (line.len && line.at[0] != '#')
			strlist_add(out, line);
	}
	source_close(&source);
	return ret < 0 ? error_prefix(err, "cannot read '%s'", path) : 0;
}

static int parse_aliases(alias_list *aliases, const strlist *arguments, struct error *err)
{
	strlist rules = { 0 };
	int ret = 0;

	for (size_t i = 0; i < arguments->nr && !ret; i++)
		ret = expand_argument(&rules, arguments->at[i], err);
	for (size_t i = 0; i < rules.nr && !ret; i++)
		ret = alias_list_add(aliases, rules.at[i], err);
	strlist_release(&rules);
	return ret < 0 ? error_prefix(err, "--alias") : 0;
}

/* The browser may read the runs again, so it needs a copy of what comes through a pipe. */
static int open_input(struct session *session, const char *path, const struct reader *forced,
		      struct error *err)
{
	struct input *input = array_add(&session->inputs);

	if (!session->args->tui || !spool_is_needed(path))
		return input_open(input, path, forced, err);
	struct spool *spool = array_add(&session->spools);

	if (spool_fill(spool, path, err) < 0)
		return error_prefix(err, "cannot read '%s'", path);
	int ret = input_open(input, spool->path, forced, err);

	input->path = path;
	return ret;
}

static int open_inputs(struct session *session, struct arguments *args, struct error *err)
{
	const struct reader *forced = NULL;
	bool implied = !args->operands.nr && !args->nr_vs;

	if (args->input_format && !(forced = reader_find(args->input_format, err)))
		return error_prefix(err, "--input-format");
	if (implied && !sides_are_one(args))
		array_push(&args->operands, (struct operand){ .path = PERF_OLD });
	if (implied)
		array_push(&args->operands, (struct operand){ .path = PERF_NEW });
	if (sides_check_operands(args, err) < 0)
		return -1;
	array_for_each(operand, &args->operands)
		if (open_input(session, operand->path, forced, err) < 0)
			return implied ? error_prefix(err, "no runs were named (see --help)") : -1;
	return 0;
}

/* perf diff compares a lone recording with the one before it. */
static int add_implied_baseline(struct session *session, struct arguments *args, struct error *err)
{
	struct input variant = session->inputs.at[0];

	array_push(&args->operands, args->operands.at[0]);
	array_push(&session->inputs, variant);
	args->operands.at[0].path = PERF_OLD;
	if (input_open(&session->inputs.at[0], PERF_OLD, NULL, err) < 0)
		return error_prefix(err, "no baseline was named (--report shows one run)");
	return 0;
}

/* A key can hold the fields that all the inputs have. */
static int choose_key(struct session *session, struct error *err)
{
	const struct input *first = &session->inputs.at[0];
	const char *default_key = first->reader->default_key, *sort = session->args->sort;
	struct key_layout *key = &session->request.key;
	bool adds = sort && *sort == '+';

	session->offered = first->reader->fields;
	array_for_each(input, &session->inputs) {
		if ((!sort || adds) && strcmp(input->reader->default_key, default_key) != 0)
			return error_set(
				err, "the sides measure different things: '%s' is %s, '%s' is %s",
				first->path, first->reader->name, input->path, input->reader->name);
		if ((session->args->cpus || session->args->times) &&
		    !input->reader->samples_in_time)
			return error_set(err, "--cpu and --time do not apply to '%s', which is %s",
					 input->path, input->reader->name);
		session->offered &= input->reader->fields;
	}
	if ((!sort || adds) && key_layout_add(key, default_key, session->offered, err) < 0)
		return -1;
	if (sort && key_layout_add(key, sort + adds, session->offered, err) < 0)
		return error_prefix(err, "--sort");
	return 0;
}

static int add_filter(struct session *session, const char *flag, int field, const strlist *items,
		      struct error *err)
{
	if (!items->nr)
		return 0;
	if (!(session->offered & FIELD_BIT(field)))
		return error_set(err, "%s does not apply to %s input", flag,
				 session->inputs.at[0].reader->name);
	struct name_filter *filter = array_add(&session->request.filters);

	filter->field = field;
	array_for_each(item, items)
		if (expand_argument(&filter->names, *item, err) < 0)
			return error_prefix(err, "%s", flag);
	return 0;
}

static int add_filters(struct session *session, struct error *err)
{
	const struct arguments *args = session->args;
	int process = session->offered & FIELD_BIT(FIELD_PROCESS) ? FIELD_PROCESS : FIELD_PID;

	if (add_filter(session, "--dsos", FIELD_DSO, &args->dsos, err) < 0 ||
	    add_filter(session, "--comms", FIELD_COMM, &args->comms, err) < 0 ||
	    add_filter(session, "--symbols", FIELD_SYMBOL, &args->symbol_names, err) < 0 ||
	    add_filter(session, "--pid", process, &args->pids, err) < 0)
		return -1;
	return add_filter(session, "--tid", FIELD_TID, &args->tids, err);
}

/* A trace's records can have any member. For other inputs an unknown name is a mistake. */
static int note_queried_fields(struct session *session, const struct query *query, bool of_traces,
			       struct error *err)
{
	struct span name;

	for (size_t i = 0; query && (name = query_field(query, i)).len; i++) {
		int id = queried_field(name);
		bool offered = id >= 0 && id != FIELD_ARGS && (session->offered & FIELD_BIT(id));

		if (offered)
			session->request.queried |= FIELD_BIT(id);
		if (offered || of_traces || key_layout_find_name(&session->request.key, name) >= 0)
			continue;
		if (id == FIELD_ARGS && (session->offered & FIELD_BIT(id)))
			return error_set(err, "--query: add '%.*s' to the key, with -s +%.*s",
					 SPAN_ARGS(name), SPAN_ARGS(name));
		refuse_field(name, "unknown", session->offered, err);
		return error_prefix(err, "--query");
	}
	return 0;
}

static int check_queries(struct session *session, struct error *err)
{
	const struct tree_plan *plan = &session->config.plan;
	bool of_traces = true;

	array_for_each(input, &session->inputs) {
		of_traces &= input->reader->is_trace;
		if (plan->nodes.nr && !of_traces)
			return error_set(err, "a comparison tree needs traces, and '%s' is %s",
					 input->path, input->reader->name);
	}
	array_for_each(node, &plan->classes.list)
		note_queried_fields(session, node->query, true, err);
	return note_queried_fields(session, session->request.query, of_traces, err);
}

int session_open(struct session *session, struct arguments *args, struct error *err)
{
	*session = (struct session){ .args = args };
	if (args->query && !(session->query = query_compile(args->query, err)))
		return error_prefix(err, "--query");
	if (comparator_prepare(&session->config, args, err) < 0 ||
	    parse_aliases(&session->aliases, &args->aliases, err) < 0 ||
	    open_inputs(session, args, err) < 0)
		return -1;
	if (session->inputs.at[0].reader->samples_in_time) {
		if (args->operands.nr == 1 && !sides_are_one(args) &&
		    add_implied_baseline(session, args, err) < 0)
			return -1;
		if (perfconfig_apply(args, sides_expected(args), err) < 0)
			return -1;
	}
	session->request = (struct request){
		.alone = args->operands.nr == 1 && !sides_are_one(args),
		.pairs_loosely = !sides_are_one(args) && !args->exact_names,
		.query = args->query ? session->query : NULL,
		.unit = args->unit,
		.clustering = { args->naive_clusters, args->cluster_epsilon, args->cluster_points },
		.cpus = args->cpus,
		.times = args->times,
		.nr_inputs = args->operands.nr,
		.symbols = symbol_store_new(&args->symbols),
	};
	if (choose_key(session, err) < 0 || add_filters(session, err) < 0 ||
	    check_queries(session, err) < 0)
		return -1;
	if (args->split && key_layout_add(&session->split, args->split, session->offered, err) < 0)
		return error_prefix(err, "--split");
	return session->split.nr > 1 ? error_set(err, "--split takes one key") : 0;
}

field_set session_constant_fields(const struct session *session, const struct key_set *keys)
{
	field_set constant = 0;

	array_for_each(filter, &session->request.filters) {
		int place = key_layout_find(&keys->layout, filter->field);
		bool is_constant = place >= 0 && filter->names.nr == 1;

		array_for_each(key, &keys->keys)
			is_constant =
				is_constant && key->values[place] == keys->keys.at[0].values[place];
		constant |= is_constant ? FIELD_BIT(filter->field) : 0;
	}
	return constant;
}

void session_release(struct session *session)
{
	array_for_each(input, &session->inputs)
		input_release(input);
	array_release(&session->inputs);
	array_for_each(filter, &session->request.filters)
		strlist_release(&filter->names);
	array_release(&session->request.filters);
	symbol_store_free(session->request.symbols);
	array_for_each(spool, &session->spools)
		spool_release(spool);
	array_release(&session->spools);
	alias_list_release(&session->aliases);
	config_release(&session->config);
	query_free(session->query);
}
