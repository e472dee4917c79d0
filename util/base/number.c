#include "util/base/number.h"

#include "util/base/digits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Keeps sums of squares far from overflow. */
#define LARGEST_INPUT 1e100

/* Nearly every number in a trace is a short run of digits, which needs no strtod(). */
static bool parse_digits(struct span text, number *out)
{
	bool negative = text.at[0] == '-';
	uint64_t value = 0, eight;

	text = span_skip(text, negative);
	if (!text.len)
		return false;
	for (int i = 0; i < 2 && text.len >= 8; i++, text = span_skip(text, 8)) {
		if (!digits_parse_word(text.at, 8, &eight))
			return false;
		value = value * 100000000 + eight;
	}
	for (size_t i = 0; i < text.len; i++) {
		unsigned digit = (unsigned)(text.at[i] - '0');

		if (digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return false;
	}
	*out = negative ? 0 - (number)value : (number)value;
	return true;
}

bool number_parse(struct span text, number *out)
{
	char copy[128], *end;

	if (!text.len || text.len >= sizeof(copy))
		return false;
	if (parse_digits(text, out))
		return true;
	memcpy(copy, text.at, text.len);
	copy[text.len] = '\0';
	if (strspn(copy, "0123456789+-.eE") != text.len)
		return false;
	double value = strtod(copy, &end);

	if (*end || fabs(value) >= LARGEST_INPUT)
		return false;
	*out = value;
	return true;
}

bool number_parse_size(struct span text, size_t *out)
{
	number value;

	if (!number_parse(text, &value) || !number_is_whole(value) || value < 0 || value > SIZE_MAX)
		return false;
	*out = (size_t)value;
	return true;
}

void number_format_exact(struct strbuf *out, number value)
{
	char text[32];

	if (number_is_whole(value)) {
		strbuf_addf(out, "%s%llu", value < 0 ? "-" : "", (unsigned long long)fabsl(value));
		return;
	}
	for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, (double)value);
		if (strtod(text, NULL) == (double)value)
			break;
	}
	strbuf_addstr(out, text);
}

void number_format_grouped(struct strbuf *out, number whole)
{
	char digits[32];
	int len = snprintf(digits, sizeof(digits), "%llu", (unsigned long long)fabsl(whole));

	if (whole < 0)
		strbuf_addch(out, '-');
	for (int i = 0; i < len; i++) {
		if (i && (len - i) % 3 == 0)
			strbuf_addch(out, ',');
		strbuf_addch(out, digits[i]);
	}
}

void number_format_count(struct strbuf *out, uint64_t count, const char *noun)
{
	const char *plural = span_ends_with(span_of(noun), "s") ? "es" : "s";

	number_format_grouped(out, count);
	strbuf_addf(out, " %s%s", noun, count == 1 ? "" : plural);
}
