#include "util/input/format/perf/script-line.h"

#include "util/input/format/perf/decimal.h"

#include <ctype.h>

/* The kernel allows 15 bytes, but Java threads are sometimes given their full names. */
#define LONGEST_COMM 128

/* Takes the first word off `rest`, which must be trimmed and stays so. */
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

static bool parse_after_comm(struct span rest, struct script_header *out)
{
	if (!parse_thread(span_take_word(&rest), out))
		return false;
	struct span word = span_take_word(&rest);

	if ((out->has_cpu = parse_cpu(word, &out->cpu)))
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
	out->rest = rest;
	return true;
}

/* A command may hold blanks and numbers, so it ends at the first place where the rest fits. */
bool script_parse_header(struct span line, struct script_header *out)
{
	struct span rest = line;

	for (span_take_word(&rest); rest.len && rest.at - line.at <= LONGEST_COMM;
	     span_take_word(&rest)) {
		*out = (struct script_header){ .comm = span_trim(span_between(line.at, rest.at)) };
		if (parse_after_comm(rest, out))
			return true;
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
	out->dso = take_dso(&line);
	if (!parse_hex(span_take_word(&line), &out->address))
		return false;
	out->symbol = without_offset(line);
	return true;
}

bool script_find_frame(struct span rest, struct script_frame *out)
{
	struct span words = rest;
	struct span dso = take_dso(&words), symbol_end = words;

	if (!dso.len)
		return script_parse_frame(rest, out);
	/* The last word belongs to the symbol, even if it reads as a number: "add". */
	for (span_pop_word(&words); words.len;) {
		struct span word = span_pop_word(&words);

		if (parse_hex(word, &out->address)) {
			out->dso = dso;
			out->symbol = without_offset(span_trim(
				span_between(word.at + word.len, symbol_end.at + symbol_end.len)));
			return true;
		}
	}
	return script_parse_frame(rest, out);
}
