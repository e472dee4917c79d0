#include "util/comparator/config.h"

#include "util/base/alloc.h"
#include "util/comparator/dlio.h"
#include "util/io/source.h"

#include <cJSON.h>
#include <math.h>

#define NS_PER_MS 1e6
#define DEEPEST_NODE 64
#define MOST_NODES 1000

#define GROUPING_FIELDS                                                         \
	(FIELD_BIT(FIELD_CAT) | FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_FILE) | \
	 FIELD_BIT(FIELD_HOST) | FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) |  \
	 FIELD_BIT(FIELD_ARGS))

struct config_reader {
	struct config *config;
	const struct config_overrides *overrides;
	struct strbuf place; /* such as nodes[0].children[2] */
	struct error *err;
};

static const char *dot(const struct config_reader *reader)
{
	return reader->place.len ? "." : "";
}

static int wrong(struct config_reader *reader, const char *member, const char *expected)
{
	return error_set(reader->err, "%s%s%s must be %s", strbuf_str(&reader->place), dot(reader),
			 member, expected);
}

static int blame(struct config_reader *reader, const char *member)
{
	return error_prefix(reader->err, "%s%s%s", strbuf_str(&reader->place), dot(reader), member);
}

/* The place of a word in a comma-separated list, or -1 after a warning. */
static int look_up(struct config_reader *reader, const char *kind, const char *word,
		   const char *list)
{
	struct span rest = span_of(list), known;

	for (int i = 0; span_next(&rest, ',', &known); i++)
		if (span_is(span_trim(known), word))
			return i;
	strlist_addf(&reader->config->warnings,
		     "the config's %s has the unknown %s '%s'; choose from: %s",
		     reader->place.len ? reader->place.at : "top level", kind, word, list);
	return -1;
}

static void check_keys(struct config_reader *reader, const cJSON *object, const char *known)
{
	for (const cJSON *member = object->child; member; member = member->next)
		look_up(reader, "key", member->string, known);
}

/* NULL if it is missing or null. */
static const cJSON *member_of(const cJSON *object, const char *name)
{
	const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);

	return cJSON_IsNull(member) ? NULL : member;
}

static bool is_list_of(const cJSON *list, cJSON_bool (*is_item)(const cJSON *))
{
	for (const cJSON *item = list->child; item; item = item->next)
		if (!is_item(item))
			return false;
	return cJSON_IsArray(list);
}

static int read_metrics(struct config_reader *reader, const cJSON *list,
			struct node_settings *settings)
{
	if (!is_list_of(list, cJSON_IsString))
		return wrong(reader, list->string, "a list of strings");
	settings->figures = 0;
	for (const cJSON *item = list->child; item; item = item->next) {
		int bit = look_up(reader, "metric", item->valuestring,
				  "count, duration, size, transfer_size, bandwidth");

		if (bit >= 0)
			settings->figures |= 1U << bit;
	}
	return 0;
}

static int read_percentiles(struct config_reader *reader, const cJSON *list,
			    struct node_settings *settings)
{
	bool valid =
		is_list_of(list, cJSON_IsNumber) && cJSON_GetArraySize(list) <= MOST_PERCENTILES;

	settings->nr_percentiles = 0;
	for (const cJSON *item = list->child; item && valid; item = item->next) {
		settings->percentiles[settings->nr_percentiles++] = item->valuedouble;
		valid = item->valuedouble >= 0 && item->valuedouble <= 1;
	}
	return valid ? 0 : wrong(reader, list->string, "a list of at most 16 numbers from 0 to 1");
}

static int read_grouping(struct config_reader *reader, const cJSON *list,
			 struct node_settings *settings)
{
	struct strbuf names = { 0 };

	if (!cJSON_IsString(list) && !is_list_of(list, cJSON_IsString))
		return wrong(reader, list->string, "a list of strings");
	for (const cJSON *item = cJSON_IsString(list) ? list : list->child; item;
	     item = item == list ? NULL : item->next)
		strbuf_addf(&names, "%s,", item->valuestring);

	int ret = config_group_by(settings, strbuf_str(&names), reader->err);

	strbuf_release(&names);
	return ret < 0 ? blame(reader, list->string) : 0;
}

static int read_number(struct config_reader *reader, const cJSON *member, double *out)
{
	if (!cJSON_IsNumber(member) || member->valuedouble < 0 || !isfinite(member->valuedouble))
		return wrong(reader, member->string, "a number of 0 or more");
	*out = member->valuedouble;
	return 0;
}

/* Changes the settings that the object names. */
static int read_settings(struct config_reader *reader, const cJSON *object,
			 struct node_settings *settings)
{
	const cJSON *member;

	if (((member = member_of(object, "metrics")) &&
	     read_metrics(reader, member, settings) < 0) ||
	    ((member = member_of(object, "percentiles")) &&
	     read_percentiles(reader, member, settings) < 0) ||
	    ((member = member_of(object, "group_by")) &&
	     read_grouping(reader, member, settings) < 0) ||
	    ((member = member_of(object, "threshold_pct")) &&
	     read_number(reader, member, &settings->threshold) < 0))
		return -1;
	if (!(member = member_of(object, "sort_by")))
		return 0;
	if (!cJSON_IsString(member))
		return wrong(reader, member->string, "a string");
	int order =
		look_up(reader, "order", member->valuestring, "regression, name, count, duration");

	if (order >= 0)
		settings->order = order;
	return 0;
}

static int read_nodes(struct config_reader *reader, const cJSON *list, size_t parent,
		      const struct node_settings *inherited, int depth);

static int read_node(struct config_reader *reader, const cJSON *node, size_t parent,
		     struct node_settings settings, int depth)
{
	struct comparator_plan *plan = &reader->config->plan;
	const cJSON *name = member_of(node, "name"), *query = member_of(node, "query");

	check_keys(reader, node,
		   "name, query, group_by, children, metrics, percentiles, threshold_pct, sort_by");
	if (!cJSON_IsString(name) || (query && !cJSON_IsString(query)))
		return wrong(reader, cJSON_IsString(name) ? "query" : "name", "a string");
	if (depth > DEEPEST_NODE || plan->nodes.nr == MOST_NODES)
		return error_set(reader->err, "it has over %d nodes, or nests them over %d deep",
				 MOST_NODES, DEEPEST_NODE);
	if (read_settings(reader, node, &settings) < 0)
		return -1;
	if (comparator_plan_add(plan, cJSON_GetStringValue(name), parent,
				cJSON_GetStringValue(query), reader->overrides->outer_query,
				&settings, reader->err) < 0)
		return blame(reader, "query");
	return read_nodes(reader, member_of(node, "children"), plan->nodes.nr - 1, &settings,
			  depth + 1);
}

static int read_nodes(struct config_reader *reader, const cJSON *list, size_t parent,
		      const struct node_settings *inherited, int depth)
{
	size_t place_len = reader->place.len, index = 0;

	if (!list)
		return 0;
	if (!is_list_of(list, cJSON_IsObject))
		return wrong(reader, list->string, "a list of objects");
	for (const cJSON *node = list->child; node; node = node->next) {
		strbuf_addf(&reader->place, "%s%s[%zu]", dot(reader), list->string, index++);
		if (read_node(reader, node, parent, *inherited, depth) < 0)
			return -1;
		strbuf_truncate(&reader->place, place_len);
	}
	return 0;
}

static int read_defaults(struct config_reader *reader, const cJSON *defaults,
			 struct node_settings *settings)
{
	const cJSON *interval = member_of(defaults, "time_interval_ms");
	double milliseconds = 0;

	if (!cJSON_IsObject(defaults))
		return wrong(reader, "defaults", "an object");
	strbuf_addstr(&reader->place, "defaults");
	check_keys(reader, defaults,
		   "metrics, percentiles, threshold_pct, time_interval_ms, sort_by, group_by");
	if (read_settings(reader, defaults, settings) < 0 ||
	    (interval && read_number(reader, interval, &milliseconds) < 0))
		return -1;
	reader->config->plan.classes.interval = milliseconds * NS_PER_MS;
	strbuf_reset(&reader->place);
	return 0;
}

static int read_path(struct config_reader *reader, const cJSON *member, char **out)
{
	if (member && !cJSON_IsString(member))
		return wrong(reader, member->string, "a string");
	*out = member ? must_strdup(member->valuestring) : NULL;
	return 0;
}

static int read_flag(struct config_reader *reader, const cJSON *member, bool *out)
{
	if (member && !cJSON_IsBool(member))
		return wrong(reader, member->string, "true or false");
	*out = cJSON_IsTrue(member);
	return 0;
}

static int read_presentation(struct config_reader *reader, const cJSON *top)
{
	const cJSON *format = member_of(top, "format");
	struct config *config = reader->config;

	if (format && !cJSON_IsString(format))
		return wrong(reader, format->string, "a string");
	config->wants_json =
		format && look_up(reader, "format", format->valuestring, "json, table") == 0;
	if (read_flag(reader, member_of(top, "compact"), &config->plan.compact) < 0)
		return -1;
	return read_flag(reader, member_of(top, "no_color"), &config->no_colour);
}

static int read_top(struct config_reader *reader, const cJSON *top)
{
	struct config *config = reader->config;
	struct node_settings settings = reader->overrides->defaults;

	if (!cJSON_IsObject(top))
		return error_set(reader->err, "it must be a JSON object");
	check_keys(reader, top, "baseline, variant, defaults, nodes, format, compact, no_color");
	if (read_presentation(reader, top) < 0 ||
	    read_path(reader, member_of(top, "baseline"), &config->baseline) < 0 ||
	    read_path(reader, member_of(top, "variant"), &config->variant) < 0 ||
	    (member_of(top, "defaults") &&
	     read_defaults(reader, member_of(top, "defaults"), &settings) < 0))
		return -1;
	if (reader->overrides->threshold >= 0)
		settings.threshold = reader->overrides->threshold;
	if (read_nodes(reader, member_of(top, "nodes"), NO_NODE, &settings, 1) < 0)
		return -1;
	if (config->plan.nodes.nr)
		return 0;
	return comparator_plan_add(&config->plan, "root", NO_NODE, NULL,
				   reader->overrides->outer_query, &settings, reader->err);
}

static int parse(struct config *config, struct span text, const struct config_overrides *overrides,
		 struct error *err)
{
	struct config_reader reader = { .config = config, .overrides = overrides, .err = err };
	const char *end = text.at;
	cJSON *top = cJSON_ParseWithLengthOpts(text.at, text.len, &end, false);
	size_t line = 1;
	int ret;

	for (const char *at = text.at; at < end; at++)
		line += *at == '\n';
	if (!top || span_trim(span_between(end, text.at + text.len)).len)
		ret = error_set(err, "line %zu: it is not valid JSON", line);
	else
		ret = read_top(&reader, top);
	cJSON_Delete(top);
	strbuf_release(&reader.place);
	return ret;
}

int config_read(struct config *config, const char *path, const struct config_overrides *overrides,
		struct error *err)
{
	struct source source;
	int ret = -1;

	if (source_open(&source, path, err) == 0 && source_need(&source, SIZE_MAX, err) == 0)
		ret = source_why_unusable(&source)
			      ? error_set(err, "%s", source_why_unusable(&source))
			      : parse(config, source.window, overrides, err);
	source_close(&source);
	return ret < 0 ? error_prefix(err, "cannot read the config '%s'", path) : 0;
}

int config_preset(struct config *config, const char *name, const struct config_overrides *overrides,
		  struct error *err)
{
	struct node_settings settings = overrides->defaults;

	if (strcmp(name, "dlio") != 0)
		return error_set(err, "unknown preset '%s'; choose from: dlio", name);
	settings.threshold = overrides->threshold;
	return add_dlio_nodes(&config->plan, overrides->outer_query, &settings, err);
}

int config_plain(struct config *config, const struct config_overrides *overrides, struct error *err)
{
	return parse(config, span_of("{}"), overrides, err);
}

int config_group_by(struct node_settings *settings, const char *list, struct error *err)
{
	struct key_layout key = { 0 };
	strlist names = { 0 };
	int ret = 0;

	strlist_split(&names, list, ',');
	if (names.nr && names.at[0][0] == '+')
		key = settings->group_by;
	for (size_t i = 0; i < names.nr && !ret; i++) {
		const char *name = names.at[i] + (names.at[i][0] == '+');

		ret = key_layout_add(&key,
				     !strcmp(name, "fhash")   ? "file"
				     : !strcmp(name, "hhash") ? "host"
							      : name,
				     GROUPING_FIELDS, err);
	}
	if (key.nr)
		settings->group_by = key;
	strlist_release(&names);
	return ret;
}

void config_release(struct config *config)
{
	free(config->baseline);
	free(config->variant);
	comparator_plan_release(&config->plan);
	strlist_release(&config->warnings);
}
