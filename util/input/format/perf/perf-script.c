/* The text of `perf script`: for each sample a header line, then its frames, leaf first. */
#include "util/input/format/perf/object-name.h"
#include "util/input/format/perf/sampled.h"
#include "util/input/format/perf/script-events.h"
#include "util/input/formats.h"
#include "util/pair/names.h"
#include "util/symbol/demangle.h"
#include "util/symbol/symtab.h"

enum {
	PROBED_LINES = 50,
	MOST_EVENTS = 4096,
	COMM_LEN = 15,
};

#define LOWEST_KERNEL_ADDRESS 0xffff000000000000

struct script_object {
	const char *name;
	bool in_kernel;
	bool sampled;
	bool is_command; /* it is named like a thread that ran in it */
};

struct step {
	struct span symbol;
	uint64_t address;
	uint32_t object;
	bool inlined;
};

struct script {
	struct sink *sink;
	struct sample_filter filter;
	struct sample_counts counts;
	struct task_fields fields;

	struct script_events events;
	struct dict paths, printed_symbols, strings;
	ARRAY(struct script_object) objects; /* by id in `paths` */
	ARRAY(struct span) symbols;	     /* by id in `printed_symbols` */

	/* The sample being read. Its header points into `line`. */
	bool in_sample;
	struct strbuf line;
	struct script_header header;
	uint64_t place; /* the number of its line */
	ARRAY(struct step) steps;
	ARRAY(struct frame) frames;
};

static bool parse_header(struct span line, struct script_header *header)
{
	return !span_starts_with(line, "\t") && script_parse_header(span_trim(line), header);
}

static enum match probe(struct span head)
{
	struct script_header header;
	struct script_frame frame;
	int nr_headers = 0, nr_lines = 0;
	bool after_header = false;
	struct span line;

	while (nr_lines < PROBED_LINES && span_next(&head, '\n', &line)) {
		if (!span_trim(line).len || line.at[0] == '#')
			continue;
		line = script_without_extras(line);
		bool is_header = parse_header(line, &header);

		if (is_header ? script_find_frame(header.rest, &frame) && frame.dso.len
			      : after_header && script_parse_frame(span_trim(line), &frame) &&
					(frame.dso.len || line.at[0] == '\t'))
			return MATCH_LIKELY;
		after_header = is_header;
		nr_headers += is_header && header.has_time;
		nr_lines++;
	}
	return 2 * nr_headers > nr_lines ? MATCH_WEAK : MATCH_NONE;
}

/* Gives an object the name that it has in perf.data. Returns true if it is the kernel's. */
static bool name_object(struct strbuf *out, struct span path)
{
	if (is_kernel_image(path)) {
		strbuf_addstr(out, OBJECT_KERNEL);
		return true;
	}
	if (is_kernel_module(path)) {
		kernel_module_name(out, path);
		return true;
	}
	if (span_starts_with(path, JIT_MAP_PREFIX) && span_ends_with(path, JIT_MAP_SUFFIX)) {
		path.len -= strlen(JIT_MAP_SUFFIX);
		path = span_skip(path, strlen(JIT_MAP_PREFIX));
		strbuf_addstr(out, OBJECT_JIT_PREFIX);
	}
	strbuf_add(out, path);
	return false;
}

static uint32_t object_of(struct script *script, struct span path)
{
	uint32_t id = dict_intern(&script->paths, path);
	struct strbuf name = { 0 };

	if (id == script->objects.nr) {
		struct script_object *object = array_add(&script->objects);

		object->in_kernel = name_object(&name, path);
		object->name = dict_string(&script->strings, strbuf_span(&name));
		strbuf_release(&name);
	}
	return id;
}

static struct span symbol_of(struct script *script, struct span printed)
{
	uint32_t id = dict_intern(&script->printed_symbols, printed);
	struct strbuf name = { 0 };

	if (id == script->symbols.nr) {
		symbol_demangle(&name, dict_key(&script->printed_symbols, id).at);
		array_push(&script->symbols,
			   span_of(dict_string(&script->strings, strbuf_span(&name))));
		strbuf_release(&name);
	}
	return script->symbols.at[id];
}

/* Inlined frames come before the function that holds them, at the same address. It takes over. */
static void add_step(struct script *script, const struct script_frame *frame)
{
	bool inlined = span_is(frame->dso, "inlined");
	bool resolved = frame->symbol.len && !span_is(frame->symbol, OBJECT_UNKNOWN);
	struct step step = {
		.symbol = resolved ? symbol_of(script, frame->symbol) : span_of(UNRESOLVED),
		.address = frame->address,
		.object = object_of(script, inlined || !frame->dso.len ? span_of(OBJECT_UNKNOWN)
								       : frame->dso),
		.inlined = inlined,
	};

	if (script->steps.nr && array_last(&script->steps).inlined &&
	    array_last(&script->steps).address == step.address)
		script->steps.nr--;
	array_push(&script->steps, step);
}

static void note_object(struct script_object *object, struct span comm)
{
	struct span name = object_name(span_of(object->name));

	name.len = MIN(name.len, COMM_LEN);
	object->sampled = true;
	object->is_command |= span_equal(name, comm);
}

/* Returns true if a caller had to be dropped because nothing was mapped at its address. */
static bool make_frames(struct script *script)
{
	bool broken = false;

	script->frames.nr = 0;
	array_for_each(step, &script->steps) {
		struct script_object *object = &script->objects.at[step->object];
		bool in_kernel = object->in_kernel || step->address >= LOWEST_KERNEL_ADDRESS;

		if (strcmp(object->name, OBJECT_UNKNOWN) != 0) {
			note_object(object, script->header.comm);
		} else if (script->frames.nr && span_is(step->symbol, UNRESOLVED)) {
			broken |= step->address && !in_kernel;
			continue;
		}
		array_push(&script->frames, (struct frame){ .symbol = step->symbol,
							    .dso = span_of(object->name),
							    .origin = in_kernel ? 'k' : '.' });
	}
	return broken;
}

static void end_sample(struct script *script)
{
	const struct script_header *header = &script->header;
	struct script_frame only;
	size_t metric;

	if (!script->in_sample)
		return;
	script->in_sample = false;
	if (!sample_filter_keeps(&script->filter, header->cpu, header->time)) {
		script->counts.rejected++;
		return;
	}
	if (!script_events_fit(&script->events, header)) {
		sink_skip_line(script->sink, script->place,
			       "only some samples of its event have a period");
		return;
	}
	script->counts.kept++;
	script->counts.with_chain += script->steps.nr > 0;
	if (!script->steps.nr)
		add_step(script, script_find_frame(header->rest, &only)
					 ? &only
					 : &(struct script_frame){ 0 });
	script->counts.broken += make_frames(script);
	task_fields_set(&script->fields, script->sink,
			&(struct task){ header->pid, header->tid, header->cpu, header->comm,
					header->comm });
	uint64_t weight = script_events_weigh(&script->events, script->sink, header, &metric);

	sink_add_stack(script->sink, metric, script->frames.at, script->frames.nr,
		       (struct cost){ weight, 1 });
}

static int start_sample(struct script *script, struct span line, uint64_t place, struct error *err)
{
	const struct script_header *header = &script->header;
	const struct sink *sink = script->sink;
	const char *lacking = NULL;

	end_sample(script);
	script->place = place;
	strbuf_reset(&script->line);
	strbuf_add(&script->line, line);
	script_parse_header(strbuf_span(&script->line), &script->header);
	script->steps.nr = 0;
	script->in_sample = header->is_sample;
	if (!script->in_sample)
		return 0;

	if (header->lacks_task)
		return error_set(err, "the sample lacks its comm or its tid; print it with 'perf "
				      "script -F +comm,+tid'");
	if (!header->has_cpu && (script->filter.cpus.nr || sink_wants(sink, FIELD_CPU)))
		lacking = "cpu";
	if (!header->has_time && script->filter.times.nr)
		lacking = "time";
	if (!header->has_pid && sink_wants(sink, FIELD_PROCESS))
		lacking = "pid";
	if (lacking)
		return error_set(err, "the sample has no %s; print it with 'perf script -F +%s'",
				 lacking, lacking);
	if (script->events.list.nr > MOST_EVENTS)
		return error_set(err, "there are more events than the limit of %d", MOST_EVENTS);
	return 0;
}

static void read_comment(struct script *script, struct span line)
{
	struct sink *sink = script->sink;
	struct span key, value = span_skip(line, 1);

	span_next(&value, ':', &key);
	key = span_trim(key);
	value = span_trim(value);
	if (span_is(key, "hostname"))
		facts_add(&sink->hist->facts, FACT_HOST, value);
	else if (span_is(key, "cmdline"))
		facts_add(&sink->hist->facts, FACT_COMMAND, value);
	else if (span_is(key, "cpudesc"))
		facts_add(&sink->hist->facts, FACT_CPU_MODEL, value);
	else if (span_is(key, "os release"))
		sampled_note_release(sink, value);
	else if (span_is(key, "perf version"))
		sampled_note_version(sink, value);
	else if (span_is(key, "event"))
		script_events_describe(&script->events, value);
}

/* What -F +srcline prints under a frame: "  file.c:12", "  file.c:12 (inlined)" or "
 * libc.so.6[1234]". */
static bool is_source_line(struct span line)
{
	return line.len > 2 && span_starts_with(line, "  ") && line.at[2] != ' ' &&
	       (span_contains(line, ":") || span_contains(line, "[") || span_contains(line, "+"));
}

static int read_line(struct script *script, const struct source *source, struct span line,
		     struct error *err)
{
	bool unterminated = source->at_end && line.at + line.len == source->window.at;
	struct span text = span_trim(script_without_extras(line));
	struct script_header header;
	struct script_frame frame;

	if (!text.len) {
		end_sample(script);
	} else if (memchr(text.at, '\0', text.len)) {
		sink_skip_line(script->sink, source->line, "the line is not text");
	} else if (memchr(text.at, '\r', text.len)) {
		sink_skip_line(script->sink, source->line, "lines must end in LF, not in CR alone");
	} else if (line.at[0] == '#') {
		read_comment(script, span_trim(line));
	} else if (script_is_extra(line, script->in_sample && script->steps.nr)) {
		return 0;
	} else if (unterminated && !span_ends_with(text, ")")) {
		script->in_sample &= script->steps.nr || script->header.rest.len;
		sink_skip_line(script->sink, source->line, "the line is cut short");
	} else if (line.at[0] != '\t' && script_parse_header(text, &header)) {
		return start_sample(script, text, source->line, err);
	} else if (script->in_sample && script_parse_frame(text, &frame)) {
		add_step(script, &frame);
		return check_stack_depth(script->steps.nr, err);
	} else if (!script->in_sample || !is_source_line(line)) {
		sink_skip_line(script->sink, source->line,
			       "the line is no frame of a sample, and no 'COMM TID ... EVENT:'");
	} else if (script->steps.nr && span_ends_with(text, " (inlined)")) {
		array_last(&script->steps).inlined = true;
	}
	return 0;
}

/* The text does not say what was run, but one program that names its own threads must be it. */
static void describe_objects(const struct script *script)
{
	struct hist *hist = script->sink->hist;
	size_t nr_commands = 0;

	array_for_each(object, &script->objects)
		nr_commands += object->is_command;
	array_for_each(object, &script->objects) {
		bool is_main = object->is_command && nr_commands == 1;

		if (object->sampled)
			hist_add_object(hist, &(struct object){ object->name, "", is_main });
		if (is_main)
			facts_add(&hist->facts, FACT_PROGRAM, object_name(span_of(object->name)));
	}
}

static int place_filter(struct sample_filter *filter, struct source *source, struct error *err)
{
	struct interval samples = NO_INTERVAL;
	struct script_header header;
	struct span line;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0)
		if (!span_starts_with(line, "#") && !script_is_extra(line, false) &&
		    parse_header(script_without_extras(line), &header) && header.is_sample)
			interval_cover(&samples, header.time);
	sample_filter_place(filter, samples);
	if (ret == 0 && source_rewind(source, err) < 0)
		return error_prefix(err, "--time in percent");
	return ret;
}

static int read_samples(struct script *script, struct source *source, struct error *err)
{
	struct span line;
	int ret;

	if (sample_filter_parse(&script->filter, script->sink->request, script->sink->input, err) <
		    0 ||
	    (script->filter.fractions.nr && place_filter(&script->filter, source, err) < 0))
		return -1;
	while ((ret = source_line(source, &line, err)) > 0)
		if (read_line(script, source, line, err) < 0)
			return error_prefix(err, "line %ju", (uintmax_t)source->line);
	if (ret < 0)
		return -1;
	end_sample(script);
	describe_objects(script);
	script_events_check(&script->events, script->sink);
	return sampled_conclude(script->sink, &script->counts, false, err);
}

static int read_perf_script(struct source *source, struct sink *sink, struct error *err)
{
	struct script script = { .sink = sink };
	int ret = read_samples(&script, source, err);

	sample_filter_release(&script.filter);
	task_fields_release(&script.fields);
	script_events_release(&script.events);
	dict_release(&script.paths);
	dict_release(&script.printed_symbols);
	dict_release(&script.strings);
	array_release(&script.symbols);
	array_release(&script.objects);
	array_release(&script.steps);
	array_release(&script.frames);
	strbuf_release(&script.line);
	return ret;
}

const struct reader reader_perf_script = {
	.name = "perf-script",
	.stack_advice = SAMPLED_STACK_ADVICE,
	.default_key = SAMPLED_KEY,
	.fields = SAMPLED_FIELDS,
	.droppable = ALL_FIELDS,
	.extensions = "txt,perf,script",
	.samples_in_time = true,
	.probe = probe,
	.read = read_perf_script,
};
