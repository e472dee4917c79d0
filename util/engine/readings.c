#include "util/engine/readings.h"

#include "util/base/alloc.h"

/* With its length, so that no two sequences of texts give the same description. */
static void describe_text(struct strbuf *out, const char *text)
{
	strbuf_addf(out, "%d:%s", text ? (int)strlen(text) : -1, text ? text : "");
}

/* All that decides the figures, apart from the key and the needs. */
static char *describe_records(const struct inquiry *inquiry)
{
	const struct record_choice *records = &inquiry->question->records;
	const struct symbol_options *files = &records->symbol_files;
	const char *texts[] = { records->query, records->cpus, records->times,	records->unit,
				files->symfs,	files->cache,  files->kallsyms, files->copies,
				files->sources, records->phase };
	struct strbuf out = { 0 };

	strbuf_addf(&out, "%d %d %d %d %a %zu ", files->force, files->inlines,
		    inquiry->request.pairs_loosely, records->clustering.naive,
		    records->clustering.epsilon, records->clustering.min_points);
	strbuf_addf(&out, "%d %d ", inquiry->request.gpu, inquiry->request.job_io);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		describe_text(&out, texts[i]);
	array_for_each(filter, &inquiry->request.filters) {
		strbuf_addf(&out, " %d ", filter->field);
		array_for_each(name, &filter->names)
			describe_text(&out, *name);
	}
	return strbuf_detach(&out);
}

static char *describe_classes(const struct config *comparator)
{
	struct strbuf out = { 0 };

	if (!comparator)
		return must_strdup("");
	strbuf_addf(&out, "%La ", comparator->plan.classes.interval);
	array_for_each(node, &comparator->plan.nodes)
		describe_text(&out, node->composed);
	return strbuf_detach(&out);
}

/* The fields of `key` that `other` lacks. Any args.X counts as FIELD_ARGS. */
static field_set fields_beyond(const struct key_layout *key, const struct key_layout *other)
{
	field_set beyond = 0;

	for (const struct field *field = key->fields; field < key->fields + key->nr; field++)
		if (key_layout_find_name(other, span_of(field->name)) < 0)
			beyond |= FIELD_BIT(MIN(field->id, FIELD_ARGS));
	return beyond;
}

static bool answers(const struct reading *kept, const struct reading *wanted,
		    const struct sources *sources)
{
	array_for_each(input, &sources->inputs)
		if (fields_beyond(&kept->key, &wanted->key) & ~input->reader->droppable)
			return false;
	return !fields_beyond(&wanted->key, &kept->key) && kept->stacks >= wanted->stacks &&
	       kept->nesting >= wanted->nesting && kept->percentiles >= wanted->percentiles &&
	       kept->timelines >= wanted->timelines && kept->nr_slowest >= wanted->nr_slowest &&
	       (!*wanted->classes || !strcmp(kept->classes, wanted->classes));
}

static void reading_release(struct reading *reading)
{
	array_for_each(profile, &reading->profiles)
		profile_release(profile);
	array_release(&reading->profiles);
	free(reading->classes);
	if (reading->store)
		store_release(reading->store);
	free(reading->store);
}

static int read_sources(struct reading *out, struct readings *readings, struct sources *sources,
			const struct inquiry *inquiry, struct watcher watcher, struct error *err)
{
	struct request request = inquiry->request;
	const struct load_options options = {
		.request = &request,
		.nr_threads = sources->options.nr_threads,
		.strict = sources->options.strict,
		.store = out->store = must_calloc(1, sizeof(*out->store)),
		.show_progress = watcher.show,
		.context = watcher.context,
	};
	bool again = readings->has_read;

	if (again && !sources->options.read_again)
		return error_set(err, "the runs were opened to be read only once");
	if (again && sources_check_unchanged(sources, err) < 0)
		return -1;
	request.symbols = readings->symbols;
	/* Only a client that will ask again has a use for other keys. */
	request.lists_args = sources->options.read_again && !readings->list.nr;
	readings->has_read = true;

	int ret = load_inputs(sources->inputs.at, sources->inputs.nr, &options, err);

	store_seal(out->store);
	array_for_each(input, &sources->inputs) {
		array_push(&out->profiles, input->profile);
		input->profile = (struct profile){ 0 };
	}
	return again && sources_check_unchanged(sources, err) < 0 ? -1 : ret;
}

/* What was read of other records is of no more use. */
static void choose_records(struct readings *readings, const struct inquiry *inquiry)
{
	char *records = describe_records(inquiry);

	if (readings->records && !strcmp(readings->records, records)) {
		free(records);
		return;
	}
	readings_release(readings);
	readings->records = records;
	readings->symbols = symbol_store_new(&inquiry->question->records.symbol_files);
}

const struct reading *readings_get(struct readings *readings, struct sources *sources,
				   const struct inquiry *inquiry, struct watcher watcher,
				   struct error *err)
{
	const struct request *request = &inquiry->request;
	struct reading wanted = { request->key,
				  request->stacks,
				  request->nesting,
				  request->percentiles,
				  describe_classes(inquiry->question->comparator),
				  .timelines = request->timelines,
				  .nr_slowest = request->nr_slowest };
	const struct reading *found = NULL;

	choose_records(readings, inquiry);
	/* The earliest tends to be the coarsest, with the fewest warnings about other fields. */
	array_for_each(kept, &readings->list)
		if (!found && answers(kept, &wanted, sources))
			found = kept;
	if (found || read_sources(&wanted, readings, sources, inquiry, watcher, err) < 0) {
		reading_release(&wanted);
		return found;
	}
	array_push(&readings->list, wanted);
	return &array_last(&readings->list);
}

void reading_add_warnings(const struct reading *reading, const struct inquiry *inquiry,
			  strlist *out)
{
	const struct request *request = &inquiry->request;
	bool shows_callers = inquiry->shows_stacks || inquiry->question->causes == CAUSES_WANTED ||
			     key_layout_find(&request->key, FIELD_PARENT) >= 0 ||
			     (request->queried & FIELD_BIT(FIELD_PARENT));

	array_for_each(profile, &reading->profiles)
		array_for_each(warning, &profile->warnings)
			if (shows_callers ||
			    !strlist_has(&profile->stack_warnings, span_of(*warning)))
				strlist_add_once(out, span_of(*warning));
}

void readings_forget(struct readings *readings)
{
	array_for_each(reading, &readings->list)
		reading_release(reading);
	array_release(&readings->list);
}

void readings_release(struct readings *readings)
{
	readings_forget(readings);
	symbol_store_free(readings->symbols);
	free(readings->records);
	readings->symbols = NULL;
	readings->records = NULL;
}
