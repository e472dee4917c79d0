#include "util/input/profile.h"

#include "util/base/alloc.h"
#include "util/hist/field.h"

/* More than anyone would choose among. Some traces use their data as names. */
#define MOST_ARG_NAMES 100

static uint32_t part_id(struct profile *profile, const char *side, size_t run)
{
	struct strbuf name = { 0 };

	strbuf_add(&name, BYTES_OF(run));
	strbuf_add(&name, span_of(side));

	uint32_t id = dict_intern(&profile->part_ids, strbuf_span(&name));

	strbuf_release(&name);
	return id;
}

struct hist *profile_hist(struct profile *profile, const char *side, size_t run)
{
	uint32_t id = part_id(profile, side, run);

	if (id < profile->parts.nr)
		return &profile->parts.at[id]->hist;

	struct profile_part *part = must_calloc(1, sizeof(*part));

	part->side = side ? must_strdup(side) : NULL;
	part->run = run;
	array_push(&profile->parts, part);
	return &part->hist;
}

static void free_part(struct profile_part *part)
{
	hist_release(&part->hist);
	free(part->side);
	free(part);
}

void profile_remove(struct profile *profile, const struct hist *hist)
{
	size_t kept = 0;

	array_for_each(part, &profile->parts) {
		if (&(*part)->hist == hist)
			free_part(*part);
		else
			profile->parts.at[kept++] = *part;
	}
	profile->parts.nr = kept;
	dict_release(&profile->part_ids);
	array_for_each(part, &profile->parts)
		part_id(profile, (*part)->side, (*part)->run);
}

void profile_store(struct profile *profile, struct store *store)
{
	array_for_each(part, &profile->parts)
		if (!(*part)->stored.store)
			(*part)->stored = store_take(store, &(*part)->hist);
}

void *profile_draft(struct profile *profile, const struct draft_type *type)
{
	if (!profile->draft) {
		profile->draft_type = type;
		profile->draft = must_calloc(1, type->size);
	}
	return profile->draft;
}

void profile_drop_draft(struct profile *profile)
{
	if (profile->draft)
		profile->draft_type->release(profile->draft);
	free(profile->draft);
	profile->draft = NULL;
	profile->draft_type = NULL;
}

bool profile_has_records(const struct profile *profile)
{
	array_for_each(part, &profile->parts)
		if ((*part)->stored.store || !hist_is_empty(&(*part)->hist))
			return true;
	return profile->draft && !profile->draft_type->is_empty(profile->draft);
}

void profile_warn(struct profile *profile, const char *text)
{
	if (!strlist_has(&profile->warnings, span_of(text)))
		strlist_add(&profile->warnings, span_of(text));
}

void profile_warn_of_stacks(struct profile *profile, const char *text)
{
	profile_warn(profile, text);
	if (!strlist_has(&profile->stack_warnings, span_of(text)))
		strlist_add(&profile->stack_warnings, span_of(text));
}

void profile_note_arg(struct profile *profile, struct span name)
{
	if (profile->arg_names.nr < MOST_ARG_NAMES && is_arg_name(name))
		strlist_add_once(&profile->arg_names, name);
}

static void absorb_draft(struct profile *into, struct profile *from)
{
	if (!into->draft) {
		into->draft_type = from->draft_type;
		into->draft = from->draft;
		from->draft = NULL;
	} else if (from->draft) {
		into->draft_type->merge(into->draft, from->draft);
	}
}

void profile_absorb(struct profile *into, struct profile *from)
{
	array_for_each(part, &from->parts) {
		uint32_t id = part_id(into, (*part)->side, (*part)->run);

		if (id == into->parts.nr) {
			array_push(&into->parts, *part);
		} else {
			hist_merge(&into->parts.at[id]->hist, &(*part)->hist);
			free_part(*part);
		}
	}
	from->parts.nr = 0;
	absorb_draft(into, from);
	survey_merge(&into->survey, &from->survey);
	into->damage.nr_files += from->damage.nr_files;
	into->damage.nr_lines += from->damage.nr_lines;
	if (!into->damage.first && from->damage.first)
		into->damage.first = must_strdup(from->damage.first);
	array_for_each(warning, &from->warnings)
		profile_warn(into, *warning);
	array_for_each(warning, &from->stack_warnings)
		profile_warn_of_stacks(into, *warning);
	array_for_each(name, &from->arg_names)
		profile_note_arg(into, span_of(*name));
	array_extend(&into->has_queried, from->has_queried.nr);
	for (size_t i = 0; i < from->has_queried.nr; i++)
		into->has_queried.at[i] |= from->has_queried.at[i];
	profile_release(from);
}

void profile_release(struct profile *profile)
{
	array_for_each(part, &profile->parts)
		free_part(*part);
	array_release(&profile->parts);
	dict_release(&profile->part_ids);
	profile_drop_draft(profile);
	array_release(&profile->has_queried);
	survey_release(&profile->survey);
	free(profile->damage.first);
	strlist_release(&profile->arg_names);
	strlist_release(&profile->warnings);
	strlist_release(&profile->stack_warnings);
	*profile = (struct profile){ 0 };
}
