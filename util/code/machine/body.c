#include "util/code/machine/body.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"

#include <xxhash.h>

#define LARGEST_SYMBOL (4 << 20) /* bytes; decoding takes some fifty times as many */
#define USUAL_INSTRUCTION 3	 /* bytes, or a little less */

static bool decode(struct decoding *decoding, int machine)
{
	if (machine == EM_X86_64)
		return decode_x86_64(decoding);
	return machine == EM_AARCH64 && decode_arm64(decoding);
}

static bool decode_part(struct body *body, struct image *image, const struct symbol *symbol)
{
	const struct section *section = image_section(image, symbol->start);

	if (!section || !section->is_code)
		return false;
	size_t size = MIN(symbol->end, section->end) - symbol->start;

	if (size > LARGEST_SYMBOL)
		return false;
	struct body_part *part = array_add(&body->parts);
	char *bytes = must_calloc(size + 1, 1);

	part->symbol = symbol;
	part->references.image = image;
	part->decoding = (struct decoding){
		symbol->start, { bytes, size }, &body->strings, &image->disassembler
	};
	array_reserve(&part->decoding.instructions, size / USUAL_INSTRUCTION);
	bool decoded = image_read(image, symbol->start, bytes, size) == size &&
		       decode(&part->decoding, image->machine);

	part->decoding.bytes = (struct span){ 0 };
	free(bytes);
	return decoded;
}

static bool is_cold(const struct body_part *part)
{
	return strstr(part->symbol->name, ".cold");
}

static const struct body_part *part_at(const struct body *body, uint64_t address)
{
	array_for_each(part, &body->parts)
		if (address >= part->symbol->start && address < part->symbol->end)
			return part;
	return NULL;
}

/* Padding counts as the instruction after it. */
static ptrdiff_t index_at(const struct body_part *part, uint64_t address)
{
	return (ptrdiff_t)array_upper_bound(&part->decoding.instructions, address, address - 1);
}

/* A case that cannot happen points just past the end. */
static bool is_jump_table(const struct body *body, const struct image *image, uint64_t address)
{
	union {
		int32_t offset;
		uint64_t pointer;
	} first = { .pointer = 0 };
	const struct section *section = image_section(image, address);

	if (!section || !section->is_constant || section->is_code ||
	    symtab_find(binary_symbols(image->binary), address) ||
	    !image_read(image, address, &first, sizeof(first)))
		return false;
	uint64_t label = image->is_fixed && image_section(image, first.pointer)
				 ? first.pointer
				 : address + (uint64_t)first.offset;

	return part_at(body, label - 1) || part_at(body, label);
}

/* The part that has the label which a reference is to. NULL if it is to something else. */
static const struct body_part *find_label(const struct body *body, const struct body_part *part,
					  enum branch branch, uint64_t address)
{
	const struct body_part *home = part_at(body, address);

	/* A jump to where nothing can happen goes to the very end. */
	if (address == part->symbol->end &&
	    (branch == BRANCH_SOMETIMES ||
	     (branch == BRANCH_ALWAYS && !binary_symbol(part->references.image->binary, address))))
		return part;
	if (!home || address != home->symbol->start || is_cold(home))
		return home;
	return home == part && branch != BRANCH_NONE ? home : NULL;
}

static bool explain_label(struct body *body, const struct body_part *part,
			  const struct decoded *instruction, struct reference *reference)
{
	const struct image *image = part->references.image;
	uint64_t address = reference->value;
	struct strbuf text = { 0 };

	if (reference->size || !reference_may_be_address(reference, image))
		return false;
	const struct body_part *home = find_label(body, part, instruction->branch, address);

	if (home == part)
		strbuf_addf(&text, "%+td",
			    index_at(home, address) -
				    (instruction - part->decoding.instructions.at));
	else if (home)
		strbuf_addf(&text, "%s+%td", is_cold(home) ? "cold" : "hot",
			    index_at(home, address));
	else if (reference->kind != REFERENCE_BRANCH && is_jump_table(body, image, address))
		strbuf_addstr(&text, "cases");
	else
		return false;
	reference->meaning = MEANS_LABEL;
	reference->text = arena_copy(&body->strings, strbuf_span(&text));
	strbuf_release(&text);
	return true;
}

static void explain_part(struct body *body, struct body_part *part)
{
	part->references.pages = part->decoding.pages;
	part->references.uses_thread_data = part->decoding.uses_thread_data;
	array_for_each(instruction, &part->decoding.instructions) {
		for (size_t i = 0; i < instruction->nr_blanks; i++) {
			struct reference *reference = &instruction->blanks[i].reference;

			if (!explain_label(body, part, instruction, reference))
				reference_explain(reference, part->references.image,
						  &body->strings);
			else if (reference->kind == REFERENCE_BRANCH)
				instruction->kind = INSTRUCTION_JUMP;
			if (span_is(span_of(reference->target), "__tls_get_addr"))
				part->references.uses_thread_data = true;
		}
	}
}

static struct reference *last_reference(struct decoded *instruction)
{
	return instruction->nr_blanks ? &instruction->blanks[instruction->nr_blanks - 1].reference
				      : NULL;
}

/* The argument after __FILE__ is __LINE__, which any edit further up changes. */
static void hide_line_numbers(struct body_part *part)
{
	enum {
		MOST_ARGUMENTS = 8
	};
	struct reference *arguments[MOST_ARGUMENTS + 2] = { 0 };

	array_for_each(instruction, &part->decoding.instructions) {
		arguments[instruction->argument] = last_reference(instruction);
		if (instruction->kind != INSTRUCTION_CALL && instruction->kind != INSTRUCTION_JUMP)
			continue;
		for (size_t i = 1; i <= MOST_ARGUMENTS; i++) {
			struct reference *file = arguments[i], *line = arguments[i + 1];

			if (file && line && file->meaning == MEANS_SOURCE_FILE &&
			    line->meaning == MEANS_ITSELF) {
				line->meaning = MEANS_CONTENT;
				line->text = "__LINE__";
			}
		}
		memset(arguments, 0, sizeof(arguments));
	}
}

/* Without `filled`, the blanks stay blank. */
static void add_text(struct strbuf *out, const struct decoded *instruction, bool filled)
{
	const char *operands = instruction->operands;
	size_t done = 0;

	strbuf_addstr(out, instruction->mnemonic);
	if (*operands)
		strbuf_addch(out, ' ');
	for (size_t i = 0; i < instruction->nr_blanks; i++) {
		const struct blank *blank = &instruction->blanks[i];

		if (filled && !blank->reference.text)
			continue;
		strbuf_add(out, span_between(operands + done, operands + blank->start));
		if (filled)
			strbuf_addf(out, "%s%s", blank->lead ? blank->lead : "",
				    blank->reference.text);
		done = blank->end;
	}
	strbuf_addstr(out, operands + done);
}

static void summarize_part(struct body_part *part)
{
	struct strbuf text = { 0 };

	array_for_each(instruction, &part->decoding.instructions) {
		strbuf_reset(&text);
		add_text(&text, instruction, false);
		part->shape = XXH3_64bits_withSeed(text.at, text.len, part->shape);
		for (size_t i = 0; i < instruction->nr_blanks; i++)
			array_push(&part->references.list, instruction->blanks[i].reference);
	}
	strbuf_release(&text);
}

/* The largest part that is not cold is the main one. */
static int compare_parts(const void *left, const void *right, void *context)
{
	const struct body_part *a = left, *b = right;
	int order = COMPARE(is_cold(a), is_cold(b));

	(void)context;
	if (!order)
		order = COMPARE(b->decoding.instructions.nr, a->decoding.instructions.nr);
	return order ? order : COMPARE(a->shape, b->shape);
}

bool body_read(struct body *body, struct image *image, const struct symbol *const *symbols,
	       size_t nr_symbols)
{
	for (size_t i = 0; i < nr_symbols; i++)
		if (!decode_part(body, image, symbols[i]))
			return false;
	array_for_each(part, &body->parts) {
		explain_part(body, part);
		hide_line_numbers(part);
		summarize_part(part);
	}
	array_sort(&body->parts, compare_parts, NULL);
	return true;
}

static bool bodies_agree(const struct body *old, const struct body *new)
{
	bool *is_matched = must_calloc(new->parts.nr + 1, sizeof(*is_matched));
	bool agree = true;

	for (size_t i = 0; agree && i < old->parts.nr; i++) {
		const struct body_part *ours = &old->parts.at[i];

		agree = false;
		for (size_t j = 0; j < new->parts.nr; j++) {
			const struct body_part *theirs = &new->parts.at[j];

			if (!(agree && is_matched[j]) && ours->shape == theirs->shape &&
			    references_agree(&ours->references, &theirs->references))
				agree = is_matched[j] = true;
		}
	}
	for (size_t j = 0; j < new->parts.nr; j++)
		agree &= is_matched[j];
	free(is_matched);
	return agree;
}

static bool is_garbled(const struct body *body)
{
	array_for_each(part, &body->parts)
		if (part->decoding.is_garbled)
			return true;
	return false;
}

enum code_change bodies_compare(const struct body *old, const struct body *new)
{
	if (bodies_agree(old, new))
		return CODE_SAME;
	return is_garbled(old) && is_garbled(new) ? CODE_UNKNOWN : CODE_CHANGED;
}

static void list_instruction(struct listing *out, const struct decoded *decoded,
			     struct strbuf *text)
{
	struct instruction *instruction = array_add(&out->instructions);

	strbuf_reset(text);
	add_text(text, decoded, true);
	instruction->address = decoded->address;
	instruction->kind = decoded->kind;
	instruction->mnemonic = arena_copy(&out->strings, span_of(decoded->mnemonic));
	instruction->text = arena_copy(&out->strings, strbuf_span(text));
	for (size_t i = 0; i < decoded->nr_blanks; i++) {
		const struct reference *reference = &decoded->blanks[i].reference;

		if (reference->target)
			instruction->target = arena_copy(&out->strings, span_of(reference->target));
		if (decoded->blanks[i].is_immediate && reference->meaning == MEANS_ITSELF) {
			instruction->has_constant = true;
			instruction->constant = (int64_t)reference->value;
		}
	}
}

void body_list(const struct body *body, struct listing *out)
{
	struct strbuf text = { 0 };

	array_for_each(part, &body->parts)
		array_for_each(decoded, &part->decoding.instructions)
			list_instruction(out, decoded, &text);
	strbuf_release(&text);
}

void body_release(struct body *body)
{
	array_for_each(part, &body->parts) {
		array_release(&part->decoding.instructions);
		array_release(&part->decoding.pages);
		array_release(&part->references.list);
	}
	array_release(&body->parts);
	arena_release(&body->strings);
}
