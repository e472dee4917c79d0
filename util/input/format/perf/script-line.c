#include "util/input/format/perf/script-line.h"

#include "util/input/format/perf/decimal.h"

#include <ctype.h>

/* The kernel allows 15 bytes, but Java threads are sometimes given their full names. */
#define LONGEST_COMM 128

/* The columns of these fields, with the blank before them. */
enum {
	ADDRESS_WIDTH = 17,
	LEAST_TID_WIDTH = 6,
	BARE_CPU_WIDTH = 4,
};

static bool is_made_of(struct span word, const char *letters)
{
	for (size_t i = 0; i < word.len; i++)
		if (!word.at[i] || !strchr(letters, word.at[i]))
			return false;
	return word.len > 0;
}

static bool parse_id(struct span text, uint32_t *id)
{
	uint64_t value = UINT32_MAX;
	bool valid = span_is(text, "-1") || parse_whole(text, &value);

	*id = (uint32_t)value;
	return valid && value <= UINT32_MAX;
}

static bool parse_thread(struct span word, struct script_header *out)
{
	struct span first;

	if (!span_next(&word, '/', &first))
		return false;
	out->has_pid = word.at;
	return parse_id(first, &out->pid) && parse_id(out->has_pid ? word : first, &out->tid);
}

static bool parse_cpu(struct span word, uint32_t *cpu)
{
	return span_starts_with(word, "[") && span_ends_with(word, "]") &&
	       parse_id((struct span){ word.at + 1, word.len - 2 }, cpu);
}

static bool parse_time(struct span word, uint64_t *time)
{
	return span_ends_with(word, ":") &&
	       parse_seconds((struct span){ word.at, word.len - 1 }, time);
}

/* "2024-05-17 12:01:26.823799" is two such words. */
static bool is_time_of_day(struct span word)
{
	return (word.len == strlen("2024-05-17") && word.at[4] == '-' &&
		is_made_of(word, "0123456789-")) ||
	       (word.len > strlen("12:01:26.") && word.at[2] == ':' &&
		is_made_of(word, "0123456789:."));
}

/* -L prints the CPU without brackets. Only the columns tell it from a TID after a number. */
static bool parse_bare_cpu(struct span comm, struct span thread, struct span word, uint32_t *cpu)
{
	return word.len && span_end(thread) - span_end(comm) >= LEAST_TID_WIDTH &&
	       (span_end(word) - span_end(thread) == BARE_CPU_WIDTH) && parse_id(word, cpu);
}

static bool parse_after_comm(struct span rest, struct script_header *out)
{
	struct span thread = span_take_word(&rest), word = span_take_word(&rest);

	if (!parse_thread(thread, out))
		return false;
	if ((out->has_cpu = parse_cpu(word, &out->cpu) ||
			    parse_bare_cpu(out->comm, thread, word, &out->cpu)))
		word = span_take_word(&rest);
	if (is_made_of(word, "KUHGgMESp")) /* +misc */
		word = span_take_word(&rest);
	while (is_time_of_day(word))
		word = span_take_word(&rest);
	if ((out->has_time = parse_time(word, &out->time)))
		word = span_take_word(&rest);
	if ((out->has_period = parse_whole(word, &out->period)))
		word = span_take_word(&rest);
	out->is_sample = !span_starts_with(word, "PERF_RECORD_");
	if (!out->is_sample)
		out->event = word;
	else if (word.len > 1 && span_ends_with(word, ":") && !parse_time(word, &(uint64_t){ 0 }))
		out->event = (struct span){ word.at, word.len - 1 };
	else
		return false;
	/* +metric repeats the start of a sample's header. */
	out->is_sample &= out->has_period || !span_is(out->event, "metric");
	out->rest = rest.len ? span_between(span_end(word), span_end(rest)) : rest;
	return true;
}

/* A command may hold blanks and numbers, so it ends at the first place where the rest fits. */
bool script_parse_header(struct span line, struct script_header *out)
{
	struct span rest = line;

	for (struct span last = span_take_word(&rest);
	     rest.len && rest.at - line.at <= LONGEST_COMM; last = span_take_word(&rest)) {
		*out = (struct script_header){ .comm = span_between(line.at, span_end(last)) };
		if (parse_after_comm(rest, out)) {
			out->lacks_task = !out->has_time && span_contains(last, ".") &&
					  parse_time(last, &(uint64_t){ 0 });
			return true;
		}
	}
	return false;
}

static bool parse_hex(struct span text, uint64_t *value)
{
	*value = 0;
	if (!text.at || !text.len || text.len > 2 * sizeof(*value))
		return false;
	for (size_t i = 0; i < text.len; i++) {
		int digit = tolower((unsigned char)text.at[i]);

		if (!isxdigit(digit))
			return false;
		*value = *value << 4 | (uint64_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
	}
	return true;
}

/* Symbols and paths may both hold parentheses, but those of a path are balanced. */
static struct span take_dso(struct span *line)
{
	size_t open = line->len;
	int depth = 0;

	if (!span_ends_with(*line, ")"))
		return (struct span){ 0 };
	do {
		open--;
		depth += (line->at[open] == ')') - (line->at[open] == '(');
	} while (open && depth);
	if (!open || !isspace((unsigned char)line->at[open - 1]))
		return (struct span){ 0 };
	struct span dso = span_between(line->at + open + 1, line->at + line->len - 1);

	*line = span_trim((struct span){ line->at, open });
	return dso;
}

static struct span without_offset(struct span symbol)
{
	const char *plus = symbol.len ? memrchr(symbol.at, '+', symbol.len) : NULL;
	struct span offset = plus ? span_between(plus, symbol.at + symbol.len) : (struct span){ 0 };

	if (span_starts_with(offset, "+0x") && parse_hex(span_skip(offset, 3), &(uint64_t){ 0 }))
		symbol.len -= offset.len;
	return symbol;
}

bool script_parse_frame(struct span line, struct script_frame *out)
{
	out->dso = without_offset(take_dso(&line));
	if (!parse_hex(span_take_word(&line), &out->address))
		return false;
	out->symbol = without_offset(line);
	return true;
}

static bool starts_path(struct span text)
{
	return span_starts_with(text, " (/") || span_starts_with(text, " ([");
}

/* Fields without a label may follow a frame. It ends with its DSO, or else with its offset. */
static struct span up_to_end_of_frame(struct span rest)
{
	const char *end = NULL;
	int depth = 0;

	if (span_ends_with(rest, ")"))
		return rest;
	for (size_t i = 0; i + 1 < rest.len; i++) {
		if (rest.at[i] == '(' && (depth || (i && starts_path(span_skip(rest, i - 1)))))
			depth++;
		else if (rest.at[i] == ')' && depth && !--depth && rest.at[i + 1] == ' ')
			end = rest.at + i + 1;
	}
	for (struct span words = span_trim(rest); !end && words.len;) {
		struct span word = span_pop_word(&words);

		if (!span_contains(word, "/") && without_offset(word).len < word.len)
			end = span_end(word);
	}
	return end ? span_between(rest.at, end) : rest;
}

/* The last number that fills the columns of an address; a symbol may hold narrower ones. */
static const char *find_wide_address(struct span rest)
{
	const char *found = NULL, *previous_end = rest.at;

	for (struct span words = span_trim(rest); words.len;) {
		struct span word = span_take_word(&words);

		if (span_end(word) - previous_end >= ADDRESS_WIDTH &&
		    parse_hex(word, &(uint64_t){ 0 }))
			found = word.at;
		previous_end = span_end(word);
	}
	return found;
}

/* For text that has lost its columns. The last word is the symbol's, even if it is "add". */
static const char *find_last_address(struct span rest)
{
	struct span words = span_trim(rest);

	if (!take_dso(&words).len)
		return NULL;
	for (span_pop_word(&words); words.len;) {
		struct span word = span_pop_word(&words);

		if (parse_hex(word, &(uint64_t){ 0 }))
			return word.at;
	}
	return NULL;
}

bool script_find_frame(struct span rest, struct script_frame *out)
{
	rest = up_to_end_of_frame(rest);
	const char *start = find_wide_address(rest);

	if (!start)
		start = find_last_address(rest);
	return script_parse_frame(start ? span_between(start, span_end(rest)) : span_trim(rest),
				  out);
}

/* +disasm has no label but two tabs. So has a frame whose blanks were turned into tabs. */
static bool starts_assembly(struct span text)
{
	const size_t shortest_such_address = 8;

	if (!span_starts_with(text, "\t\t") || text.len < 3 || !isalpha((unsigned char)text.at[2]))
		return false;
	text = span_trim(text);
	struct span word = span_take_word(&text);

	return word.len < shortest_such_address || !parse_hex(word, &(uint64_t){ 0 });
}

static bool starts_extras(struct span text)
{
	if (text.at[0] == '\t')
		return starts_assembly(text);
	return text.at[0] == ' ' && text.len > 1 && isalpha((unsigned char)text.at[1]) &&
	       (span_starts_with(text, " ABI:") || span_starts_with(text, " ilen: ") ||
		span_starts_with(text, " insn: ") || span_starts_with(text, " IPC: "));
}

struct span script_without_extras(struct span line)
{
	for (size_t i = 0; i < line.len; i++)
		if (line.at[i] <= ' ' && starts_extras(span_skip(line, i)))
			return (struct span){ line.at, i };
	return line;
}

static bool is_page_size(struct span word)
{
	return span_is(word, "N/A") ||
	       (word.len > 1 && is_made_of((struct span){ word.at, word.len - 1 }, "0123456789") &&
		is_made_of(span_skip(word, word.len - 1), "BKMGT"));
}

/* [PHYSICAL-ADDRESS] [PAGE-SIZE...] */
static bool describes_pages(struct span words)
{
	struct span word = span_pop_word(&words);

	while (is_page_size(word))
		word = span_pop_word(&words);
	return !words.len && (!word.len || parse_hex(word, &(uint64_t){ 0 }));
}

/* +brstackinsn prints a tab, an address of full length and a tab before each instruction. */
static bool is_instruction(struct span line)
{
	return line.len > ADDRESS_WIDTH && line.at[0] == '\t' && line.at[ADDRESS_WIDTH] == '\t';
}

bool script_is_extra(struct span line, bool after_frames)
{
	bool is_code = line.len > 1 && line.at[0] == '|' && isdigit((unsigned char)line.at[1]);

	if (is_code || is_instruction(line))
		return true;
	/* After a call chain, the sample's other fields take the place of the empty line. */
	return after_frames && span_starts_with(line, " ") &&
	       (describes_pages(span_trim(line)) || span_contains(line, "/-/-/"));
}
