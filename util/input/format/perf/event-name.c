#include "util/input/format/perf/event-name.h"

#include <stdint.h>

#define MODIFIER_LETTERS "ukhIGHpPSDWebR"

static const struct generic_event {
	uint32_t type, config;
	const char *name, *aliases;
} generic_events[] = {
	{ PERF_TYPE_HARDWARE, 0, "cycles", "cpu-cycles,cpu_cycles" },
	{ PERF_TYPE_HARDWARE, 1, "instructions", "inst_retired" },
	{ PERF_TYPE_HARDWARE, 2, "cache-references" },
	{ PERF_TYPE_HARDWARE, 3, "cache-misses" },
	{ PERF_TYPE_HARDWARE, 4, "branches", "branch-instructions" },
	{ PERF_TYPE_HARDWARE, 5, "branch-misses" },
	{ PERF_TYPE_HARDWARE, 6, "bus-cycles" },
	{ PERF_TYPE_HARDWARE, 7, "stalled-cycles-frontend", "idle-cycles-frontend" },
	{ PERF_TYPE_HARDWARE, 8, "stalled-cycles-backend", "idle-cycles-backend" },
	{ PERF_TYPE_HARDWARE, 9, "ref-cycles" },
	{ PERF_TYPE_SOFTWARE, 0, "cpu-clock" },
	{ PERF_TYPE_SOFTWARE, 1, "task-clock" },
	{ PERF_TYPE_SOFTWARE, 2, "page-faults", "faults" },
	{ PERF_TYPE_SOFTWARE, 3, "context-switches", "cs" },
	{ PERF_TYPE_SOFTWARE, 4, "cpu-migrations", "migrations" },
	{ PERF_TYPE_SOFTWARE, 5, "minor-faults" },
	{ PERF_TYPE_SOFTWARE, 6, "major-faults" },
	{ PERF_TYPE_SOFTWARE, 7, "alignment-faults" },
	{ PERF_TYPE_SOFTWARE, 8, "emulation-faults" },
	{ PERF_TYPE_SOFTWARE, 9, "dummy" },
};

static bool add_cache_event(struct strbuf *out, uint32_t config)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const results[][2] = { { "loads", "load-misses" },
						  { "stores", "store-misses" },
						  { "prefetches", "prefetch-misses" } };
	uint32_t cache = config & 0xff, operation = config >> 8 & 0xff, missed = config >> 16;

	if (cache >= ARRAY_SIZE(caches) || operation >= ARRAY_SIZE(results) || missed > 1)
		return false;
	strbuf_addf(out, "%s-%s", caches[cache], results[operation][missed]);
	return true;
}

/* On a hybrid CPU the upper half of `config` names the PMU. */
static bool add_generic_event(struct strbuf *out, const struct perf_event_attr *attr)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic_events); i++) {
		if (generic_events[i].type == attr->type &&
		    generic_events[i].config == (uint32_t)attr->config) {
			strbuf_addstr(out, generic_events[i].name);
			return true;
		}
	}
	return attr->type == PERF_TYPE_HW_CACHE && add_cache_event(out, (uint32_t)attr->config);
}

/* Where an event counts. */
struct privilege {
	bool user, kernel, hypervisor, guest_only;
};

static struct privilege privilege_of_attr(const struct perf_event_attr *attr)
{
	return (struct privilege){ !attr->exclude_user, !attr->exclude_kernel, !attr->exclude_hv,
				   attr->exclude_host };
}

static struct privilege privilege_of_letters(struct span letters)
{
	return (struct privilege){ span_contains(letters, "u"), span_contains(letters, "k"),
				   span_contains(letters, "h"),
				   span_contains(letters, "G") && !span_contains(letters, "H") };
}

static void add_modifiers(struct strbuf *out, struct privilege privilege)
{
	const char *level = "";

	if (privilege.user != privilege.kernel)
		level = privilege.user ? "u" : "k";
	else if (!privilege.user && privilege.hypervisor)
		level = "h";
	if (*level || privilege.guest_only)
		strbuf_addf(out, ":%s%s", level, privilege.guest_only ? "G" : "");
}

void event_name_from_attr(struct strbuf *out, const struct perf_event_attr *attr)
{
	unsigned long long config = attr->config;

	if (attr->type == PERF_TYPE_RAW)
		strbuf_addf(out, "r%llx", config);
	else if (!add_generic_event(out, attr))
		strbuf_addf(out, "type%u/config=%#llx/", attr->type, config);
	add_modifiers(out, privilege_of_attr(attr));
}

/* Takes a final ":upp", or the "upp" of a final "/upp", off `name`. */
static struct span take_modifiers(struct span *name)
{
	size_t start = name->len;

	while (start && strchr(MODIFIER_LETTERS, name->at[start - 1]))
		start--;
	struct span letters = span_skip(*name, start);

	if (!start || !letters.len || !strchr(":/", name->at[start - 1]))
		return (struct span){ 0 };
	name->len = start - (name->at[start - 1] == ':');
	return letters;
}

static bool is_one_of(struct span word, const char *list)
{
	struct span rest = span_of(list), item;

	while (span_next(&rest, ',', &item))
		if (span_equal(word, item))
			return true;
	return false;
}

/* Leaves out the terms that only say how to sample. */
static void add_counting_terms(struct strbuf *out, struct span terms)
{
	struct span term, key;

	while (span_next(&terms, ',', &term)) {
		struct span rest = term;

		if (term.len && span_next(&rest, '=', &key) &&
		    !is_one_of(key, "period,freq,time,call-graph,stack-size,max-stack,branch_type,"
				    "inherit,no-inherit,overwrite,no-overwrite,name"))
			strbuf_addf(out, "%s%.*s", out->len ? "," : "", SPAN_ARGS(term));
	}
}

static struct span usual_name(struct span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic_events); i++)
		if (generic_events[i].aliases && is_one_of(name, generic_events[i].aliases))
			return span_of(generic_events[i].name);
	return name;
}

/*
 * Is it the PMU that an event has when none is named? A hybrid CPU has several, whose events must
 * stay apart, so only the first can be: not cpu_atom, armv8_pmuv3_1 or either of two Cortex cores.
 */
static bool goes_without_saying(struct span pmu, struct span terms)
{
	if (is_one_of(pmu, "cpu,cpu_core,software"))
		return true;
	/* An event's number means something else on another architecture. */
	return !span_contains(terms, "=") &&
	       (is_one_of(pmu, "armv8_pmuv3,armv8_pmuv3_0,cpum_cf") ||
		(span_starts_with(pmu, "armv") && span_contains(pmu, "_neoverse_")));
}

/* A name is EVENT, EVENT/TERMS/ or PMU/TERMS/, with modifiers after it or after the terms. */
void event_meaning(struct strbuf *out, struct span name, const struct perf_event_attr *attr)
{
	struct span letters = take_modifiers(&name), head = { 0 }, terms = { 0 };
	struct strbuf counted = { 0 };

	span_next(&name, '/', &head);
	if (span_next(&name, '/', &terms) && !letters.len)
		letters = take_modifiers(&terms);
	add_counting_terms(&counted, terms);

	if (counted.len && !goes_without_saying(head, strbuf_span(&counted)))
		strbuf_addf(out, "%.*s/", SPAN_ARGS(head));
	if (!attr || !add_generic_event(out, attr))
		strbuf_add(out, usual_name(counted.len ? strbuf_span(&counted) : head));
	add_modifiers(out, attr ? privilege_of_attr(attr) : privilege_of_letters(letters));
	strbuf_release(&counted);
}

static struct span without_modifiers(const char *meaning)
{
	return (struct span){ meaning, strcspn(meaning, ":#") };
}

void event_renew_meaning(struct strbuf *out, const char *stored)
{
	struct span event = without_modifiers(stored), terms = event, pmu;
	const char *modifiers = span_end(event);

	span_next(&terms, '/', &pmu);
	if (terms.len && !goes_without_saying(pmu, terms))
		strbuf_addf(out, "%.*s/", SPAN_ARGS(pmu));
	strbuf_add(out, usual_name(terms.len ? terms : event));
	strbuf_add(out, (struct span){ modifiers, strcspn(modifiers, "#") });
}

bool event_is_clock(const char *meaning)
{
	return is_one_of(without_modifiers(meaning), "cpu-clock,task-clock");
}

bool event_is_bpf_wait(const char *meaning)
{
	return span_is(without_modifiers(meaning), "offcpu-time");
}

const char *event_unit(const char *meaning)
{
	return event_is_clock(meaning) || event_is_bpf_wait(meaning) ? "ns" : "count";
}

uint64_t event_period_at(uint64_t frequency, bool is_clock)
{
	const uint64_t second = 1000000000;

	return is_clock && frequency ? second / frequency : 0;
}
