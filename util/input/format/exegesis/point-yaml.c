#include "util/input/format/exegesis/point-yaml.h"

#include "util/base/alloc.h"
#include "util/input/format/exegesis/points.h"

#include <yaml.h>

#define MOST_MEASUREMENTS 64
#define MOST_METRICS 256

/* libyaml's time is quadratic in the depth of brackets. */
#define MOST_BRACKETS 1000

struct named_value {
	const char *name;
	number value;
};

/* These take NULL, and a node of another type, as empty. */
static const char *text_of(const yaml_node_t *node)
{
	return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static yaml_node_t *member(yaml_document_t *yaml, const yaml_node_t *node, const char *name)
{
	if (!node || node->type != YAML_MAPPING_NODE)
		return NULL;
	for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
	     pair < node->data.mapping.pairs.top; pair++)
		if (!strcmp(text_of(yaml_document_get_node(yaml, pair->key)), name))
			return yaml_document_get_node(yaml, pair->value);
	return NULL;
}

static yaml_node_t *item(yaml_document_t *yaml, const yaml_node_t *node, size_t index)
{
	if (!node || node->type != YAML_SEQUENCE_NODE ||
	    index >= (size_t)(node->data.sequence.items.top - node->data.sequence.items.start))
		return NULL;
	return yaml_document_get_node(yaml, node->data.sequence.items.start[index]);
}

static const char *either(const yaml_node_t *preferred, const yaml_node_t *fallback)
{
	return *text_of(preferred) ? text_of(preferred) : text_of(fallback);
}

/* Returns what is wrong, or NULL. In old files `key` is a number and `debug_string` the name. */
static const char *read_measurements(yaml_document_t *yaml, const yaml_node_t *list,
				     struct named_value *out, size_t *count)
{
	for (const yaml_node_t *node; (node = item(yaml, list, *count)); ++*count) {
		if (*count == MOST_MEASUREMENTS)
			return "the point has over 64 measurements";
		struct named_value *own = &out[*count];

		own->name = either(member(yaml, node, "debug_string"), member(yaml, node, "key"));
		if (!*own->name ||
		    !number_parse(span_of(text_of(member(yaml, node, "value"))), &own->value))
			return "a measurement lacks its key or a finite value";
	}
	return NULL;
}

static bool is_mode(const char *name)
{
	return !strcmp(name, "latency") || !strcmp(name, "inverse_throughput") ||
	       !strcmp(name, "uops");
}

static struct metric metric_for(const char *mode, const char *name, size_t nr_measurements)
{
	bool in_cycles = strcmp(mode, "uops") != 0;
	bool is_port = !in_cycles && strcmp(name, "NumMicroOps") != 0;

	/* Going by the mode keeps latency from throughput, whatever a release calls them. */
	return (struct metric){
		.name = in_cycles && nr_measurements == 1 ? mode : name,
		.unit = in_cycles ? "cycles" : "uops",
		.kind = METRIC_LEVEL,
		.direction = is_port ? NO_DIRECTION : LOWER_IS_BETTER,
		.records = RECORD_RUN,
	};
}

static void add_point(struct points *points, const struct point *point,
		      const struct named_value *measurements, size_t count)
{
	points_add(points, point);
	for (size_t i = 0; i < count; i++) {
		struct metric metric = metric_for(point->mode, measurements[i].name, count);

		points_measure(points, &metric, measurements[i].value);
	}
}

/* Returns what is wrong, or NULL. */
static const char *read_point(yaml_document_t *yaml, const struct point_yaml *document,
			      struct sink *sink, struct failures *failures)
{
	const yaml_node_t *root = yaml_document_get_root_node(yaml),
			  *key = member(yaml, root, "key");
	const yaml_node_t *list = member(yaml, root, "measurements");
	const yaml_node_t *error = member(yaml, root, "error");
	const char *instruction = either(item(yaml, member(yaml, key, "instructions"), 0),
					 member(yaml, key, "opcode_name"));
	struct points *points = points_of(&sink->profile);
	struct point point = {
		.mode = either(member(yaml, root, "mode"), member(yaml, key, "mode")),
		.config = text_of(member(yaml, key, "config")),
	};
	struct named_value measurements[MOST_MEASUREMENTS];
	size_t count = 0, opcode_len = strcspn(instruction, " ");

	if (!root || (root->type == YAML_SCALAR_NODE && !*text_of(root)))
		return NULL;
	if (document->may_be_cut && !error)
		return "the last point is cut short";
	if (*text_of(error) || (list && !item(yaml, list, 0))) {
		if (!failures->count++)
			failures->first =
				must_asprintf("%.*s: %s", (int)opcode_len, instruction,
					      *text_of(error) ? text_of(error) : "no measurements");
		return NULL;
	}
	if (!is_mode(point.mode))
		return "the point's mode is not latency, inverse_throughput or uops";
	if (!opcode_len || !list)
		return "the point lacks its instructions or measurements";
	if (points->metrics.nr >= MOST_METRICS)
		return "the file names over 256 kinds of measurement";
	const char *problem = read_measurements(yaml, list, measurements, &count);

	if (problem)
		return problem;
	char *opcode = must_strndup(instruction, opcode_len);

	point.opcode = opcode;
	add_point(points, &point, measurements, count);
	free(opcode);
	facts_add(&sink->hist->facts, FACT_CPU_MODEL,
		  span_of(text_of(member(yaml, root, "cpu_name"))));
	facts_add(&sink->hist->facts, FACT_SYSTEM,
		  span_of(text_of(member(yaml, root, "llvm_triple"))));
	return NULL;
}

static size_t count_brackets(struct span text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += text.at[i] == '[' || text.at[i] == '{';
	return count;
}

void point_yaml_read(const struct point_yaml *document, struct sink *sink,
		     struct failures *failures)
{
	yaml_parser_t parser;
	yaml_document_t yaml;

	if (count_brackets(document->text) > MOST_BRACKETS) {
		sink_skip_line(sink, document->line, "the point has over 1,000 brackets");
		return;
	}
	if (!yaml_parser_initialize(&parser))
		out_of_memory();
	yaml_parser_set_input_string(&parser, (const unsigned char *)document->text.at,
				     document->text.len);
	if (yaml_parser_load(&parser, &yaml)) {
		const char *problem = read_point(&yaml, document, sink, failures);

		if (problem)
			sink_skip_line(sink, document->line, problem);
		yaml_document_delete(&yaml);
	} else if (parser.error == YAML_MEMORY_ERROR) {
		out_of_memory();
	} else {
		char *cause = must_asprintf("the point is not valid YAML: %s", parser.problem);

		sink_skip_line(sink, document->line + parser.problem_mark.line, cause);
		free(cause);
	}
	yaml_parser_delete(&parser);
}
