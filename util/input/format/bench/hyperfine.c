/*
 * hyperfine's --export-json. For each command, schema 1 has a list for each thing measured, and
 * schema 2 has "measurements", an object for each run.
 */
#include "util/base/alloc.h"
#include "util/input/format/bench/bench.h"
#include "util/input/format/bench/results.h"
#include "util/input/formats.h"

#include <ctype.h>
#include <math.h>

#define LIST "results"
#define WALL_CLOCK "time_wall_clock"
#define SHARED_NAME "command" /* of the row in which different commands meet */

static const struct quantity wall_time = { "time", "ns", 1e9, LOWER_IS_BETTER };
static const struct quantity memory = { "memory", "bytes", 1, LOWER_IS_BETTER };
static const struct quantity mean_times[] = {
	{ "user", "ns", 1e9, LOWER_IS_BETTER },
	{ "system", "ns", 1e9, LOWER_IS_BETTER },
};

struct hyperfine {
	struct bench bench;
	struct results results;
	const struct result *result;
	bool has_sides;
	number earlier_peak; /* the last memory figure of the command before, in schema 1 */
};

static enum match probe(struct span head)
{
	struct span results = results_probe(head, LIST);

	if (!span_contains(results, "\"times\"") && !span_contains(results, "\"exit_codes\"") &&
	    !span_contains(results, "\"" WALL_CLOCK "\""))
		return MATCH_NONE;
	return span_contains(results, "\"command\"") ? MATCH_CERTAIN : MATCH_WEAK;
}

static struct json_value member(const struct hyperfine *hyperfine, const char *name)
{
	return results_member(hyperfine->result->value, name);
}

/* Schema 1 puts the name of -n in the place of the command. */
static struct span command_of(struct bench *bench, struct json_value result)
{
	struct json_value name = results_member(result, "name");

	return bench_text(bench,
			  name.type == JSON_STRING ? name : results_member(result, "command"));
}

static struct span parameter_of(struct bench *bench, struct json_value result, struct span name)
{
	struct json_value parameter = json_find(results_member(result, "parameters"), name);

	return bench_text(bench, parameter.type == JSON_OBJECT ? results_member(parameter, "value")
							       : parameter);
}

static struct span find_parameter(void *context, struct span name)
{
	struct hyperfine *hyperfine = context;

	return parameter_of(&hyperfine->bench, hyperfine->result->value, name);
}

static bool parse_run(struct hyperfine *hyperfine, struct json_value figure, number *value)
{
	if (json_number(figure, value))
		return true;
	sink_skip_line(hyperfine->bench.sink, hyperfine->result->line,
		       "a run of this command is not a number");
	return false;
}

static void add_times(struct hyperfine *hyperfine)
{
	struct json items = results_items(member(hyperfine, "times"));
	struct bench *bench = &hyperfine->bench;
	struct json_value item;
	number value;

	for (bench->run = 0; results_next_item(&items, &item); bench->run++)
		if (parse_run(hyperfine, item, &value))
			bench_add(bench, &wall_time, value);
}

/* The figure is the peak of all that hyperfine has run so far, so an inherited one says nothing. */
static void add_peaks(struct hyperfine *hyperfine, struct span command)
{
	struct json items = results_items(member(hyperfine, "memory_usage_byte"));
	number inherited = hyperfine->earlier_peak, value = NAN;
	struct bench *bench = &hyperfine->bench;
	struct json_value item;

	for (bench->run = 0; results_next_item(&items, &item);) {
		if (!parse_run(hyperfine, item, &value))
			continue;
		hyperfine->earlier_peak = value;
		if (value != inherited) {
			bench_add(bench, &memory, value);
			bench->run++;
		}
	}
	if (!bench->run && value == inherited)
		bench_leave_out(bench, command,
				span_of("memory only repeats the peak of an earlier command; give "
					"each command its own run of hyperfine"));
}

/* Only their means are recorded, so they count as one run. */
static void add_cpu_times(struct hyperfine *hyperfine)
{
	number value;

	hyperfine->bench.run = 0;
	for (size_t i = 0; i < ARRAY_SIZE(mean_times); i++) {
		struct json_value mean = member(hyperfine, mean_times[i].name);

		if (json_number(mean, &value))
			bench_add(&hyperfine->bench, &mean_times[i], value);
		else if (json_is_given(mean))
			sink_skip_line(hyperfine->bench.sink, hyperfine->result->line,
				       "a CPU time of this command is not a number");
	}
}

/* What schema 1 has too keeps its name from there, so that the two compare. */
static struct quantity quantity_of(struct bench *bench, struct span name, struct json_value figure)
{
	static const char *const names[][2] = {
		{ WALL_CLOCK, "time" },
		{ "time_user", "user" },
		{ "time_system", "system" },
		{ "memory_peak_resident", "memory" },
	};
	struct span unit = bench_text(bench, results_member(figure, "unit"));
	struct quantity quantity = { bench_keep(bench, name).at, unit.len ? unit.at : "count", 1,
				     LOWER_IS_BETTER };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (span_is(name, names[i][0]))
			quantity.name = names[i][1];
	if (span_is(unit, "second")) {
		quantity.unit = wall_time.unit;
		quantity.scale = wall_time.scale;
	} else if (span_is(unit, "byte")) {
		quantity.unit = memory.unit;
	}
	return quantity;
}

static void add_figure(struct hyperfine *hyperfine, struct span name, struct json_value figure)
{
	struct quantity quantity = quantity_of(&hyperfine->bench, name, figure);
	number value;

	if (parse_run(hyperfine, results_member(figure, "value"), &value))
		bench_add(&hyperfine->bench, &quantity, value);
}

/* The wall-clock time goes first, whatever the order of the members. */
static void add_measurements(struct hyperfine *hyperfine)
{
	struct json runs = results_items(member(hyperfine, "measurements"));
	struct json_value run;
	struct span name;

	for (hyperfine->bench.run = 0; results_next_item(&runs, &run); hyperfine->bench.run++) {
		struct json members = json_scan(run.text);

		add_figure(hyperfine, span_of(WALL_CLOCK), results_member(run, WALL_CLOCK));
		if (!json_enter_object(&members))
			continue;
		while (json_next_member(&members, &name)) {
			struct json_value figure = json_read_value(&members);

			if (figure.type == JSON_OBJECT && !span_is(name, WALL_CLOCK))
				add_figure(hyperfine, name, figure);
		}
	}
}

static void warn_of_failures(const struct hyperfine *hyperfine, struct span command,
			     const char *list)
{
	struct json runs = results_items(member(hyperfine, list));
	size_t nr_runs = 0, nr_failed = 0;
	struct json_value run;
	number status;

	for (; results_next_item(&runs, &run); nr_runs++) {
		struct json_value code =
			run.type == JSON_OBJECT ? results_member(run, "exit_code") : run;

		nr_failed +=
			code.type != JSON_MISSING && (!json_number(code, &status) || status != 0);
	}
	if (nr_failed)
		sink_warn(hyperfine->bench.sink,
			  "'%s' failed in %zu of its %zu runs in '%s'; their times are included",
			  command.at, nr_failed, nr_runs, hyperfine->bench.sink->path);
}

/* A result's command, and the value in it of one parameter. */
struct filled {
	struct span command, value;
};

static struct filled filled_of(struct bench *bench, struct json_value result, const char *name)
{
	return (struct filled){ command_of(bench, result),
				parameter_of(bench, result, span_of(name)) };
}

static bool joins_digits(const char *pair)
{
	return isdigit((unsigned char)pair[0]) && isdigit((unsigned char)pair[1]);
}

/* The 1 in "100" is no value. The command ends in NUL. */
static bool has_value_at(struct filled filled, size_t at)
{
	const char *text = filled.command.at + at;

	return filled.value.len &&
	       span_starts_with(span_skip(filled.command, at), filled.value.at) &&
	       !(at && joins_digits(text - 1)) && !joins_digits(text + filled.value.len - 1);
}

/* If two commands differ only by their values, marks where those start in `own`. */
static bool align(struct filled own, struct filled other, bool *starts)
{
	size_t i = 0, j = 0;

	memset(starts, 0, own.command.len * sizeof(*starts));
	while (i < own.command.len && j < other.command.len) {
		starts[i] = has_value_at(own, i) && has_value_at(other, j);
		if (starts[i]) {
			i += own.value.len;
			j += other.value.len;
		} else if (own.command.at[i++] != other.command.at[j++]) {
			return false;
		}
	}
	return i == own.command.len && j == other.command.len;
}

/*
 * The file lacks the template, and a value such as 1 may occur by chance. A command with another
 * value shows which occurrences vary; without one, all are taken to.
 */
static void find_uses(struct hyperfine *hyperfine, struct filled own, const char *name,
		      bool *starts)
{
	array_for_each(item, &hyperfine->results.items) {
		struct filled other = filled_of(&hyperfine->bench, item->value, name);

		if (!span_equal(own.value, other.value) && align(own, other, starts))
			return;
	}
	align(own, own, starts);
}

/* Puts "{X}" back for each parameter that is a key of its own, so that rows can pair across it. */
static struct span restore_template(struct hyperfine *hyperfine, struct span command)
{
	const struct sink *sink = hyperfine->bench.sink;
	const struct key_layout *key = &sink->request->key;
	const struct field **uses = must_calloc(command.len, sizeof(const struct field *));
	bool *starts = must_calloc(command.len, sizeof(*starts));
	struct strbuf text = { 0 };

	for (const struct field *field = key->fields; field < key->fields + key->nr; field++) {
		if (field->id < FIELD_ARGS || !sink->fields[field->id].len)
			continue;
		find_uses(hyperfine, (struct filled){ command, sink->fields[field->id] },
			  field->name + strlen(ARGS_PREFIX), starts);
		for (size_t i = 0; i < command.len; i++)
			uses[i] = starts[i] ? field : uses[i];
	}
	for (size_t i = 0; i < command.len; i += uses[i] ? sink->fields[uses[i]->id].len : 1) {
		if (uses[i])
			strbuf_addf(&text, "{%s}", uses[i]->name + strlen(ARGS_PREFIX));
		else
			strbuf_addch(&text, command.at[i]);
	}
	command = bench_keep(&hyperfine->bench, strbuf_span(&text));
	strbuf_release(&text);
	free(starts);
	free(uses);
	return command;
}

/* A command that is timed twice, to see the noise, becomes "COMMAND #2". */
static struct span unique_name(struct bench *bench, struct span command, bool is_side)
{
	struct strbuf name = { 0 };

	strbuf_add(&name, command);
	/* Keys tell rows apart, but sides have only their names. */
	for (int id = FIELD_ARGS; id < NR_FIELD_IDS && !is_side; id++)
		strbuf_addf(&name, "\n%.*s", SPAN_ARGS(bench->sink->fields[id]));
	bench_repeat(bench, strbuf_span(&name));
	strbuf_truncate(&name, command.len);
	if (bench->run)
		strbuf_addf(&name, " #%zu", bench->run + 1);
	command = bench_keep(bench, strbuf_span(&name));
	strbuf_release(&name);
	return command;
}

static void add_result(struct hyperfine *hyperfine)
{
	struct bench *bench = &hyperfine->bench;
	struct span command = command_of(bench, hyperfine->result->value);
	bool has_measurements = member(hyperfine, "measurements").type == JSON_ARRAY;

	if (!command.len || (!has_measurements && member(hyperfine, "times").type != JSON_ARRAY)) {
		sink_skip_line(bench->sink, hyperfine->result->line,
			       "the result lacks its command or its times");
		return;
	}
	bench_set_args(bench, find_parameter, hyperfine);
	struct span row = hyperfine->has_sides ? command : restore_template(hyperfine, command);
	struct span name = unique_name(bench, row, hyperfine->has_sides);

	if (hyperfine->has_sides)
		bench_start_side(bench, name.at);
	bench->sink->fields[FIELD_NAME] = name;
	bench->sink->recorded[FIELD_NAME] = span_equal(row, command) ? name : command;
	if (has_measurements) {
		add_measurements(hyperfine);
	} else {
		add_times(hyperfine);
		add_cpu_times(hyperfine);
		add_peaks(hyperfine, command);
	}
	warn_of_failures(hyperfine, command, has_measurements ? "measurements" : "exit_codes");
}

static int read_hyperfine(struct source *source, struct sink *sink, struct error *err)
{
	struct hyperfine hyperfine = { .bench.sink = sink, .earlier_peak = NAN };
	struct results *results = &hyperfine.results;
	int ret = results_load(results, LIST, source, sink, err);

	hyperfine.has_sides = sink->request->alone && results->items.nr > 1;
	if (hyperfine.has_sides)
		profile_remove(&sink->profile, sink->hist);
	array_for_each(item, &results->items) {
		hyperfine.result = item;
		add_result(&hyperfine);
	}
	results_release(results);
	return bench_end(&hyperfine.bench, ret, err);
}

/* Each run must hold one command, so that its keys stay apart. */
static struct span shared_name(void *context, struct span command)
{
	(void)context;
	(void)command;
	return span_of(SHARED_NAME);
}

/* Empty unless the input has exactly one. */
static struct span only_command(const struct input *input, const struct key_layout *layout)
{
	int place = key_layout_find(layout, FIELD_NAME);
	struct span only = { 0 };

	if (place < 0)
		return only;
	array_for_each(part, &input->profile.parts) {
		array_for_each(key, &(*part)->hist.keys.keys) {
			struct span name = hist_key_field(*key, (size_t)place);

			if (only.len && !span_equal(only, name))
				return (struct span){ 0 };
			only = name;
		}
	}
	return only;
}

/*
 * Lists the commands if each input has one, and the inputs of each command are together. A
 * command that comes back after another is on two sides, and pairs by its name.
 */
static bool list_lone_commands(const struct input *inputs, size_t nr_inputs,
			       const struct key_layout *layout, strlist *commands)
{
	struct span previous = { 0 };

	for (size_t i = 0; i < nr_inputs; i++) {
		struct span command = only_command(&inputs[i], layout);

		if (inputs[i].reader != &reader_hyperfine || !command.len)
			return false;
		if (!strlist_has(commands, command))
			strlist_add(commands, command);
		else if (!span_equal(command, previous))
			return false;
		previous = command;
	}
	return commands->nr > 1;
}

static void pair_lone_commands(struct input *inputs, size_t nr_inputs,
			       const struct key_layout *layout)
{
	struct strbuf list = { 0 };
	strlist commands = { 0 };

	if (list_lone_commands(inputs, nr_inputs, layout, &commands)) {
		for (size_t i = 0; i < nr_inputs; i++)
			bench_rename(&inputs[i], layout, shared_name, NULL);
		array_for_each(command, &commands)
			strbuf_addf(&list, "%s'%s'", list.len ? ", " : "", *command);
		strlist_addf(&inputs->profile.warnings,
			     "the row '" SHARED_NAME "' pairs different commands: %s", list.at);
	}
	strbuf_release(&list);
	strlist_release(&commands);
}

static int finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		  struct error *err)
{
	size_t nr_named = 0;

	bench_warn_of_merging(&reader_hyperfine, inputs, nr_inputs, request,
			      "give each its own name");
	if (!request->alone) {
		if (request->pairs_loosely)
			pair_lone_commands(inputs, nr_inputs, &request->key);
		return 0;
	}
	array_for_each(part, &inputs->profile.parts)
		nr_named += (*part)->side != NULL;
	if (nr_named && nr_named < inputs->profile.parts.nr)
		return error_set(err,
				 "'%s' mixes files of one command and of several; name the files",
				 inputs->path);
	if (nr_named)
		bench_rename(inputs, &request->key, shared_name, NULL);
	return 0;
}

const struct reader reader_hyperfine = {
	.name = "hyperfine",
	.default_key = BENCH_KEY,
	.fields = FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_ARGS),
	.extensions = "json",
	.probe = probe,
	.read = read_hyperfine,
	.finish = finish,
};
