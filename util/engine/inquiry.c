#include "util/engine/inquiry.h"

#include "util/cause/spans.h"
#include "util/engine/activity-tables.h"

int inquiry_compile(struct inquiry *inquiry, const struct question *question, struct error *err)
{
	const char *query = question->records.query;

	*inquiry = (struct inquiry){ .question = question };
	if (query && !(inquiry->query = query_compile(query, err)))
		return error_prefix(err, "--query");
	array_for_each(rule, &question->aliases)
		if (alias_list_add(&inquiry->aliases, *rule, err) < 0)
			return error_prefix(err, "--alias");
	return 0;
}

field_set offered_fields(const struct sources *sources)
{
	field_set offered = ALL_FIELDS;

	array_for_each(input, &sources->inputs)
		offered &= input->reader->fields;
	return offered;
}

/* Can each input answer this kind of question? */
static int check_formats(const struct question *question, const struct sources *sources,
			 struct error *err)
{
	const struct input *first = &sources->inputs.at[0];
	bool by_own_key = !question->keys || *question->keys == '+';

	array_for_each(input, &sources->inputs) {
		const struct reader *reader = input->reader;

		if (by_own_key && strcmp(reader->default_key, first->reader->default_key) != 0)
			return error_set(
				err, "the sides measure different things: '%s' is %s, '%s' is %s",
				first->path, first->reader->name, input->path, reader->name);
		if (question->records.cpus && !reader->samples_in_time)
			return error_set(err, "--cpu does not apply to '%s', which is %s",
					 input->path, reader->name);
		if (question->records.times && !reader->samples_in_time && !reader->is_trace)
			return error_set(err, "--time does not apply to '%s', which is %s",
					 input->path, reader->name);
		if (question->records.phase && (input->is_summary || !reader->is_trace))
			return error_set(err, "--phase needs traces, and '%s' is %s", input->path,
					 input->is_summary ? "a summary" : reader->name);
		if (question->causes == CAUSES_WANTED && !reader->is_trace &&
		    !(reader->fields & FIELD_BIT(FIELD_SYMBOL)))
			return error_set(
				err,
				"--why needs profiles or traces, and '%s' is %s; record them with "
				"dft-record -g",
				input->path, reader->name);
		if (question->records.symbol_files.inlines &&
		    (input->is_summary || !(reader->fields & FIELD_BIT(FIELD_FUNCTION))))
			return error_set(err, "--inline needs perf.data or pprof, and '%s' is %s",
					 input->path,
					 input->is_summary ? "a summary" : reader->name);
		if ((question->slowest.nr || (question->needs & NEEDS_TIMELINES)) &&
		    !reader->is_trace)
			return error_set(err, "%s needs traces, and '%s' is %s",
					 question->slowest.nr ? "--slowest" : "a timeline",
					 input->path, reader->name);
		if (question->comparator && !reader->is_trace)
			return error_set(err, "a comparison tree needs traces, and '%s' is %s",
					 input->path, reader->name);
	}
	return 0;
}

static bool has_summary(const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (input->is_summary)
			return true;
	return false;
}

/* Of the formats with source lines, only a recording of perf has addresses. */
static bool can_follow_lines(const struct inquiry *inquiry, const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (input->is_summary || !input->reader->samples_in_time)
			return false;
	return inquiry->request.pairs_loosely && key_layout_find(&inquiry->key, FIELD_SRCLINE) >= 0;
}

static bool is_split_by(const struct question *question, int field)
{
	return question->split && span_starts_with(span_of(field_name(field)), question->split);
}

/* Phases take two readings of a file and turn a fast path off. */
static bool may_have_phases(const struct sources *sources)
{
	bool may = false;

	array_for_each(input, &sources->inputs) {
		if (!input->is_summary && input->stream.file)
			return false;
		may |= !input->surveyed.is_done || input->surveyed.has_phases;
	}
	return may;
}

/* Where and when a span ran, as far as all inputs can tell and the sides do not already. */
static void add_span_fields(struct key_layout *key, const struct question *question,
			    const struct sources *sources)
{
	field_set places = SPAN_PLACE_FIELDS;

	array_for_each(input, &sources->inputs)
		if (input->is_summary)
			places &= input->kept_fields;
	if (!may_have_phases(sources))
		places &= ~FIELD_BIT(FIELD_PHASE);
	key_layout_add_id(key, FIELD_CAT);
	key_layout_add_id(key, FIELD_NAME);
	for (int id = 0; id < FIELD_ARGS; id++)
		if ((places & FIELD_BIT(id)) && !is_split_by(question, id))
			key_layout_add_id(key, id);
}

/* The sides of a split by rank have one each. */
static bool can_compare_ranks(const struct question *question, const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (!input->reader->is_trace)
			return false;
	return !is_split_by(question, FIELD_RANK);
}

static int choose_key(struct inquiry *inquiry, const struct sources *sources, struct error *err)
{
	const struct reader *reader = sources->inputs.at[0].reader;
	const struct question *question = inquiry->question;

	if (key_layout_add(&inquiry->key, reader->default_key, reader->fields, err) < 0)
		return -1;
	if (key_layout_amend(&inquiry->key, question->keys, offered_fields(sources), err) < 0)
		return error_prefix(err, "--sort");
	if (question->slowest.nr)
		key_layout_add_id(&inquiry->key, FIELD_NAME);
	inquiry->detailed = inquiry->key;
	if ((question->needs & NEEDS_RANKS) && can_compare_ranks(question, sources)) {
		key_layout_add_id(&inquiry->detailed, FIELD_RANK);
		inquiry->finds_imbalance = key_layout_find(&inquiry->detailed, FIELD_RANK) >= 0;
	}
	if (question->comparator &&
	    comparator_plan_extend_key(&question->comparator->plan, &inquiry->detailed, err) < 0)
		return -1;
	inquiry->follows_lines = can_follow_lines(inquiry, sources);
	if (((question->needs & NEEDS_ADDRESSES) || inquiry->finds_causes || question->annotate ||
	     inquiry->follows_lines) &&
	    !has_summary(sources) && (offered_fields(sources) & FIELD_BIT(FIELD_SYMBOL))) {
		key_layout_add_id(&inquiry->detailed, FIELD_DSO);
		key_layout_add_id(&inquiry->detailed, FIELD_SYMBOL);
		key_layout_add_id(&inquiry->detailed, FIELD_ADDRESS);
	}
	if (inquiry->finds_causes && reader->is_trace)
		add_span_fields(&inquiry->detailed, question, sources);
	inquiry->request.key = inquiry->detailed;
	return 0;
}

static int add_split_field(struct key_layout *key, const char *name, field_set offered,
			   struct error *err)
{
	struct key_layout split = { 0 };

	if (key_layout_add(&split, name, offered, err) < 0)
		return error_prefix(err, "--split");
	if (split.nr > 1)
		return error_set(err, "--split takes one key");
	name = split.fields[0].name;
	if (key_layout_find_name(key, span_of(name)) >= 0)
		return error_set(
			err, "--split: the rows are by '%s' too; choose other keys with -s", name);
	return key_layout_add(key, name, offered, err);
}

static int add_filters(struct inquiry *inquiry, const struct sources *sources, struct error *err)
{
	const struct record_choice *records = &inquiry->question->records;
	field_set offered = offered_fields(sources);
	int process = offered & FIELD_BIT(FIELD_PROCESS) ? FIELD_PROCESS : FIELD_PID;
	const struct {
		const char *flag;
		int field;
		const strlist *names;
	} all[] = {
		{ "--dsos", FIELD_DSO, records->dsos },
		{ "--comms", FIELD_COMM, records->comms },
		{ "--symbols", FIELD_SYMBOL, records->symbols },
		{ "--pid", process, records->pids },
		{ "--tid", FIELD_TID, records->tids },
	};

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		if (!all[i].names)
			continue;
		if (!(offered & FIELD_BIT(all[i].field)))
			return error_set(err, "%s does not apply to %s input", all[i].flag,
					 sources->inputs.at[0].reader->name);
		array_push(&inquiry->request.filters,
			   (struct name_filter){ all[i].field, *all[i].names });
	}
	return 0;
}

/* A trace's records can have any member. For other inputs an unknown name is a mistake. */
static int note_queried_fields(struct inquiry *inquiry, const struct query *query,
			       const struct sources *sources, struct error *err)
{
	field_set offered = offered_fields(sources);
	bool of_traces = true;
	struct span name;

	array_for_each(input, &sources->inputs)
		of_traces &= input->reader->is_trace;
	for (size_t i = 0; query && (name = query_field(query, i)).len; i++) {
		int id = queried_field(name);
		bool known = id >= 0 && id != FIELD_ARGS && (offered & FIELD_BIT(id));

		if (known)
			inquiry->request.queried |= FIELD_BIT(id);
		if (known || of_traces || key_layout_find_name(&inquiry->key, name) >= 0)
			continue;
		if (id == FIELD_ARGS && (offered & FIELD_BIT(id)))
			return error_set(err, "--query: add '%.*s' to the key, with -s +%.*s",
					 SPAN_ARGS(name), SPAN_ARGS(name));
		refuse_field(name, "unknown", offered, err);
		return error_prefix(err, "--query");
	}
	return 0;
}

/* A comparison tree has percentiles, and counts the files of each process. */
static int add_classes(struct inquiry *inquiry, const struct sources *sources, struct error *err)
{
	struct request *request = &inquiry->request;

	request->classes = &inquiry->question->comparator->plan.classes;
	request->percentiles = true;
	request->queried |= FIELD_BIT(FIELD_FILE) | FIELD_BIT(FIELD_HOST);
	array_for_each(class, &request->classes->list)
		if (note_queried_fields(inquiry, class->query, sources, err) < 0)
			return -1;
	return 0;
}

int inquiry_resolve(struct inquiry *inquiry, const struct sources *sources, struct error *err)
{
	const struct question *question = inquiry->question;
	const struct record_choice *records = &question->records;
	bool stacks = question->by_stacks || (question->needs & NEEDS_STACKS) ||
		      (((question->needs & NEEDS_KEPT_STACKS) || question->annotate) &&
		       !sources_without_stacks(sources));

	bool nesting = stacks || (question->needs & NEEDS_NESTING) ||
		       strlist_has(&question->metrics, span_of(METRIC_SELF)) ||
		       strlist_has(&question->metrics, span_of("all"));
	bool traces_causes = question->causes >= CAUSES_OFFERED && !sources_without_stacks(sources);

	/* A trace's reader filters by time, where perf's leaves those samples out altogether. */
	inquiry->relative =
		question->relative || (records->times && sources->inputs.at[0].reader->is_trace);
	inquiry->shows_stacks = stacks;
	inquiry->shows_self = nesting;
	inquiry->finds_causes = question->causes >= CAUSES_OFFERED;
	inquiry->request = (struct request){
		.query = inquiry->query,
		.stacks = stacks || traces_causes,
		.nesting = nesting || traces_causes,
		.percentiles = question->needs & NEEDS_PERCENTILES,
		.is_terse = question->is_terse && !(question->needs & NEEDS_RECURSION),
		.timelines = question->needs & NEEDS_TIMELINES,
		.nr_slowest = slowest_to_keep(&question->slowest),
		.queried = question->slowest.nr ? FIELD_BIT(FIELD_RANK) | FIELD_BIT(FIELD_FILE) : 0,
		.alone = !source_options_nr_sides(&sources->options),
		.pairs_loosely = sources->options.sides != ONE_SIDE && !question->exact_names,
		.unit = records->unit,
		.cpus = records->cpus,
		.times = records->times,
		.phase = records->phase,
		.inlines = records->symbol_files.inlines,
		.nr_inputs = sources->inputs.nr,
		.clustering = records->clustering,
	};
	if (sources->inputs.at[0].reader->is_trace)
		activity_request(&inquiry->request, question);
	if (check_formats(question, sources, err) < 0 || choose_key(inquiry, sources, err) < 0 ||
	    add_filters(inquiry, sources, err) < 0 ||
	    note_queried_fields(inquiry, inquiry->query, sources, err) < 0 ||
	    (question->comparator && add_classes(inquiry, sources, err) < 0))
		return -1;
	return question->split ? add_split_field(&inquiry->request.key, question->split,
						 offered_fields(sources), err)
			       : 0;
}

void inquiry_release(struct inquiry *inquiry)
{
	array_release(&inquiry->request.filters);
	alias_list_release(&inquiry->aliases);
	query_free(inquiry->query);
}
