#include "util/cause/annotation/sheet.h"

#include "util/code/align-edits.h"

#include <inttypes.h>

#define TAB_WIDTH 4

struct item {
	const char *position, *text;
};

typedef ARRAY(struct item) item_list;

struct draft {
	struct sheet *sheet;
	struct subject *subject;
	item_list items[2];
	struct listing code[2]; /* the function's instructions, which it borrows */
	int last_line[2];
	struct strbuf text;
};

/* Takes what was written to the draft's text. */
static const char *keep_text(struct draft *draft)
{
	const char *kept = arena_copy(&draft->sheet->strings, strbuf_span(&draft->text));

	strbuf_reset(&draft->text);
	return kept;
}

static bool is_at_home(const struct source_place *place)
{
	return place->path && place->home && !strcmp(place->path, place->home);
}

/* An instruction that starts a source line names it. */
static void add_instructions(struct draft *draft, int side, struct binary *binary,
			     const struct listing *listing)
{
	int previous = 0;

	array_for_each(instruction, &listing->instructions) {
		struct spot spot = { binary, instruction->address };
		const struct source_place *place = subject_place(draft->subject, side, spot);
		const struct symbol *symbol = binary_symbol(binary, spot.address);

		if (!place || !symbol ||
		    !dict_add(&draft->sheet->instructions[side], BYTES_OF(spot)))
			continue;
		struct item *item = array_add(&draft->items[side]);

		array_push(&draft->code[side].instructions, *instruction);
		strbuf_addf(&draft->text, "0x%" PRIx64, spot.address - symbol->start);
		item->position = keep_text(draft);
		strbuf_addstr(&draft->text, instruction->text);
		if (place->path && place->line != previous)
			strbuf_addf(&draft->text, "  ; %s:%d", basename(place->path), place->line);
		item->text = keep_text(draft);
		previous = place->line;
		if (is_at_home(place))
			draft->last_line[side] = MAX(draft->last_line[side], place->line);
	}
}

static size_t indentation(struct span line)
{
	return (size_t)(span_trim(line).at - line.at);
}

/* Its last lines may have no instructions, so it goes on to a line that is no further indented. */
static struct source_file function_in(const struct source_file *file, int first_line, int last_line)
{
	const struct span *lines = file->lines.at;
	size_t first = (size_t)first_line - 1;
	size_t last = MIN((size_t)MAX(first_line, last_line), file->lines.nr) - 1;

	while (last + 1 < file->lines.nr &&
	       (!span_trim(lines[last]).len || lines[last].at[0] == '#' ||
		indentation(lines[last]) > indentation(lines[first])))
		last++;
	return (struct source_file){ .lines = { file->lines.at + first, last + 1 - first } };
}

/* False if a side has the function, but not its source. */
static bool find_sources(struct draft *draft, struct source_file out[2])
{
	for (int side = 0; side < 2; side++) {
		const struct definition *own = &draft->subject->sides[side];
		const struct source_file *file =
			own->home ? source_of(own->binary, own->home) : NULL;

		if (file && own->first_line > 0 && (size_t)own->first_line <= file->lines.nr) {
			out[side] = function_in(file, own->first_line, draft->last_line[side]);
		} else if (own->name) {
			draft->sheet->missing = own->home;
			return false;
		}
	}
	return true;
}

static void add_without_tabs(struct strbuf *out, struct span line)
{
	for (struct span piece; span_next(&line, '\t', &piece);) {
		strbuf_add(out, piece);
		if (line.at)
			strbuf_repeat(out, " ", (long)(TAB_WIDTH - out->len % TAB_WIDTH));
	}
	while (out->len && strchr(" \r", out->at[out->len - 1]))
		strbuf_truncate(out, out->len - 1);
}

static void take_source_lines(struct draft *draft, int side, const struct source_file *function)
{
	size_t next = (size_t)draft->subject->sides[side].first_line;

	draft->items[side].nr = 0;
	array_for_each(line, &function->lines) {
		struct item *item = array_add(&draft->items[side]);

		strbuf_addf(&draft->text, "%zu", next++);
		item->position = keep_text(draft);
		add_without_tabs(&draft->text, *line);
		item->text = keep_text(draft);
	}
}

/* The line stands for the next item of the old side, of the new one, or of both. */
static void add_line(struct draft *draft, bool has_old, bool has_new, const char *edit)
{
	struct sheet *sheet = draft->sheet;
	struct sheet_line line = { { "", "" }, edit };

	for (int side = !has_old; side <= has_new; side++) {
		const struct item *item = &draft->items[side].at[sheet->line_of_item[side].nr];

		line.positions[side] = item->position;
		line.text = item->text;
		array_push(&sheet->line_of_item[side], (uint32_t)sheet->lines.nr);
	}
	array_push(&sheet->lines, line);
}

/* A changed line has the samples of both sides. The line above it shows what it replaced. */
static void merge(struct draft *draft, const struct edits *edits)
{
	const item_list *items = draft->items;
	struct sheet *sheet = draft->sheet;

	for (size_t old = 0, new = 0; old < items[0].nr || new < items[1].nr;
	     old = sheet->line_of_item[0].nr, new = sheet->line_of_item[1].nr) {
		if (old < items[0].nr && edits->related.partners[0].at[old] == NO_ID) {
			add_line(draft, true, false, "removed");
		} else if (edits->related.partners[1].at[new] == NO_ID) {
			add_line(draft, false, true, "added");
		} else if (edits->same.partners[1].at[new] == NO_ID) {
			array_push(&sheet->lines,
				   (struct sheet_line){ { items[0].at[old].position, "" },
							"replaced",
							items[0].at[old].text });
			add_line(draft, true, true, "changed");
		} else {
			add_line(draft, true, true, "");
		}
	}
}

void sheet_make(struct sheet *sheet, struct subject *subject)
{
	struct draft draft = { sheet, subject };
	struct source_file sources[2] = { 0 };
	struct edits edits = { 0 };

	for (int side = 0; side < 2; side++)
		array_for_each(host, &subject->hosts)
			if (host_listing(host, side))
				add_instructions(&draft, side, build_pair_binary(host->pair, side),
						 host_listing(host, side));
	sheet->of_source = find_sources(&draft, sources);
	if (sheet->of_source) {
		take_source_lines(&draft, 0, &sources[0]);
		take_source_lines(&draft, 1, &sources[1]);
		edits_of_sources(&edits, &sources[0], &sources[1]);
	} else {
		edits_of_listings(&edits, &draft.code[0], &draft.code[1]);
	}
	merge(&draft, &edits);
	edits_release(&edits);
	for (int side = 0; side < 2; side++) {
		array_release(&draft.items[side]);
		array_release(&draft.code[side].instructions);
	}
	strbuf_release(&draft.text);
}

/* A caller's address lies within its call. */
static uint32_t instruction_at(const struct dict *instructions, struct spot spot)
{
	enum {
		LONGEST_INSTRUCTION = 15
	};
	uint32_t item = NO_ID;

	for (int i = 0; i < LONGEST_INSTRUCTION && item == NO_ID; i++, spot.address--)
		item = dict_find(instructions, BYTES_OF(spot));
	return item;
}

uint32_t sheet_line_at(const struct sheet *sheet, struct subject *subject, int side,
		       struct spot spot)
{
	const struct source_place *place = subject_place(subject, side, spot);
	uint32_t item = NO_ID;

	if (!place)
		return NO_ID;
	if (!sheet->of_source)
		item = instruction_at(&sheet->instructions[side], spot);
	else if (is_at_home(place) && place->line >= place->first_line)
		item = (uint32_t)(place->line - place->first_line);
	return item < sheet->line_of_item[side].nr ? sheet->line_of_item[side].at[item]
						   : (uint32_t)sheet->lines.nr;
}

void sheet_release(struct sheet *sheet)
{
	for (int side = 0; side < 2; side++) {
		array_release(&sheet->line_of_item[side]);
		dict_release(&sheet->instructions[side]);
	}
	array_release(&sheet->lines);
	arena_release(&sheet->strings);
}
