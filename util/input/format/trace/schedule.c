#include "util/input/format/trace/schedule.h"

#include "util/input/file-name.h"

/* The closest first. */
enum tie {
	TIE_SELF,
	TIE_PROCESS, /* it writes several files, and declares its rank in only some */
	TIE_RANK,
	TIE_FILE,
	NR_TIES,
};

struct member {
	size_t file;
	struct process_name name;
	struct span rank;
};

static struct member member_of(const struct schedule *schedule, const struct input_file *file,
			       struct process_name process)
{
	struct span rank = survey_rank(&file->survey, process);

	return (struct member){ (size_t)(file - schedule->input->files.at), process,
				rank.len ? rank : rank_in_name(file->path) };
}

/* Returns false if the member has no such tie. A pid alone says nothing outside its file. */
static bool format_tie(enum tie tie, const struct member *member, struct strbuf *out)
{
	bool has_host = member->name.host.len, has_rank = member->rank.len;

	strbuf_reset(out);
	strbuf_addch(out, (char)tie);
	if (tie == TIE_SELF || tie == TIE_PROCESS)
		process_name_format(member->name, out);
	if (tie == TIE_FILE || (tie == TIE_SELF && !has_host && !has_rank))
		strbuf_addf(out, "file %zu", member->file);
	else if (tie != TIE_PROCESS)
		strbuf_addf(out, "rank %.*s", SPAN_ARGS(member->rank));
	return tie == TIE_PROCESS ? has_host : tie != TIE_RANK || has_rank;
}

static uint32_t add_owner(struct schedule *schedule, const struct member *member)
{
	uint32_t owner = (uint32_t)schedule->owners.nr;
	struct strbuf text = { 0 };

	for (enum tie tie = 0; tie < NR_TIES; tie++) {
		if (!format_tie(tie, member, &text))
			continue;
		uint32_t id = dict_intern(&schedule->ties, strbuf_span(&text));

		if (id == schedule->tied_to.nr)
			array_push(&schedule->tied_to, owner);
		else if (tie == TIE_SELF)
			owner = schedule->tied_to.at[id];
		else if (schedule->tied_to.at[id] != owner)
			schedule->tied_to.at[id] = NO_ID;
	}
	array_extend(&schedule->owners, (size_t)owner + 1);
	schedule->owners.at[owner].has_rank = member->rank.len;
	strbuf_release(&text);
	return owner;
}

static void add_phases(struct schedule *schedule, const struct input_file *file)
{
	const struct trace_survey *survey = &file->survey;
	uint32_t process = NO_ID, owner = NO_ID;

	array_for_each(span, &survey->spans) {
		if (span->kind != schedule->kind)
			continue;
		if (span->process != process) {
			struct member member =
				member_of(schedule, file, survey->processes.at[span->process].name);

			process = span->process;
			owner = add_owner(schedule, &member);
		}
		array_push(
			&schedule->owners.at[owner].phases,
			(struct phase){ survey->epoch + span->start, survey->epoch + span->end });
	}
}

static int outermost_first(const void *left, const void *right, void *context)
{
	const struct phase *a = left, *b = right;

	(void)context;
	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* A span within another is part of that phase, as where a method calls the one it overrides. */
static void order_phases(struct phase_owner *owner)
{
	size_t nr_kept = 0;

	array_sort(&owner->phases, outermost_first, NULL);
	array_for_each(phase, &owner->phases)
		if (!nr_kept || phase->end > owner->phases.at[nr_kept - 1].end)
			owner->phases.at[nr_kept++] = *phase;
	owner->phases.nr = nr_kept;
}

void schedule_build(struct schedule *schedule, const struct input *input)
{
	*schedule = (struct schedule){ .input = input };
	array_for_each(file, &input->files)
		array_for_each(span, &file->survey.spans)
			schedule->kind = MAX(schedule->kind, span->kind);
	array_for_each(file, &input->files)
		add_phases(schedule, file);
	array_for_each(owner, &schedule->owners)
		order_phases(owner);
}

void schedule_describe(const struct schedule *schedule, struct facts *facts)
{
	static const char *const nouns[] = {
		[PHASE_NAMED] = "phase",
		[PHASE_STEP] = "step",
		[PHASE_EPOCH] = "epoch",
	};
	struct strbuf text = { 0 };
	size_t most = 0;

	array_for_each(owner, &schedule->owners)
		most = MAX(most, owner->phases.nr);
	for (size_t phase = 1; phase <= most; phase++) {
		strbuf_reset(&text);
		number_format_exact(&text, phase);
		facts_add(facts, FACT_PHASE, strbuf_span(&text));
	}
	facts_add(facts, FACT_PHASE_NOUN, span_of(nouns[schedule->kind]));
	strbuf_release(&text);
}

uint32_t schedule_owner(const struct schedule *schedule, const struct input_file *file,
			struct process_name process)
{
	struct member member = member_of(schedule, file, process);
	struct strbuf text = { 0 };
	uint32_t owner = NO_ID;

	for (enum tie tie = 0; tie < NR_TIES && owner == NO_ID; tie++) {
		uint32_t id = format_tie(tie, &member, &text)
				      ? dict_find(&schedule->ties, strbuf_span(&text))
				      : NO_ID;

		owner = id == NO_ID ? NO_ID : schedule->tied_to.at[id];
		/* Where both have a rank, only that can tie them. */
		if (owner != NO_ID && (tie == TIE_PROCESS || tie == TIE_FILE) && member.rank.len &&
		    schedule->owners.at[owner].has_rank)
			owner = NO_ID;
	}
	strbuf_release(&text);
	return owner;
}

size_t schedule_phase(const struct schedule *schedule, uint32_t owner, number time)
{
	if (owner == NO_ID)
		return 0;
	const struct phase_owner *own = &schedule->owners.at[owner];
	size_t nr_begun = array_upper_bound(&own->phases, start, time);

	if (!nr_begun)
		return 0;
	const struct phase *last = &own->phases.at[nr_begun - 1];

	return time < last->end || time == last->start ? nr_begun : 0;
}

bool schedule_keeps(const struct schedule *schedule, number time)
{
	if (!schedule->kept.times.nr)
		return true;
	number offset = time - schedule->input->surveyed.time.start;

	/* An aggregate's interval may begin before the run does. */
	return offset < 0x1p64L &&
	       sample_filter_keeps(&schedule->kept, 0, offset > 0 ? (uint64_t)offset : 0);
}

void schedule_release(struct schedule *schedule)
{
	array_for_each(owner, &schedule->owners)
		array_release(&owner->phases);
	array_release(&schedule->owners);
	dict_release(&schedule->ties);
	array_release(&schedule->tied_to);
	sample_filter_release(&schedule->kept);
}
