#include "util/cause/families/traits.h"

#include "util/pair/names.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

static void add(struct traits *traits, struct span name, double amount)
{
	if (!(amount > 0))
		return;
	uint32_t id = dict_intern(&traits->names, name);

	*array_slot(&traits->amounts, id) += amount;
	traits->total += amount;
}

static double amount_of(const struct traits *traits, struct span name)
{
	uint32_t id = dict_find(&traits->names, name);

	return id == NO_ID ? 0 : traits->amounts.at[id];
}

double traits_amount(const struct traits *traits, const char *name)
{
	return amount_of(traits, span_of(name));
}

static bool is_operation(const struct instruction *instruction)
{
	return instruction->kind != INSTRUCTION_JUMP &&
	       (instruction->kind != INSTRUCTION_MOVE || instruction->has_constant ||
		instruction->target);
}

static void describe(struct strbuf *out, const struct instruction *instruction,
		     const char *own_name)
{
	const char *target = instruction->target ? instruction->target : "";

	strbuf_addf(out, "%s %s", instruction->mnemonic,
		    strcmp(target, own_name) ? target : "itself");
	if (instruction->has_constant)
		strbuf_addf(out, " %" PRId64, instruction->constant);
}

void traits_add_code(struct traits *traits, const struct listing *listing, const char *own_name,
		     bool in_order)
{
	const struct instruction *previous = NULL;
	struct strbuf text = { 0 };

	if (!listing)
		return;
	array_for_each(instruction, &listing->instructions) {
		if (!is_operation(instruction))
			continue;
		strbuf_reset(&text);
		describe(&text, instruction, own_name);
		add(traits, strbuf_span(&text), 1);
		if (in_order && previous) {
			strbuf_addch(&text, '\n');
			describe(&text, previous, own_name);
			add(traits, strbuf_span(&text), 1);
		}
		previous = instruction;
	}
	strbuf_release(&text);
}

void traits_add_calls(struct traits *traits, const struct lineup *lineup,
		      const struct function *function, int side, enum relation relation)
{
	int symbol = key_layout_find(&lineup->table->keys->layout, FIELD_SYMBOL);

	array_for_each(row, &function->rows)
		array_for_each(other, row_children(*row, relation))
			if (lineup_find(lineup, *other) != function)
				add(traits, span_of((*other)->key[symbol]),
				    (double)row_value(*other, lineup->sides[side],
						      SCOPE_INCLUSIVE));
}

static bool is_in_identifier(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static bool starts_word(const char *at)
{
	return isupper((unsigned char)at[0]) && !isupper((unsigned char)at[-1]);
}

void traits_add_words(struct traits *traits, const char *name)
{
	struct span bare = symbol_bare_name(span_of(name));
	const char *end = span_end(bare), *at = end;
	struct strbuf word = { 0 };

	while (at > bare.at && is_in_identifier(at[-1]))
		at--;
	struct span scope = span_between(bare.at, at);

	if (scope.len && !span_ends_with(scope, "::"))
		return;
	while (at < end) {
		if (*at == '_') {
			at++;
			continue;
		}
		strbuf_reset(&word);
		strbuf_add(&word, scope);
		do
			strbuf_addch(&word, (char)tolower((unsigned char)*at++));
		while (at < end && *at != '_' && !starts_word(at));
		add(traits, strbuf_span(&word), 1);
	}
	strbuf_release(&word);
}

void traits_subtract(struct traits *traits, const struct traits *other)
{
	for (uint32_t id = 0; id < traits->amounts.nr; id++) {
		double taken = fmin(traits->amounts.at[id],
				    amount_of(other, dict_key(&traits->names, id)));

		traits->amounts.at[id] -= taken;
		traits->total -= taken;
	}
}

double traits_in_common(const struct traits *a, const struct traits *b)
{
	double common = 0;

	for (uint32_t id = 0; id < a->amounts.nr; id++)
		common += fmin(a->amounts.at[id], amount_of(b, dict_key(&a->names, id)));
	return common;
}

double traits_within(const struct traits *part, const struct traits *whole)
{
	return part->total > 0 ? traits_in_common(part, whole) / part->total : 0;
}

double traits_likeness(const struct traits *a, const struct traits *b)
{
	return a->total > 0 ? 2 * traits_in_common(a, b) / (a->total + b->total) : 0;
}

void traits_release(struct traits *traits)
{
	dict_release(&traits->names);
	array_release(&traits->amounts);
	*traits = (struct traits){ 0 };
}
