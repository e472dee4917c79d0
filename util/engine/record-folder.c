#include "util/engine/record-folder.h"

#include "util/base/alloc.h"
#include "util/io/source.h"
#include "util/json/json.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#define MANIFEST "record.json"
#define MANIFEST_VERSION 1
#define LARGEST_MANIFEST ((size_t)64 << 20)
#define MOST_LOOKS 64

static const char *const side_names[NR_RECORDED_SIDES] = { "old", "new" };

static const char *const cost_members[NR_RUN_COSTS] = {
	[COST_WALL_TIME] = "wall_time",
	[COST_USER_TIME] = "user_time",
	[COST_SYSTEM_TIME] = "system_time",
	[COST_PEAK_MEMORY] = "peak_memory",
};

static char *path_within(const char *folder, struct span name)
{
	return must_asprintf("%s%s%.*s", folder, span_ends_with(span_of(folder), "/") ? "" : "/",
			     SPAN_ARGS(name));
}

/* The path of something in the folder, or NULL if it is not there. */
static char *find_within(const char *folder, const char *name)
{
	char *path = path_within(folder, span_of(name));

	if (access(path, F_OK) == 0)
		return path;
	free(path);
	return NULL;
}

static bool holds(const char *folder, const char *name)
{
	char *path = find_within(folder, name);
	bool found = path;

	free(path);
	return found;
}

/* Version 0.2.0 left no manifest, but a log beside each recording. */
bool is_record_folder(const char *path)
{
	if (!*path || !strcmp(path, "-"))
		return false;
	return holds(path, MANIFEST) ||
	       (holds(path, "old/01.data") && holds(path, "new/01.data")) ||
	       (holds(path, "old/01.log") && holds(path, "new/01.log"));
}

static struct recorded_run *add_run(struct recorded_side *side)
{
	struct recorded_run *run = array_add(&side->runs);

	for (int cost = 0; cost < NR_RUN_COSTS; cost++)
		run->costs[cost] = NAN;
	return run;
}

static int compare_paths(const void *a, const void *b)
{
	return strverscmp(((const struct recorded_run *)a)->path,
			  ((const struct recorded_run *)b)->path);
}

/* perf made NN.data, and any other recorder the folder NN. */
static bool is_name_of_run(const char *name)
{
	const char *rest = name + strspn(name, "0123456789");

	return rest > name && (!*rest || !strcmp(rest, ".data"));
}

static int find_runs(struct recorded_side *side, struct error *err)
{
	const char *path = side->path;
	DIR *directory = opendir(path);
	int ret = directory ? 0 : error_set(err, "cannot read '%s': %s", path, strerror(errno));

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (is_name_of_run(entry->d_name))
			add_run(side)->path = path_within(path, span_of(entry->d_name));
	if (directory)
		closedir(directory);
	if (side->runs.nr)
		qsort(side->runs.at, side->runs.nr, sizeof(*side->runs.at), compare_paths);
	return ret;
}

static int read_run(struct recorded_run *run, struct json_value object, const char *folder,
		    struct error *err)
{
	struct json_value path = json_find(object, span_of("path"));
	struct strbuf scratch = { 0 };
	bool says_something = json_is_given(path);

	for (int cost = 0; cost < NR_RUN_COSTS; cost++) {
		struct json_value value = json_find(object, span_of(cost_members[cost]));

		if (!json_is_given(value))
			continue;
		if (!json_number(value, &run->costs[cost]) || run->costs[cost] < 0)
			return error_set(err, "\"%s\" is not a number of 0 or more",
					 cost_members[cost]);
		says_something = true;
	}
	if (!says_something)
		return error_set(err, "it has neither a path nor a time");
	if (!json_is_given(path))
		return 0;
	if (path.type != JSON_STRING || !path.text.len)
		return error_set(err, "\"path\" is not a path");
	run->path = path_within(folder, json_text(path, &scratch));
	strbuf_release(&scratch);
	return 0;
}

static int read_runs(struct recorded_side *side, struct json_value list, const char *folder,
		     struct error *err)
{
	if (list.type != JSON_ARRAY)
		return error_set(err, "\"%s\" is not a list of runs", side->name);

	struct span rest = span_trim(span_between(list.text.at + 1, span_end(list.text) - 1));

	while (rest.len) {
		struct json json = json_scan(rest);
		struct json_value object = json_read_value(&json);

		if (object.type != JSON_OBJECT)
			return error_set(err, "\"%s\" is not a list of runs", side->name);
		if (read_run(add_run(side), object, folder, err) < 0)
			return error_prefix(err, "%s run %zu", side->name, side->runs.nr);
		rest = span_trim(span_between(json.at, json.end));
		if (span_starts_with(rest, ","))
			rest = span_trim(span_skip(rest, 1));
	}
	return 0;
}

/* Gives a string for each side, or none. */
static strlist read_strings(struct json_value manifest, const char *name)
{
	struct json_value list = json_find(manifest, span_of(name));
	struct span rest = list.text;
	struct strbuf scratch = { 0 };
	strlist strings = { 0 };

	/* A bracket comes before the first, and a comma before the second. */
	while (list.type == JSON_ARRAY && strings.nr < NR_RECORDED_SIDES && rest.len) {
		struct json json = json_scan(span_trim(span_skip(rest, 1)));
		struct json_value value = json_read_value(&json);

		if (value.type != JSON_STRING)
			break;
		strlist_add(&strings, json_text(value, &scratch));
		rest = span_trim(span_between(json.at, json.end));
	}
	strbuf_release(&scratch);
	if (strings.nr < NR_RECORDED_SIDES)
		strlist_release(&strings);
	return strings;
}

static int read_flag(bool *flag, struct json_value manifest, const char *name, struct error *err)
{
	struct json_value value = json_find(manifest, span_of(name));

	*flag = span_is(value.text, "true");
	if (json_is_given(value) && !*flag && !span_is(value.text, "false"))
		return error_set(err, "\"%s\" is neither true nor false", name);
	return 0;
}

static int parse_manifest(struct record_folder *folder, struct span text, const char *path,
			  struct error *err)
{
	struct json json = json_scan(text);
	struct json_value manifest = json_read_value(&json);
	size_t version;

	if (json.state == JSON_INCOMPLETE)
		return error_set(err, "it is cut short");
	if (json.state != JSON_OK || manifest.type != JSON_OBJECT ||
	    span_trim(span_between(json.at, json.end)).len)
		return error_set(err, "it is not a JSON object");
	if (!number_parse_size(json_find(manifest, span_of("version")).text, &version) || !version)
		return error_set(err, "it has no \"version\"");
	if (version > MANIFEST_VERSION)
		return error_set(err, "it is of version %zu, which needs a newer dft-diff",
				 version);

	struct json_value look = json_find(manifest, span_of("look"));

	if (json_is_given(look) &&
	    (!number_parse_size(look.text, &folder->look) || folder->look > MOST_LOOKS))
		return error_set(err, "\"look\" is not a whole number from 0 to %d", MOST_LOOKS);
	if (read_flag(&folder->duet, manifest, "duet", err) < 0 ||
	    read_flag(&folder->off_cpu, manifest, "off_cpu", err) < 0)
		return -1;
	folder->commands = read_strings(manifest, "commands");
	folder->labels = read_strings(manifest, "labels");
	for (int i = 0; i < NR_RECORDED_SIDES; i++)
		if (read_runs(&folder->sides[i], json_find(manifest, span_of(side_names[i])), path,
			      err) < 0)
			return -1;
	return 0;
}

static int read_manifest(struct record_folder *folder, const char *path, struct error *err)
{
	struct strbuf text = { 0 };
	struct source source;
	int ret = source_open(&source, folder->manifest, err);

	if (ret == 0)
		ret = source_read_all(&source, &text, LARGEST_MANIFEST, err);
	if (ret == 0)
		ret = parse_manifest(folder, span_of(strbuf_str(&text)), path, err);
	source_close(&source);
	strbuf_release(&text);
	return ret;
}

static int check_runs(struct record_folder *folder, struct error *err)
{
	size_t nr_runs = 0, nr_recordings = 0;

	for (int i = 0; i < NR_RECORDED_SIDES; i++) {
		if (!folder->sides[i].runs.nr)
			return error_set(err, "it has no finished run of the %s command",
					 side_names[i]);
		nr_runs += folder->sides[i].runs.nr;
		array_for_each(run, &folder->sides[i].runs)
			nr_recordings += run->path != NULL;
	}
	folder->has_recordings = nr_recordings;
	if (nr_recordings && nr_recordings < nr_runs)
		return error_set(err, "only some of its runs have a \"path\"");
	if (folder->duet && folder->sides[0].runs.nr != folder->sides[1].runs.nr)
		return error_set(err, "the sides of a duet must have as many runs");
	return 0;
}

int record_folder_open(struct record_folder *folder, const char *path, struct error *err)
{
	folder->manifest = find_within(path, MANIFEST);
	folder->binaries = find_within(path, "binaries");
	folder->copies = find_within(path, "files");
	folder->sources = find_within(path, "sources");
	for (int i = 0; i < NR_RECORDED_SIDES; i++) {
		folder->sides[i].name = side_names[i];
		folder->sides[i].path = path_within(path, span_of(side_names[i]));
		if (!folder->manifest && find_runs(&folder->sides[i], err) < 0)
			return -1;
	}
	if ((folder->manifest && read_manifest(folder, path, err) < 0) ||
	    check_runs(folder, err) < 0)
		return error_prefix(err, "cannot read '%s'",
				    folder->manifest ? folder->manifest : path);
	return 0;
}

static bool lies_within(const char *real_path, const char *place)
{
	char *real_place = place ? realpath(place, NULL) : NULL;
	size_t len = real_place ? strlen(real_place) : 0;
	bool within = real_place && !strncmp(real_path, real_place, len) &&
		      (!real_path[len] || real_path[len] == '/');

	free(real_place);
	return within;
}

bool record_folder_owns(const struct record_folder *folder, const char *path)
{
	char *real = realpath(path, NULL);
	bool owns = real &&
		    (lies_within(real, folder->manifest) || lies_within(real, folder->binaries) ||
		     lies_within(real, folder->copies) || lies_within(real, folder->sources));

	free(real);
	return owns;
}

void record_folder_release(struct record_folder *folder)
{
	for (int i = 0; i < NR_RECORDED_SIDES; i++) {
		array_for_each(run, &folder->sides[i].runs)
			free(run->path);
		array_release(&folder->sides[i].runs);
		free(folder->sides[i].path);
	}
	strlist_release(&folder->commands);
	strlist_release(&folder->labels);
	free(folder->manifest);
	free(folder->binaries);
	free(folder->copies);
	free(folder->sources);
	*folder = (struct record_folder){ 0 };
}
