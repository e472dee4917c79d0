#include "util/expr/expr.h"

#include "util/base/alloc.h"
#include "util/base/array.h"
#include "util/expr/lexer.h"

#include <math.h>

/* Bounds the recursion of both the parser and the evaluator. */
#define MOST_FACTORS 1000

enum operation {
	OP_CONSTANT,
	OP_VARIABLE,
	OP_NEGATE,
	OP_ABS,
	OP_SQRT,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
};

struct node {
	enum operation operation;
	int left, right; /* nodes; for a variable, `left` is its place in `uses` */
	number constant;
};

struct use {
	struct expr_variable variable;
	struct span name; /* within the source */
};

struct expr {
	char *source;
	ARRAY(struct node) nodes; /* the last is the root */
	ARRAY(struct use) uses;
};

/* Each parse function returns the index of the node that it made, or -1 with err set. */
struct parser {
	struct lexer lexer;
	struct expr *expr;
	expr_resolve_fn *resolve;
	const void *context;
	struct error *err;
	int nr_factors;
};

static int parse_sum(struct parser *parser);

static int add_node(struct parser *parser, struct node node)
{
	if (node.left < 0 || node.right < 0)
		return -1;
	array_push(&parser->expr->nodes, node);
	return (int)parser->expr->nodes.nr - 1;
}

static int add_unary(struct parser *parser, enum operation operation, int operand)
{
	return add_node(parser, (struct node){ .operation = operation, .left = operand });
}

static int parse_parenthesised(struct parser *parser)
{
	if (!lexer_accept(&parser->lexer, "("))
		return error_set(parser->err, "expected '('");
	int inner = parse_sum(parser);

	if (inner >= 0 && !lexer_accept(&parser->lexer, ")"))
		return error_set(parser->err, "expected ')'");
	return inner;
}

static int parse_variable(struct parser *parser)
{
	struct use use = { .name = parser->lexer.token.text };

	if (parser->resolve(parser->context, use.name, &use.variable, parser->err) < 0)
		return -1;
	lexer_advance(&parser->lexer);
	array_push(&parser->expr->uses, use);
	return add_unary(parser, OP_VARIABLE, (int)parser->expr->uses.nr - 1);
}

static int parse_factor(struct parser *parser)
{
	struct lexer *lexer = &parser->lexer;
	struct token token = lexer->token;

	if (++parser->nr_factors > MOST_FACTORS)
		return error_set(parser->err, "the expression is too long");
	if (lexer_accept(lexer, "-"))
		return add_unary(parser, OP_NEGATE, parse_factor(parser));
	if (lexer_accept(lexer, "abs"))
		return add_unary(parser, OP_ABS, parse_parenthesised(parser));
	if (lexer_accept(lexer, "sqrt"))
		return add_unary(parser, OP_SQRT, parse_parenthesised(parser));
	if (span_is(token.text, "("))
		return parse_parenthesised(parser);
	if (token.kind == TOKEN_NAME)
		return parse_variable(parser);
	if (token.kind != TOKEN_NUMBER)
		return error_set(parser->err, "expected a number, a name or '('");
	lexer_advance(lexer);
	return add_node(parser, (struct node){ .operation = OP_CONSTANT, .constant = token.value });
}

/* Operands joined by either of two left-associative operators; `first + 1` is the second. */
static int parse_chain(struct parser *parser, int (*parse_operand)(struct parser *),
		       const char *const signs[2], enum operation first)
{
	int left = parse_operand(parser);

	while (left >= 0) {
		struct node node = { .left = left };

		if (lexer_accept(&parser->lexer, signs[0]))
			node.operation = first;
		else if (lexer_accept(&parser->lexer, signs[1]))
			node.operation = first + 1;
		else
			break;
		node.right = parse_operand(parser);
		left = add_node(parser, node);
	}
	return left;
}

static int parse_product(struct parser *parser)
{
	return parse_chain(parser, parse_factor, (const char *[]){ "*", "/" }, OP_MULTIPLY);
}

static int parse_sum(struct parser *parser)
{
	return parse_chain(parser, parse_product, (const char *[]){ "+", "-" }, OP_ADD);
}

struct expr *expr_compile(const char *source, expr_resolve_fn *resolve, const void *context,
			  struct error *err)
{
	struct expr *expr = must_calloc(1, sizeof(*expr));
	struct parser parser = { .expr = expr, .resolve = resolve, .context = context, .err = err };

	expr->source = must_strdup(source);
	lexer_init(&parser.lexer, expr->source);
	int root = parse_sum(&parser);

	if (root >= 0 && parser.lexer.token.kind != TOKEN_END)
		root = error_set(err, "expected one of + - * /");
	if (root >= 0)
		return expr;
	lexer_blame(&parser.lexer, err);
	expr_free(expr);
	return NULL;
}

struct evaluation {
	const struct expr *expr;
	expr_lookup_fn *lookup;
	const void *context;
	bool absent;
	const char *undefined;
};

static number undefined(struct evaluation *evaluation, const char *reason)
{
	if (!evaluation->undefined)
		evaluation->undefined = reason;
	return NAN;
}

static number combine(struct evaluation *evaluation, enum operation operation, number a, number b)
{
	double x = (double)a, y = (double)b;
	number exact = NAN;
	double rounded;

	if (operation == OP_DIVIDE) {
		if (y == 0)
			return undefined(evaluation, "division by zero");
		rounded = x / y;
	} else if (operation == OP_MULTIPLY) {
		exact = a * b;
		rounded = x * y;
	} else {
		exact = operation == OP_ADD ? a + b : a - b;
		rounded = operation == OP_ADD ? x + y : x - y;
	}
	if (isinf(rounded))
		return undefined(evaluation, "too large");
	return number_is_whole(a) && number_is_whole(b) && number_is_whole(exact) ? exact : rounded;
}

static number evaluate(struct evaluation *evaluation, int index)
{
	const struct expr *expr = evaluation->expr;
	const struct node *node = &expr->nodes.at[index];

	if (node->operation == OP_CONSTANT)
		return node->constant;
	if (node->operation == OP_VARIABLE) {
		number value = evaluation->lookup(evaluation->context,
						  &expr->uses.at[node->left].variable);

		evaluation->absent |= isnan(value);
		return value;
	}
	number left = evaluate(evaluation, node->left);

	if (node->operation == OP_NEGATE)
		return -left;
	if (node->operation == OP_ABS)
		return fabsl(left);
	if (node->operation == OP_SQRT)
		return left < 0 ? undefined(evaluation, "square root of a negative number")
				: sqrt((double)left);
	return combine(evaluation, node->operation, left, evaluate(evaluation, node->right));
}

struct expr_result expr_evaluate(const struct expr *expr, expr_lookup_fn *lookup,
				 const void *context)
{
	struct evaluation evaluation = { .expr = expr, .lookup = lookup, .context = context };
	number value = evaluate(&evaluation, (int)expr->nodes.nr - 1);

	return (struct expr_result){
		.value = value == 0 ? 0 : value, /* never -0 */
		.undefined = evaluation.absent ? NULL : evaluation.undefined,
	};
}

bool expr_explain(const struct expr *expr, expr_lookup_fn *lookup, const void *context,
		  struct strbuf *out)
{
	const char *copied = expr->source;
	size_t start = out->len;

	array_for_each(use, &expr->uses) {
		number value = lookup(context, &use->variable);

		if (isnan(value)) {
			strbuf_truncate(out, start);
			return false;
		}
		strbuf_add(out, span_between(copied, use->name.at));
		number_format_exact(out, value);
		copied = use->name.at + use->name.len;
	}
	strbuf_addstr(out, copied);
	return true;
}

bool expr_has_arithmetic(const struct expr *expr)
{
	return expr->nodes.nr > 1;
}

const struct expr_variable *expr_variable(const struct expr *expr, size_t index)
{
	return index < expr->uses.nr ? &expr->uses.at[index].variable : NULL;
}

void expr_free(struct expr *expr)
{
	if (!expr)
		return;
	array_release(&expr->nodes);
	array_release(&expr->uses);
	free(expr->source);
	free(expr);
}
