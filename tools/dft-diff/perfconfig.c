#include "tools/dft-diff/perfconfig.h"

#include "util/base/alloc.h"
#include "util/base/number.h"
#include "util/io/source.h"

#include <ctype.h>
#include <strings.h>
#include <unistd.h>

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

/* A setting as far as it has been read. */
struct setting {
	struct strbuf name; /* "section." and then the variable */
	size_t section_len;
	struct strbuf value;
	bool in_quotes, after_blank;
};

/* Takes what comes before the value off the line: any sections, then "NAME =". */
static bool start_setting(struct setting *setting, struct span *line)
{
	struct span part;

	while (span_starts_with(*line = span_trim(*line), "[")) {
		span_next(line, ']', &part);
		strbuf_reset(&setting->name);
		strbuf_addf(&setting->name, "%.*s.", SPAN_ARGS(span_trim(span_skip(part, 1))));
		setting->section_len = setting->name.len;
	}
	if (!span_next(line, '=', &part) || !line->at || span_contains(part, "#") ||
	    span_contains(part, ";"))
		return false;
	strbuf_truncate(&setting->name, setting->section_len);
	strbuf_add(&setting->name, span_trim(part));
	strbuf_reset(&setting->value);
	setting->in_quotes = setting->after_blank = false;
	return true;
}

static char unescaped(char letter)
{
	return (char)(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'b' ? '\b' : letter);
}

/* Returns true if the line ends in a backslash, so that the value goes on. */
static bool add_to_value(struct setting *setting, struct span line)
{
	for (size_t i = 0; i < line.len; i++) {
		char next = line.at[i];

		if (!setting->in_quotes && (next == '#' || next == ';'))
			break;
		if (!setting->in_quotes && isspace((unsigned char)next)) {
			setting->after_blank = true;
			continue;
		}
		if (setting->after_blank && setting->value.len)
			strbuf_addch(&setting->value, ' ');
		setting->after_blank = false;
		if (next == '"')
			setting->in_quotes = !setting->in_quotes;
		else if (next != '\\')
			strbuf_addch(&setting->value, next);
		else if (++i < line.len)
			strbuf_addch(&setting->value, unescaped(line.at[i]));
		else
			return true;
	}
	return false;
}

static int read_settings(struct perfconfig *settings, struct source *source, struct error *err)
{
	struct setting setting = { 0 };
	struct span line;
	int ret;

	while ((ret = source_line(source, &line, err)) > 0) {
		if (!start_setting(&setting, &line))
			continue;
		while (add_to_value(&setting, line) && (ret = source_line(source, &line, err)) > 0)
			continue;
		if (ret < 0 || apply_setting(settings, strbuf_str(&setting.name),
					     span_of(strbuf_str(&setting.value)), err) < 0) {
			ret = error_prefix(err, "line %ju", (uintmax_t)source->line);
			break;
		}
	}
	strbuf_release(&setting.name);
	strbuf_release(&setting.value);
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
