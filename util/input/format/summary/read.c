/* The reader of summaries. It refuses every request that the run would answer differently. */
#include "util/input/format/summary/restore.h"
#include "util/input/format/summary/timelines.h"
#include "util/input/formats.h"

static enum match probe(struct span head)
{
	return span_starts_with(head, SUMMARY_MAGIC) ? MATCH_CERTAIN : MATCH_NONE;
}

static int refuse_key(const struct summary_header *header, struct span name, struct error *err)
{
	struct strbuf keys = { 0 };

	summary_list_keys(header, &keys);
	error_format(err,
		     "the summary did not keep '%.*s', only %s; choose among those with -s, or "
		     "summarize the run again",
		     SPAN_ARGS(name), strbuf_str(&keys));
	strbuf_release(&keys);
	return -1;
}

static int check_filter(const struct summary_header *header, const struct name_filter *filter,
			struct error *err)
{
	if (key_layout_find(&header->key, filter->field) < 0)
		return refuse_key(header, span_of(field_name(filter->field)), err);
	array_for_each(name, &filter->names)
		if (filter->field == FIELD_DSO && strchr(*name, '/'))
			return error_set(err, "a summary knows objects by base name, not as '%s'",
					 *name);
	return 0;
}

static int check_fields(const struct summary_header *header, const struct request *request,
			struct error *err)
{
	struct span name;

	for (size_t i = 0; i < request->key.nr; i++) {
		name = span_of(request->key.fields[i].name);
		if (key_layout_find_name(&header->key, name) < 0)
			return refuse_key(header, name, err);
	}
	array_for_each(filter, &request->filters)
		if (check_filter(header, filter, err) < 0)
			return -1;
	for (size_t i = 0; request->query && (name = query_field(request->query, i)).len; i++)
		if (summary_queried_place(header, name) < 0)
			return refuse_key(header, name, err);
	return 0;
}

static int check_request(const struct summary_header *header, const struct request *request,
			 struct error *err)
{
	if (request->classes)
		return error_set(err, "a comparison tree needs the calls one by one, which a "
				      "summary does not keep; use the trace");
	if (request->nr_slowest)
		return error_set(err, "--slowest needs the calls one by one, which a summary does "
				      "not keep; use the trace");
	if (request->cpus || request->times)
		return error_set(err, "--cpu and --time need the samples one by one, which a "
				      "summary does not keep; use the recording");
	if (!header->stacks && (request->stacks || (request->nesting && header->origin->is_trace)))
		return error_set(err, "the summary did not keep stacks or self time; summarize the "
				      "run again without --no-stacks");
	if (header->origin == &reader_folded && request->unit &&
	    strcmp(request->unit, header->unit) != 0)
		return error_set(err, "the summary was not made with --unit %s", request->unit);
	return check_fields(header, request, err);
}

static int settle_timelines(struct hist *kept, const struct request *request, struct error *err)
{
	if (!request->timelines)
		drop_timelines(kept);
	else if (kept->time.known && !hist_is_empty(kept) && !has_timelines(kept))
		return error_set(err, "the summary did not keep timelines; summarize the run again "
				      "with --timeline");
	return 0;
}

static int check_job_io(const struct hist *kept, const struct request *request, struct error *err)
{
	if (request->job_io && !activity_has_job_io(&kept->activity))
		return error_set(err, "the summary has none of the job's I/O; summarize a DFTracer "
				      "run with --job-io");
	return 0;
}

static int read_whole(struct source *source, struct strbuf *out, struct error *err)
{
	if (source_read_all(source, out, SIZE_MAX, err) < 0)
		return -1;
	return source->damage ? error_set(err, "%s", source->damage) : 0;
}

static void list_args(struct sink *sink, const struct key_layout *kept)
{
	for (const struct field *field = kept->fields; field < kept->fields + kept->nr; field++)
		if (field->id >= FIELD_ARGS)
			profile_note_arg(&sink->profile,
					 span_of(field->name + strlen(ARGS_PREFIX)));
}

static int read_summary(struct source *source, struct sink *sink, struct error *err)
{
	struct summary_header header;
	struct profile kept = { 0 };
	struct strbuf file = { 0 };
	int ret = -1;

	if (read_whole(source, &file, err) == 0 &&
	    summary_decode(&header, &kept, strbuf_span(&file), err) == 0)
		ret = check_request(&header, sink->request, err);
	if (ret == 0)
		ret = settle_timelines(profile_hist(&kept, NULL, 0), sink->request, err);
	if (ret == 0)
		ret = check_job_io(profile_hist(&kept, NULL, 0), sink->request, err);
	if (ret == 0)
		summary_restore(sink, &header, &kept);
	if (ret == 0 && sink->request->lists_args)
		list_args(sink, &header.key);
	profile_release(&kept);
	strbuf_release(&file);
	return ret;
}

/* It has no keys of its own: input_open() gives the input those of the summarized format. */
const struct reader reader_summary = {
	.name = "summary",
	.extensions = "dfts",
	.probe = probe,
	.read = read_summary,
};
