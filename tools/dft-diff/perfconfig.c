#include "tools/dft-diff/perfconfig.h"

#include "util/base/alloc.h"
#include "util/base/number.h"
#include "util/io/source.h"

#include <strings.h>
#include <unistd.h>

static struct span unquoted(struct span value)
{
	value = span_trim(value);
	if (value.len >= 2 && value.at[0] == '"' && value.at[value.len - 1] == '"')
		return (struct span){ value.at + 1, value.len - 2 };
	return value;
}

static int apply_setting(struct perfconfig *settings, const char *name, struct span value,
			 struct error *err)
{
	static const char *const computations[] = { "delta", "delta-abs", "ratio", "wdiff" };

	if (!strcasecmp(name, "diff.compute")) {
		for (size_t i = 0; i < ARRAY_SIZE(computations); i++) {
			if (span_is(value, computations[i])) {
				settings->compute = computations[i];
				return 0;
			}
		}
		return error_set(err, "%s must be delta, delta-abs, ratio or wdiff", name);
	}
	if (!strcasecmp(name, "diff.order") && !number_parse_size(value, &settings->order))
		return error_set(err, "%s must be a whole number", name);
	if (!strcasecmp(name, "buildid.dir")) {
		free(settings->cache);
		settings->cache = must_strndup(value.at, value.len);
	}
	if (!strcasecmp(name, "hist.percentage"))
		settings->percentage =
			span_is(value, "relative") ? PERCENTAGE_RELATIVE : PERCENTAGE_ABSOLUTE;
	return 0;
}

static int read_settings(struct perfconfig *settings, struct source *source, struct error *err)
{
	struct strbuf name = { 0 }; /* "section." and then the current variable */
	size_t section_len = 0;
	struct span line, variable;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0) {
		span_next(&(struct span){ line.at, line.len }, '#', &line);
		span_next(&(struct span){ line.at, line.len }, ';', &line);
		line = span_trim(line);
		if (span_starts_with(line, "[") && span_ends_with(line, "]")) {
			strbuf_reset(&name);
			strbuf_add(&name, span_trim((struct span){ line.at + 1, line.len - 2 }));
			strbuf_addch(&name, '.');
			section_len = name.len;
		} else if (span_next(&line, '=', &variable) && line.at) {
			strbuf_truncate(&name, section_len);
			strbuf_add(&name, span_trim(variable));
			if (apply_setting(settings, strbuf_str(&name), unquoted(line), err) < 0) {
				ret = error_prefix(err, "line %ju", (uintmax_t)source->line);
				break;
			}
		}
	}
	strbuf_release(&name);
	return ret;
}

int perfconfig_read(struct perfconfig *settings, struct error *err)
{
	const char *named = getenv("PERF_CONFIG"), *home = getenv("HOME");
	char *path = named ? must_strdup(named) : must_asprintf("%s/.perfconfig", home ? home : "");
	struct source source = { 0 };
	int ret = 0;

	*settings = (struct perfconfig){ .order = NOT_GIVEN, .percentage = PERCENTAGE_UNSET };
	if (!access(path, F_OK) &&
	    (source_open(&source, path, err) < 0 || read_settings(settings, &source, err) < 0))
		ret = error_prefix(err, "cannot read '%s'", path);
	source_close(&source);
	free(path);
	return ret;
}
