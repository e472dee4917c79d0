#include "util/expr/regex.h"

#include "util/base/alloc.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define MOST_CAPTURES 9

struct regex {
	char *source;
	pcre2_code *code;
	struct regex_state *state;
};

struct regex_state {
	pcre2_match_data *match;
};

static struct regex *wrap(pcre2_code *code, struct span source)
{
	struct regex *regex = must_calloc(1, sizeof(*regex));

	regex->source = must_strndup(source.at, source.len);
	regex->code = code;
	return regex;
}

struct regex *regex_compile(struct span pattern, struct error *err)
{
	uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
	PCRE2_SIZE offset;
	int cause;
	pcre2_code *code =
		pcre2_compile((PCRE2_SPTR)pattern.at, pattern.len, options, &cause, &offset, NULL);

	if (!code) {
		PCRE2_UCHAR message[256];

		pcre2_get_error_message(cause, message, sizeof(message));
		error_format(err, "bad regular expression '%.*s': %s", SPAN_ARGS(pattern),
			     (const char *)message);
		return NULL;
	}
	return wrap(code, pattern);
}

struct regex *regex_copy(const struct regex *regex)
{
	return wrap(must_alloc(pcre2_code_copy(regex->code)), span_of(regex->source));
}

const char *regex_source(const struct regex *regex)
{
	return regex->source;
}

static bool match_from(const struct regex *regex, struct regex_state **state, struct span text,
		       size_t start)
{
	if (!*state) {
		*state = must_calloc(1, sizeof(**state));
		(*state)->match = must_alloc(pcre2_match_data_create(1 + MOST_CAPTURES, NULL));
	}
	return pcre2_match(regex->code, (PCRE2_SPTR)(text.at ? text.at : ""), text.len, start, 0,
			   (*state)->match, NULL) >= 0;
}

bool regex_occurs(const struct regex *regex, struct regex_state **state, struct span text)
{
	return match_from(regex, state, text, 0);
}

void regex_state_free(struct regex_state *state)
{
	if (state)
		pcre2_match_data_free(state->match);
	free(state);
}

bool regex_search(struct regex *regex, struct span text, struct span *found)
{
	if (!regex_occurs(regex, &regex->state, text))
		return false;
	const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(regex->state->match);

	if (found)
		*found = text.len ? span_between(text.at + offsets[0], text.at + offsets[1]) : text;
	return true;
}

static size_t nr_captures(const struct regex *regex)
{
	uint32_t count = 0;

	pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &count);
	return count;
}

/* 0 if the text does not start with a reference. */
static size_t capture_named(const char *text)
{
	return text[0] == '\\' && text[1] >= '1' && text[1] <= '9' ? (size_t)(text[1] - '0') : 0;
}

bool regex_can_fill(const struct regex *regex, const char *model)
{
	for (; *model; model++)
		if (capture_named(model) > nr_captures(regex))
			return false;
	return true;
}

void regex_fill(const struct regex *regex, struct span text, const char *model, struct strbuf *out)
{
	const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(regex->state->match);

	for (const char *at = model; *at; at++) {
		size_t capture = capture_named(at);

		if (!capture)
			strbuf_addch(out, *at);
		else if (offsets[2 * capture] < offsets[2 * capture + 1])
			strbuf_add(out, span_between(text.at + offsets[2 * capture],
						     text.at + offsets[2 * capture + 1]));
		at += capture > 0;
	}
}

void regex_replace(struct regex *regex, struct span text, const char *model, struct strbuf *out)
{
	size_t done = 0;

	while (match_from(regex, &regex->state, text, done)) {
		const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(regex->state->match);

		if (offsets[1] <= offsets[0])
			break;
		strbuf_add(out, span_between(text.at + done, text.at + offsets[0]));
		regex_fill(regex, text, model, out);
		done = offsets[1];
	}
	strbuf_add(out, span_skip(text, done));
}

void regex_free(struct regex *regex)
{
	if (!regex)
		return;
	regex_state_free(regex->state);
	pcre2_code_free(regex->code);
	free(regex->source);
	free(regex);
}
