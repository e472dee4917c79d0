#include "util/input/format/trace/place.h"

#include "util/input/file-name.h"

#include <math.h>

void place_init(struct trace_place *place, const struct input *input, const struct input_file *file,
		const struct schedule *schedule)
{
	*place = (struct trace_place){
		.file = file,
		.name = name_within(file->path, input->path),
		.rank = rank_in_name(file->path),
		.schedule = schedule,
	};
}

static struct span phase_at(struct trace_place *place, struct process_name process, number time)
{
	strbuf_reset(&place->process);
	process_name_format(process, &place->process);
	if (!span_equal(strbuf_span(&place->process), strbuf_span(&place->last_process))) {
		place->owner = schedule_owner(place->schedule, place->file, process);
		strbuf_reset(&place->last_process);
		strbuf_add(&place->last_process, strbuf_span(&place->process));
	}
	size_t phase = schedule_phase(place->schedule, place->owner, time);

	if (phase != place->phase) {
		place->phase = phase;
		strbuf_reset(&place->phase_text);
		if (phase)
			number_format_exact(&place->phase_text, phase);
	}
	return strbuf_span(&place->phase_text);
}

void place_call(struct sink *sink, struct process_name process, number start)
{
	struct trace_place *place = sink->place;

	if (!place)
		return;
	sink->fields[FIELD_INPUT] = place->name;
	if (!sink->fields[FIELD_RANK].len)
		sink->fields[FIELD_RANK] = place->rank;
	if (!place->schedule)
		return;
	number time = place->file->survey.epoch + start;

	sink->is_untimely = !schedule_keeps(place->schedule, time);
	if (place->schedule->kind && sink_wants(sink, FIELD_PHASE))
		sink->fields[FIELD_PHASE] = phase_at(place, process, time);
}

bool note_phase(struct sink *sink, struct process_name process, struct span name, number start,
		number duration)
{
	enum phase_kind kind = phase_kind_of(name, sink->request->phase);

	if (kind && isfinite(start + duration))
		survey_add_span(&sink->profile.survey, process, kind, start, start + duration);
	return kind;
}

void place_release(struct trace_place *place)
{
	strbuf_release(&place->process);
	strbuf_release(&place->last_process);
	strbuf_release(&place->phase_text);
}
