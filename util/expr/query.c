#include "util/expr/query.h"

#include "util/base/alloc.h"
#include "util/base/array.h"
#include "util/expr/lexer.h"

#include <strings.h>

#define DEEPEST 200

/* The comparator's versions differ in whether they lower the case of this field. */
#define CASELESS_FIELD "cat"

enum ordering {
	BELOW = 1,
	EQUAL = 2,
	ABOVE = 4,
};

/* One field against one or more values, or against a pattern. */
struct test {
	struct span field;
	enum ordering accepted;
	ARRAY(struct query_value) values;
	struct regex *pattern;
	bool negated; /* unlike a "not" around it, this still fails if the field is missing */
};

enum operation {
	ANY_OF,
	ALL_OF,
	NOT,
	TEST,
};

struct node {
	enum operation operation;
	int first;   /* its first operand, or its test */
	int sibling; /* the next operand of its parent, or -1 */
};

struct query {
	char *source;
	ARRAY(struct node) nodes;
	ARRAY(struct test) tests;
	int root;
};

/* Each parse function returns a node or 0, or -1 with err set. */
struct parser {
	struct lexer lexer;
	struct query *query;
	struct error *err;
	int depth;
};

static int add_node(struct parser *parser, enum operation operation, int first)
{
	if (first < 0)
		return -1;
	array_push(&parser->query->nodes, (struct node){ operation, first, -1 });
	return (int)parser->query->nodes.nr - 1;
}

static int parse_value(struct parser *parser, struct test *test)
{
	struct lexer *lexer = &parser->lexer;
	bool negative = lexer_accept(lexer, "-");
	struct token token = lexer->token;
	struct query_value value = { VALUE_BOOLEAN };

	if (token.kind == TOKEN_NUMBER)
		value = (struct query_value){ VALUE_NUMBER,
					      .number = negative ? -token.value : token.value };
	else if (!negative && token.kind == TOKEN_STRING)
		value = (struct query_value){ VALUE_TEXT, token_string(token) };
	else if (!negative && (token_is(token, "true") || token_is(token, "false")))
		value.number = token_is(token, "true");
	else
		return error_set(parser->err, "expected a quoted string, a number, true or false");
	array_push(&test->values, value);
	lexer_advance(lexer);
	return 0;
}

static int parse_list(struct parser *parser, struct test *test)
{
	test->accepted = EQUAL;
	if (!lexer_accept(&parser->lexer, "["))
		return error_set(parser->err, "expected '['");
	if (lexer_accept(&parser->lexer, "]"))
		return 0;
	do {
		if (parse_value(parser, test) < 0)
			return -1;
	} while (lexer_accept(&parser->lexer, ","));
	return lexer_accept(&parser->lexer, "]") ? 0
						 : error_set(parser->err, "expected ',' or ']'");
}

enum syntax {
	AS_REGEX,
	AS_LIKE,
	AS_SUBSTRING,
};

static void translate(struct strbuf *out, struct span text, enum syntax syntax)
{
	strbuf_addstr(out, syntax == AS_LIKE ? "(?s)\\A" : "");
	for (size_t i = 0; i < text.len; i++) {
		char c = text.at[i];

		if (syntax == AS_LIKE && (c == '%' || c == '_'))
			strbuf_addstr(out, c == '%' ? ".*" : ".");
		else if (syntax != AS_REGEX && strchr("\\^$.|?*+()[]{}", c))
			strbuf_addf(out, "\\%c", c);
		else
			strbuf_addch(out, c);
	}
	strbuf_addstr(out, syntax == AS_LIKE ? "\\z" : "");
}

static int parse_pattern(struct parser *parser, struct test *test, enum syntax syntax,
			 bool ignore_case)
{
	struct strbuf source = { 0 };

	if (parser->lexer.token.kind != TOKEN_STRING)
		return error_set(parser->err, "expected a quoted string");
	strbuf_addstr(&source, ignore_case ? REGEX_IGNORE_CASE : "");
	translate(&source, token_string(parser->lexer.token), syntax);
	test->pattern = regex_compile(strbuf_span(&source), parser->err);
	strbuf_release(&source);
	if (!test->pattern)
		return -1;
	lexer_advance(&parser->lexer);
	return 0;
}

static bool is_keyword(struct token token)
{
	static const char *const keywords[] = { "and", "or", "not", "in", "like", "ilike" };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (token_is(token, keywords[i]))
			return true;
	return false;
}

static int parse_field(struct parser *parser, struct test *test)
{
	struct lexer *lexer = &parser->lexer;
	struct token first = lexer->token;

	if (first.kind != TOKEN_NAME && first.kind != TOKEN_QUOTED_NAME)
		return error_set(parser->err, "expected a field, such as name or args.ret");
	test->field = first.kind == TOKEN_NAME ? first.text : token_string(first);
	lexer_advance(lexer);
	/* PyTorch's arguments have names of several words, such as args.Input Dims. */
	while (span_starts_with(first.text, "args.") && lexer->token.kind == TOKEN_NAME &&
	       !is_keyword(lexer->token)) {
		test->field =
			span_between(first.text.at, lexer->token.text.at + lexer->token.text.len);
		lexer_advance(lexer);
	}
	return 0;
}

static int parse_substring_test(struct parser *parser, struct test *test)
{
	if (parse_pattern(parser, test, AS_SUBSTRING, true) < 0)
		return -1;
	test->negated = lexer_accept(&parser->lexer, "not");
	if (!lexer_accept(&parser->lexer, "in"))
		return error_set(parser->err, "expected 'in' after a string");
	return parse_field(parser, test);
}

static int parse_field_test(struct parser *parser, struct test *test)
{
	static const struct {
		const char *sign;
		enum ordering accepted;
	} comparisons[] = {
		{ "==", EQUAL },	 { "!=", BELOW | ABOVE }, { "<", BELOW },
		{ "<=", BELOW | EQUAL }, { ">", ABOVE },	  { ">=", ABOVE | EQUAL },
	};
	static const char *const matches[] = { "~", "~*", "!~", "!~*" };
	struct lexer *lexer = &parser->lexer;

	if (parse_field(parser, test) < 0)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(comparisons); i++) {
		test->accepted = comparisons[i].accepted;
		if (lexer_accept(lexer, comparisons[i].sign))
			return parse_value(parser, test);
	}
	for (size_t i = 0; i < ARRAY_SIZE(matches); i++) {
		test->negated = matches[i][0] == '!';
		if (lexer_accept(lexer, matches[i]))
			return parse_pattern(parser, test, AS_REGEX, strchr(matches[i], '*'));
	}
	test->negated = lexer_accept(lexer, "not");
	if (lexer_accept(lexer, "in"))
		return parse_list(parser, test);
	bool ignore_case = token_is(lexer->token, "ilike");

	if (lexer_accept(lexer, "like") || lexer_accept(lexer, "ilike"))
		return parse_pattern(parser, test, AS_LIKE, ignore_case);
	return error_set(parser->err, "expected one of == != < <= > >= ~ ~* !~ !~* in like ilike");
}

static int parse_chain(struct parser *parser, enum operation operation);

static int parse_negation(struct parser *parser)
{
	struct lexer *lexer = &parser->lexer;
	int node;

	if (++parser->depth > DEEPEST)
		return error_set(parser->err, "the query is nested over %d deep", DEEPEST);
	if (lexer_accept(lexer, "not")) {
		node = add_node(parser, NOT, parse_negation(parser));
	} else if (lexer_accept(lexer, "(")) {
		node = parse_chain(parser, ANY_OF);
		if (node >= 0 && !lexer_accept(lexer, ")"))
			return error_set(parser->err, "expected 'and', 'or' or ')'");
	} else {
		struct test *test = array_add(&parser->query->tests);

		if ((lexer->token.kind == TOKEN_STRING ? parse_substring_test
						       : parse_field_test)(parser, test) < 0)
			return -1;
		node = add_node(parser, TEST, (int)parser->query->tests.nr - 1);
	}
	parser->depth--;
	return node;
}

static int parse_chain(struct parser *parser, enum operation operation)
{
	int first = -1, last = -1;

	do {
		int operand =
			operation == ANY_OF ? parse_chain(parser, ALL_OF) : parse_negation(parser);

		if (operand < 0)
			return -1;
		*(last < 0 ? &first : &parser->query->nodes.at[last].sibling) = operand;
		last = operand;
	} while (lexer_accept(&parser->lexer, operation == ANY_OF ? "or" : "and"));
	return first == last ? first : add_node(parser, operation, first);
}

struct query *query_compile(const char *source, struct error *err)
{
	struct query *query = must_calloc(1, sizeof(*query));
	struct parser parser = { .query = query, .err = err };

	query->source = must_strdup(source);
	lexer_init(&parser.lexer, query->source);
	query->root = parse_chain(&parser, ANY_OF);
	if (query->root >= 0 && parser.lexer.token.kind != TOKEN_END)
		query->root = error_set(err, "expected 'and' or 'or'");
	if (query->root >= 0)
		return query;
	lexer_blame(&parser.lexer, err);
	query_free(query);
	return NULL;
}

struct query_value query_value_of_text(struct span text)
{
	struct query_value value = { VALUE_TEXT, text };

	if (number_parse(text, &value.number)) {
		value.type |= VALUE_NUMBER;
	} else if (span_is(text, "true") || span_is(text, "false")) {
		value.type |= VALUE_BOOLEAN;
		value.number = span_is(text, "true");
	}
	return value;
}

static bool compares(const struct test *test, struct query_value found,
		     const struct query_value *wanted)
{
	int order = COMPARE(found.number, wanted->number);

	if (!(found.type & wanted->type))
		return false;
	if (wanted->type == VALUE_TEXT) {
		size_t len = MIN(found.text.len, wanted->text.len);

		order = !len ? 0
			: span_is(test->field, CASELESS_FIELD)
				? strncasecmp(found.text.at, wanted->text.at, len)
				: memcmp(found.text.at, wanted->text.at, len);
		if (!order)
			order = COMPARE(found.text.len, wanted->text.len);
	}
	return test->accepted & (order < 0 ? BELOW : order > 0 ? ABOVE : EQUAL);
}

static bool passes(const struct test *test, struct query_record *record)
{
	struct query_value found = record->lookup(record->context, test->field);

	if (test->pattern)
		return (found.type & VALUE_TEXT) &&
		       regex_occurs(test->pattern, &record->regex_state, found.text) !=
			       test->negated;
	array_for_each(wanted, &test->values)
		if (compares(test, found, wanted))
			return !test->negated;
	return found.type && test->negated;
}

static bool holds(const struct query *query, int index, struct query_record *record)
{
	const struct node *node = &query->nodes.at[index];
	bool deciding = node->operation == ANY_OF;

	if (node->operation == TEST)
		return passes(&query->tests.at[node->first], record);
	if (node->operation == NOT)
		return !holds(query, node->first, record);
	for (int operand = node->first; operand >= 0; operand = query->nodes.at[operand].sibling)
		if (holds(query, operand, record) == deciding)
			return deciding;
	return !deciding;
}

bool query_matches(const struct query *query, struct query_record *record)
{
	return holds(query, query->root, record);
}

struct span query_field(const struct query *query, size_t index)
{
	return index < query->tests.nr ? query->tests.at[index].field : (struct span){ 0 };
}

void query_free(struct query *query)
{
	if (!query)
		return;
	array_for_each(test, &query->tests) {
		array_release(&test->values);
		regex_free(test->pattern);
	}
	array_release(&query->tests);
	array_release(&query->nodes);
	free(query->source);
	free(query);
}

void query_record_release(struct query_record *record)
{
	regex_state_free(record->regex_state);
	record->regex_state = NULL;
}
