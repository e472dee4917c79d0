#include "util/input/survey.h"

/* PyTorch numbers its steps, as in ProfilerStep#12. */
static bool is_occurrence(struct span name, const char *of)
{
	size_t len = strlen(of);

	return span_starts_with(name, of) && (name.len == len || name.at[len] == '#');
}

enum phase_kind phase_kind_of(struct span name, const char *chosen)
{
	/* Every span comes this way, and two letters rule out nearly all. */
	if (!chosen && (!name.len || (name.at[0] != 'P' && name.at[name.len - 1] != 'n')))
		return PHASE_NONE;
	if (chosen && !is_occurrence(name, chosen))
		return PHASE_NONE;
	/* DLIO's first releases leave out the class. */
	if (span_ends_with(name, "._train") || span_is(name, "_train"))
		return PHASE_EPOCH;
	if (is_occurrence(name, "ProfilerStep"))
		return PHASE_STEP;
	return chosen ? PHASE_NAMED : PHASE_NONE;
}

void process_name_format(struct process_name process, struct strbuf *out)
{
	strbuf_add(out, process.host);
	strbuf_addch(out, '\0');
	strbuf_add(out, process.pid);
	strbuf_addch(out, '\0');
}

static struct span keep(struct trace_survey *survey, struct span text)
{
	return dict_key(&survey->texts, dict_intern(&survey->texts, text));
}

static uint32_t add_process(struct trace_survey *survey, struct process_name process)
{
	struct strbuf name = { 0 };

	process_name_format(process, &name);
	uint32_t id = dict_intern(&survey->names, strbuf_span(&name));

	if (id == survey->processes.nr)
		array_add(&survey->processes)->name = (struct process_name){
			keep(survey, process.host),
			keep(survey, process.pid),
		};
	strbuf_release(&name);
	return id;
}

void survey_add_span(struct trace_survey *survey, struct process_name process, enum phase_kind kind,
		     number start, number end)
{
	array_push(&survey->spans,
		   (struct phase_span){ start, end, add_process(survey, process), kind });
}

void survey_set_rank(struct trace_survey *survey, struct process_name process, struct span rank)
{
	uint32_t id = add_process(survey, process);

	survey->processes.at[id].rank = keep(survey, rank);
}

void survey_set_file(struct trace_survey *survey, struct span rank, number epoch)
{
	survey->rank = keep(survey, rank);
	survey->epoch = epoch;
}

struct span survey_rank(const struct trace_survey *survey, struct process_name process)
{
	struct strbuf name = { 0 };

	process_name_format(process, &name);
	uint32_t id = dict_find(&survey->names, strbuf_span(&name));

	strbuf_release(&name);
	return id != NO_ID && survey->processes.at[id].rank.len ? survey->processes.at[id].rank
								: survey->rank;
}

void survey_merge(struct trace_survey *into, const struct trace_survey *from)
{
	array_for_each(process, &from->processes)
		if (process->rank.len)
			survey_set_rank(into, process->name, process->rank);
	array_for_each(span, &from->spans)
		survey_add_span(into, from->processes.at[span->process].name, span->kind,
				span->start, span->end);
}

void survey_release(struct trace_survey *survey)
{
	dict_release(&survey->texts);
	dict_release(&survey->names);
	array_release(&survey->processes);
	array_release(&survey->spans);
	*survey = (struct trace_survey){ 0 };
}
