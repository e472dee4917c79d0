#include "util/input/format/perf/data/setup.h"

#include "util/input/format/perf/object-name.h"
#include "util/symbol/elf-file.h"

#define UPDATE_OF_NAME 2

static struct span take_string(struct cursor *cursor)
{
	return take_text(cursor, take_u32(cursor));
}

static void read_build_id(struct setup *setup, uint16_t misc, struct cursor *body)
{
	int mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct strbuf hex = { 0 };

	take_u32(body); /* the pid of a guest */
	struct span id = take_bytes(body, LONGEST_BUILD_ID + 4), path = take_last_text(body);

	if (body->overrun || mode >= PERF_RECORD_MISC_GUEST_KERNEL)
		return;
	size_t len = misc & MISC_BUILD_ID_SIZE ? (unsigned char)id.at[LONGEST_BUILD_ID] : SIZE_MAX;
	uint32_t index = dict_intern(&setup->paths, path);

	build_id_format(&hex, (struct span){ id.at, MIN(len, LONGEST_BUILD_ID) });
	if (strspn(strbuf_str(&hex), "0") == hex.len)
		strbuf_reset(&hex);
	array_extend(&setup->build_ids, (size_t)index + 1);
	setup->build_ids.at[index] = dict_string(&setup->strings, strbuf_span(&hex));
	if (mode == PERF_RECORD_MISC_KERNEL && is_kernel_image(path))
		setup->kernel_path = dict_key(&setup->paths, index).at;
	strbuf_release(&hex);
}

static void read_build_ids(struct setup *setup, struct cursor *content)
{
	struct perf_event_header header;

	while (content->rest.len) {
		take_into(content, &header, sizeof(header));
		struct cursor body = { take_bytes(content, header.size - sizeof(header)) };

		read_build_id(setup, header.misc, &body);
		content->overrun |= body.overrun;
	}
}

static void read_command(struct setup *setup, struct cursor *content)
{
	struct strbuf line = { 0 };

	for (uint32_t left = take_u32(content); left && !content->overrun; left--) {
		if (line.len)
			strbuf_addch(&line, ' ');
		strbuf_add(&line, take_string(content));
	}
	setup->texts[FEATURE_COMMAND] = dict_string(&setup->strings, strbuf_span(&line));
	strbuf_release(&line);
}

static void read_event_names(struct setup *setup, struct cursor *content)
{
	uint32_t count = take_u32(content), attr_size = take_u32(content);

	strlist_release(&setup->event_names);
	for (; count && !content->overrun; count--) {
		take_bytes(content, attr_size);
		uint32_t nr_ids = take_u32(content);

		strlist_add(&setup->event_names, take_string(content));
		take_array(content, nr_ids, sizeof(uint64_t));
	}
	if (setup->event_names.nr != setup->events.events.nr)
		return;
	for (size_t i = 0; i < setup->events.events.nr; i++)
		event_note_name(&setup->events.events.at[i], setup_event_name(setup, i));
}

static bool is_text(uint64_t feature)
{
	return (feature >= FEATURE_HOST && feature <= FEATURE_ARCH) || feature == FEATURE_CPU_MODEL;
}

bool setup_reads_feature(uint64_t feature)
{
	return is_text(feature) || feature == FEATURE_BUILD_IDS || feature == FEATURE_COMMAND ||
	       feature == FEATURE_EVENT_NAMES || feature == FEATURE_SAMPLE_TIMES;
}

bool setup_add_feature(struct setup *setup, uint64_t feature, struct span content)
{
	struct cursor cursor = { content };

	if (!content.len)
		return true;
	if (is_text(feature)) {
		setup->texts[feature] = dict_string(&setup->strings, take_string(&cursor));
	} else if (feature == FEATURE_BUILD_IDS) {
		read_build_ids(setup, &cursor);
	} else if (feature == FEATURE_COMMAND) {
		read_command(setup, &cursor);
	} else if (feature == FEATURE_EVENT_NAMES) {
		read_event_names(setup, &cursor);
	} else if (feature == FEATURE_SAMPLE_TIMES) {
		setup->first_sample = take_u64(&cursor);
		setup->last_sample = take_u64(&cursor);
	}
	return !cursor.overrun;
}

static void read_attr(struct setup *setup, struct cursor *body)
{
	struct cursor start = *body;

	take_u32(&start); /* its type comes before its size */
	uint32_t size = take_u32(&start);
	struct span attr = take_bytes(body, MAX(size, PERF_ATTR_SIZE_VER0));

	if (!body->overrun)
		event_list_add(&setup->events, attr, body->rest);
}

static void read_update(struct setup *setup, struct cursor *body)
{
	uint64_t kind = take_u64(body);
	uint32_t id = event_list_find(&setup->events, take_u64(body));

	if (kind != UPDATE_OF_NAME || id == NO_ID)
		return;
	struct event *event = &setup->events.events.at[id];

	event->name = dict_string(&setup->strings, take_last_text(body));
	event_note_name(event, event->name);
}

bool setup_add_record(struct setup *setup, const struct record *record)
{
	struct cursor body = { record->body };
	uint64_t feature;

	switch (record->type) {
	case RECORD_ATTR:
		read_attr(setup, &body);
		break;
	case RECORD_BUILD_ID:
		read_build_id(setup, record->misc, &body);
		break;
	case RECORD_EVENT_UPDATE:
		read_update(setup, &body);
		break;
	case RECORD_THREAD_MAP:
		setup->lists_threads = take_u64(&body) > 0;
		setup->lists_any_thread =
			setup->lists_threads && (uint32_t)take_u64(&body) == NO_ID;
		break;
	case RECORD_AUXTRACE:
		setup->has_hardware_trace = true;
		break;
	case RECORD_FEATURE:
		feature = take_u64(&body);
		return setup_add_feature(setup, feature, body.rest) && !body.overrun;
	default:
		break;
	}
	return !body.overrun;
}

const char *setup_text(const struct setup *setup, enum feature feature)
{
	return setup->texts[feature] ? setup->texts[feature] : "";
}

const char *setup_build_id(const struct setup *setup, const char *path)
{
	uint32_t index = dict_find(&setup->paths, span_of(path));

	return index == NO_ID ? "" : setup->build_ids.at[index];
}

const char *setup_event_name(const struct setup *setup, size_t event)
{
	if (setup->events.events.at[event].name)
		return setup->events.events.at[event].name;
	return setup->event_names.nr == setup->events.events.nr ? setup->event_names.at[event] : "";
}

/* Old versions list no threads. There, events that follow CPUs note the CPU and await no exec. */
bool setup_is_system_wide(const struct setup *setup)
{
	bool notes_cpu = false;

	if (setup->lists_threads)
		return setup->lists_any_thread;
	array_for_each(event, &setup->events.events) {
		if (event->attr.enable_on_exec)
			return false;
		notes_cpu |= (event->attr.sample_type & PERF_SAMPLE_CPU) != 0;
	}
	return notes_cpu;
}

void setup_release(struct setup *setup)
{
	event_list_release(&setup->events);
	strlist_release(&setup->event_names);
	dict_release(&setup->paths);
	array_release(&setup->build_ids);
	dict_release(&setup->strings);
}
