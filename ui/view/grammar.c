#include "ui/view/grammar.h"

#include "util/base/compiler.h"

#include <ctype.h>
#include <sys/param.h>

#define OPENERS "<([{"
#define CLOSERS ">)]}"
#define OPERATOR "operator"

static bool is_among(char c, const char *set)
{
	return c && strchr(set, c);
}

/* The length of the name of an operator that starts `text`, whose brackets then pair with none. */
static size_t operator_length(struct span text)
{
	size_t len = strlen(OPERATOR);

	if (text.at[0] != OPERATOR[0] || !span_starts_with(text, OPERATOR) || text.len == len)
		return 0;
	if (span_starts_with(span_skip(text, len), "()") ||
	    span_starts_with(span_skip(text, len), "[]"))
		return len + 2;

	bool is_word = text.at[len] == ' '; /* such as "operator new" */

	while (len < text.len &&
	       (is_word ? !is_among(text.at[len], "(<") : is_among(text.at[len], "<>=!+-*/%^&|~,")))
		len++;
	return len + span_starts_with(span_skip(text, len), " <");
}

static bool is_plain(char c)
{
	return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

/* A token is a word, a bracket with all up to its partner, an operator's name, or one sign. */
static struct span first_token(struct span text)
{
	size_t len = 0;
	int depth = 0;

	do {
		struct span rest = span_skip(text, len);
		size_t whole = len && is_plain(rest.at[-1]) ? 0 : operator_length(rest);

		if (!whole && depth && rest.at[0] == '-' && span_starts_with(rest, "->"))
			whole = strlen("->");
		if (whole || is_plain(rest.at[0])) {
			len += MAX(whole, 1);
			continue;
		}
		depth += is_among(rest.at[0], OPENERS) && !span_starts_with(rest, "< ");
		depth -= depth && is_among(rest.at[0], CLOSERS);
		len++;
	} while (len < text.len && (depth || (is_plain(text.at[0]) && is_plain(text.at[len - 1]) &&
					      is_plain(text.at[len]))));
	return (struct span){ text.at, len };
}

#define for_each_token(token, text)                \
	for (struct span token = { (text).at, 0 }; \
	     span_end(token) < span_end(text) &&   \
	     (token = first_token(span_between(span_end(token), span_end(text)))).len;)

static bool is_group(struct span token)
{
	return token.len > 1 && is_among(token.at[0], OPENERS);
}

static void add_plain(piece_list *pieces, struct span text, enum brevity gone)
{
	if (text.len)
		array_push(pieces, (struct piece){ text, BREVITY_NEVER, gone });
}

static void add_elidable(piece_list *pieces, struct span text, size_t opening, enum brevity elided,
			 enum brevity gone)
{
	size_t closing = text.len > opening && is_among(span_end(text)[-1], CLOSERS "/");

	array_push(pieces, (struct piece){ text, elided, gone, opening, closing });
}

static void add_words(piece_list *pieces, struct span text, enum brevity gone);

/* Rust's <path::Type as path::Trait> becomes <Type as Trait>, and then <Type>. */
static void add_implementation(piece_list *pieces, struct span group, enum brevity gone)
{
	struct span inside = { group.at + 1, group.len - 2 };
	const char *start = inside.at, *own = start;

	add_plain(pieces, (struct span){ group.at, 1 }, gone);
	for_each_token(token, inside) {
		if (span_is(token, ":"))
			own = span_end(token);
		if (start == inside.at &&
		    span_starts_with(span_between(token.at, span_end(inside)), " as ")) {
			add_plain(pieces, span_between(start, own), MIN(gone, BREVITY_OUTER));
			add_words(pieces, span_between(own, token.at), gone);
			add_plain(pieces, (struct span){ token.at, strlen(" as ") },
				  MIN(gone, BREVITY_UNMARKED));
			start = own = token.at + strlen(" as ");
		}
	}
	add_plain(pieces, span_between(start, own), MIN(gone, BREVITY_OUTER));
	add_words(pieces, span_between(own, span_end(inside)),
		  start == inside.at ? gone : MIN(gone, BREVITY_UNMARKED));
	add_plain(pieces, (struct span){ span_end(inside), 1 }, gone);
}

/* A group that starts a part is that part's name: [unknown], (*Builder), {lambda(int)#1}. */
static void add_leading_group(piece_list *pieces, struct span group, enum brevity gone)
{
	if (span_starts_with(group, "{lambda(")) {
		add_plain(pieces, (struct span){ group.at, 1 }, gone);
		add_words(pieces, span_skip(group, 1), gone);
	} else if (span_starts_with(group, "(*") && span_ends_with(group, ")")) {
		add_plain(pieces, (struct span){ group.at, strlen("(*") },
			  MIN(gone, BREVITY_UNMARKED));
		add_words(pieces, span_between(group.at + strlen("(*"), span_end(group) - 1), gone);
		add_plain(pieces, (struct span){ span_end(group) - 1, 1 },
			  MIN(gone, BREVITY_UNMARKED));
	} else {
		add_plain(pieces, group, gone);
	}
}

/* Words, and the template arguments and parameters that follow them. */
static void add_words(piece_list *pieces, struct span text, enum brevity gone)
{
	const char *plain = text.at;

	for_each_token(token, text) {
		if (!is_group(token) || token.at == text.at || token.at[0] == '{')
			continue;

		/* The space of "work (app.py:12)" and the colons of "parse::<T>" go with it. */
		const char *start = token.at;

		while (start > plain && is_among(start[-1], " :"))
			start--;
		add_plain(pieces, span_between(plain, start), gone);
		add_elidable(pieces, span_between(start, span_end(token)),
			     (size_t)(token.at - start) + 1,
			     token.at[0] == '(' ? BREVITY_PARAMETERS : BREVITY_TEMPLATES,
			     MIN(gone, BREVITY_UNMARKED));
		plain = span_end(token);
	}
	add_plain(pieces, span_between(plain, span_end(text)), gone);
}

/* One scope with the separator after it, or the function's own name. */
static void add_part(piece_list *pieces, struct span part, enum brevity gone)
{
	struct span first = first_token(part), body = part;

	while (gone != BREVITY_NEVER && body.len > first.len &&
	       is_among(span_end(body)[-1], ":./ "))
		body.len--;
	if (!is_group(first))
		first.len = 0;
	else if (first.at[0] == '<' && span_starts_with(span_skip(part, first.len), "::"))
		add_implementation(pieces, first, gone);
	else
		add_leading_group(pieces, first, gone);
	add_words(pieces, span_skip(body, first.len), gone);
	if (body.len < part.len)
		array_push(pieces, (struct piece){ span_skip(part, body.len), BREVITY_NEVER, gone,
						   .ends_scope = true });
}

/* These say nothing without the function that holds them. */
static bool is_anonymous(struct span part)
{
	static const char *const starts[] = { "{", "<", "gowrap", "lambda$", "$_", "_$u7b$" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (span_starts_with(part, starts[i]))
			return true;
	return span_starts_with(part, "func") && part.len > strlen("func") &&
	       isdigit((unsigned char)part.at[strlen("func")]);
}

/* Which single characters part the scopes of this name. None do in a phrase, such as a command. */
static const char *separators_of(struct span name)
{
	bool has_colons = false;

	for_each_token(token, name) {
		if (span_is(token, " ") && (token.at == name.at || token.at[-1] != ':') &&
		    (span_end(token) == span_end(name) || !is_among(token.at[1], OPENERS)))
			return "";
		has_colons |= span_is(token, ":");
	}
	return has_colons ? "/" : "/.";
}

/* Does a new part start at `at`? A digit continues "func1.1", and '<' continues "parse::<T>". */
static bool starts_part(struct span name, const char *at, const char *separators)
{
	struct span before = span_between(name.at, at);

	if (span_ends_with(before, "::"))
		return !is_among(*at, ":<");
	if (span_ends_with(before, ": "))
		return true;
	return before.len && is_among(at[-1], separators) &&
	       !(at[-1] == '.' && isdigit((unsigned char)*at));
}

static void add_scoped(piece_list *pieces, struct span name, const char *separators)
{
	ARRAY(struct span) parts = { 0 };

	for_each_token(token, name) {
		if (!parts.nr || starts_part(name, token.at, separators))
			array_push(&parts, token);
		array_last(&parts) = span_between(array_last(&parts).at, span_end(token));
	}

	size_t own = parts.nr ? parts.nr - 1 : 0;

	if (own && span_starts_with(parts.at[own], "operator()") && is_anonymous(parts.at[own - 1]))
		own--;
	while (own && is_anonymous(parts.at[own]))
		own--;
	for (size_t i = 0; i < parts.nr; i++) {
		long distance = (long)own - (long)i;

		add_part(pieces, parts.at[i],
			 distance < 1	 ? BREVITY_NEVER
			 : distance == 1 ? BREVITY_OWN
					 : MAX(BREVITY_COMPACT + 2 - distance, BREVITY_OUTER));
	}
	array_release(&parts);
}

/* Where the source file starts in "score /app/rank.js:12" or "py::main:/app/x.py"; or the end. */
static const char *find_location(struct span name)
{
	static const char *const starts[] = { " /", ":/", " file:/", " node:" };

	for_each_token(token, name)
		for (size_t i = 0; token.len == 1 && token.at > name.at && i < ARRAY_SIZE(starts);
		     i++)
			if (span_starts_with(span_between(token.at, span_end(name)), starts[i]))
				return token.at;
	return span_end(name);
}

static void add_location(piece_list *pieces, struct span location)
{
	const char *slash = location.len ? memrchr(location.at, '/', location.len) : NULL;

	if (slash)
		add_elidable(pieces, span_between(location.at, slash + 1), 1, BREVITY_TEMPLATES,
			     BREVITY_UNMARKED);
	add_plain(pieces, span_between(slash ? slash + 1 : location.at, span_end(location)),
		  BREVITY_UNMARKED);
}

/* In "RESULT NAME(PARAMETERS) QUALIFIERS", the name with its parameters; otherwise all. */
static struct span find_declarator(struct span name)
{
	const char *word = name.at;
	struct span found = name;

	for_each_token(token, name) {
		if (span_is(token, " "))
			word = span_end(token);
		else if (token.len == 1 && is_among(token.at[0], ":."))
			found = name; /* those were the parameters of an enclosing function */
		else if (is_group(token) && token.at[0] == '(' && token.at > word &&
			 !is_among(token.at[-1], ":."))
			found = span_between(word, span_end(token));
	}
	return found;
}

static void divide_function(piece_list *pieces, struct span name)
{
	struct span code = span_between(name.at, find_location(name));
	struct span declarator = find_declarator(code);

	add_plain(pieces, span_between(code.at, declarator.at), BREVITY_RESULT);
	add_scoped(pieces, declarator, separators_of(declarator));
	add_plain(pieces, span_between(span_end(declarator), span_end(code)), BREVITY_PARAMETERS);
	add_location(pieces, span_between(span_end(code), span_end(name)));
}

/* In "BenchmarkCRC/poly=IEEE/size=4kB", every value matters more than the names of them. */
static void divide_benchmark(piece_list *pieces, struct span name)
{
	static const char *const prefixes[] = { "Benchmark", "BM_" };
	const char *plain = name.at, *part = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (span_starts_with(name, prefixes[i]) && name.len > strlen(prefixes[i]))
			plain += strlen(prefixes[i]);
	add_plain(pieces, span_between(name.at, plain), BREVITY_OWN);
	name = span_between(plain, span_end(name));
	for_each_token(token, name) {
		if (span_is(token, "/")) {
			part = span_end(token);
		} else if (part && token.len == 1 && is_among(token.at[0], "=:")) {
			add_words(pieces, span_between(plain, part), BREVITY_NEVER);
			add_plain(pieces, span_between(part, span_end(token)), BREVITY_OUTER);
			plain = span_end(token);
			part = NULL;
		}
	}
	add_words(pieces, span_between(plain, span_end(name)), BREVITY_NEVER);
}

/* "libstdc++.so.6.0.30" becomes "libstdc++", and "[kernel.kallsyms]" becomes "[kernel]". */
static void divide_object(piece_list *pieces, struct span name)
{
	static const char *const suffixes[] = { ".cpython-", ".so", ".kallsyms" };
	const char *end = span_end(name) - span_ends_with(name, "]"), *suffix = NULL;

	for (size_t i = 0; !suffix && i < ARRAY_SIZE(suffixes); i++)
		suffix = memmem(name.at, name.len, suffixes[i], strlen(suffixes[i]));
	if (!suffix || suffix == name.at)
		suffix = end;
	add_plain(pieces, span_between(name.at, suffix), BREVITY_NEVER);
	add_plain(pieces, span_between(suffix, end), BREVITY_OUTER);
	add_plain(pieces, span_between(end, span_end(name)), BREVITY_NEVER);
}

/* Each step moves the ellipsis one folder nearer to the file. */
static void divide_path(piece_list *pieces, struct span name)
{
	long distance = 0;
	const char *slash;

	for (size_t i = 1; i + 1 < name.len; i++)
		distance += name.at[i] == '/';
	for (; distance; distance--, name = span_between(slash + 1, span_end(name))) {
		enum brevity step =
			distance == 1 ? BREVITY_UNMARKED
				      : MAX(BREVITY_COMPACT + 2 - distance, BREVITY_TEMPLATES);

		slash = memchr(name.at + !pieces->nr, '/', name.len - !pieces->nr);
		if (pieces->nr)
			array_last(pieces).gone = step;
		add_elidable(pieces, span_between(name.at, slash + 1), 0, step, BREVITY_OWN);
	}
	add_plain(pieces, name, BREVITY_NEVER);
}

void grammar_divide(piece_list *pieces, struct span name, enum grammar grammar)
{
	pieces->nr = 0;
	if (grammar == GRAMMAR_PATH || (grammar == GRAMMAR_FUNCTION && span_starts_with(name, "/")))
		divide_path(pieces, name);
	else if (grammar == GRAMMAR_FUNCTION)
		divide_function(pieces, name);
	else if (grammar == GRAMMAR_BENCHMARK)
		divide_benchmark(pieces, name);
	else if (grammar == GRAMMAR_OBJECT)
		divide_object(pieces, name);
	else
		add_plain(pieces, name, BREVITY_NEVER);
}
