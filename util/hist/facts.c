#include "util/hist/facts.h"

#include "util/base/alloc.h"
#include "util/base/number.h"

const struct fact_type fact_types[NR_FACTS] = {
	[FACT_PROCESS] = { "processes", "process", "", .counted = true, .must_agree = true },
	[FACT_PROGRAM] = { "program", "program", "" },
	[FACT_SYSTEM] = { "system", "kernel", "" },
	[FACT_RECORDER] = { "recorder", "recorder", NULL },
	[FACT_HOST] = { "host", "host", "host " },
	[FACT_COMMAND] = { "command", "command", NULL },
	[FACT_CPU_MODEL] = { "cpu", "CPU model", NULL, .must_agree = true },
	[FACT_SAMPLING_RATE] = { "sampling_rate", "sampling rate", NULL, .must_agree = true },
	[FACT_SAMPLED_RANGE] = { "sampled_range", "sampled range", NULL, .must_agree = true },
	[FACT_THREAD] = { "threads", "thread", NULL, .counted = true },
	[FACT_FILE] = { "files", "file", NULL, .counted = true },
	[FACT_PROCESS_FILE] = { "process_files", "opened file", NULL, .counted = true },
	[FACT_GPU_MODEL] = { "gpu", "GPU model", NULL, .must_agree = true },
	[FACT_WORLD_SIZE] = { "world_size", "world size", "world size ", .must_agree = true },
	[FACT_PHASE] = { "phases", "phase", NULL, .counted = true, .must_agree = true },
	[FACT_PHASE_NOUN] = { "phase_kind", "phase kind", NULL },
};

const struct dict *facts_values(const struct facts *facts, enum fact_id id)
{
	static const struct dict none;

	return facts->values ? &facts->values[id] : &none;
}

void facts_forget(struct facts *facts, enum fact_id id)
{
	if (facts->values)
		dict_release(&facts->values[id]);
}

void facts_add(struct facts *facts, enum fact_id id, struct span value)
{
	if (!value.len)
		return;
	if (!facts->values)
		facts->values = must_calloc(NR_FACTS, sizeof(*facts->values));
	dict_intern(&facts->values[id], value);
}

static void merge_fact(struct facts *into, const struct facts *from, enum fact_id id)
{
	array_for_each(value, &facts_values(from, id)->keys)
		facts_add(into, id, *value);
}

void facts_merge(struct facts *into, const struct facts *from)
{
	for (enum fact_id id = 0; id < NR_FACTS; id++)
		merge_fact(into, from, id);
}

void facts_add_run(struct facts *side, const struct facts *run)
{
	struct strbuf count = { 0 };

	for (enum fact_id id = 0; id < NR_FACTS; id++) {
		if (!fact_types[id].counted) {
			merge_fact(side, run, id);
		} else if (facts_known(run, id)) {
			strbuf_reset(&count);
			number_format_exact(&count, dict_size(facts_values(run, id)));
			facts_add(side, id, strbuf_span(&count));
		}
	}
	strbuf_release(&count);
}

bool facts_known(const struct facts *facts, enum fact_id id)
{
	return dict_size(facts_values(facts, id)) > 0;
}

bool facts_agree(const struct facts *a, const struct facts *b, enum fact_id id)
{
	if (!facts_known(a, id) || !facts_known(b, id))
		return true;
	array_for_each(value, &facts_values(a, id)->keys)
		if (dict_find(facts_values(b, id), *value) == NO_ID)
			return false;
	return dict_size(facts_values(a, id)) == dict_size(facts_values(b, id));
}

void facts_list(const struct facts *facts, enum fact_id id, struct strbuf *out)
{
	const char *separator = "";

	array_for_each(value, &facts_values(facts, id)->keys) {
		strbuf_addf(out, "%s%s", separator, value->at);
		separator = ", ";
	}
}

uint64_t facts_count(const struct facts *facts, enum fact_id id)
{
	number count, most = 0;

	array_for_each(value, &facts_values(facts, id)->keys)
		if (number_parse(*value, &count))
			most = MAX(most, count);
	return (uint64_t)most;
}

void facts_describe(const struct facts *facts, enum fact_id id, struct strbuf *out)
{
	const struct fact_type *type = &fact_types[id];
	const struct dict *values = facts_values(facts, id);

	if (type->counted) {
		if (dict_size(values) > 1)
			strbuf_addstr(out, "up to ");
		number_format_count(out, facts_count(facts, id), type->noun);
	} else if (dict_size(values) == 1) {
		strbuf_addf(out, "%s%s", type->prefix ? type->prefix : "", dict_key(values, 0).at);
	} else {
		number_format_count(out, dict_size(values), type->noun);
	}
}

void facts_release(struct facts *facts)
{
	for (enum fact_id id = 0; id < NR_FACTS; id++)
		facts_forget(facts, id);
	free(facts->values);
	facts->values = NULL;
}
