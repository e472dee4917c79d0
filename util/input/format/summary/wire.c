#include "util/input/format/summary/wire.h"

#include <endian.h>
#include <math.h>

void wire_put_word(struct strbuf *out, uint64_t value)
{
	uint64_t stored = htole64(value);

	strbuf_add(out, (struct span){ (const char *)&stored, sizeof(stored) });
}

void wire_put_wide(struct strbuf *out, unsigned __int128 value)
{
	wire_put_word(out, (uint64_t)value);
	wire_put_word(out, (uint64_t)(value >> 64));
}

void wire_put_real(struct strbuf *out, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	wire_put_word(out, bits);
}

/* Two doubles hold 106 bits, so any 64-bit integer survives, whatever a long double is. */
void wire_put_number(struct strbuf *out, number value)
{
	double nearest = (double)value;

	wire_put_real(out, nearest);
	wire_put_real(out, isfinite(nearest) ? (double)(value - nearest) : 0);
}

void wire_put_text(struct strbuf *out, struct span text)
{
	wire_put_word(out, text.len);
	strbuf_add(out, text);
	strbuf_addch(out, '\0');
}

void wire_put_string(struct strbuf *out, const char *text)
{
	wire_put_text(out, span_of(text));
}

bool wire_expect(struct cursor *in, bool holds)
{
	if (!holds)
		*in = (struct cursor){ .rest.at = in->rest.at, .overrun = true };
	return !in->overrun;
}

uint64_t wire_word(struct cursor *in)
{
	return le64toh(take_u64(in));
}

unsigned __int128 wire_wide(struct cursor *in)
{
	uint64_t low = wire_word(in);

	return (unsigned __int128)wire_word(in) << 64 | low;
}

double wire_real(struct cursor *in)
{
	uint64_t bits = wire_word(in);
	double value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

number wire_number(struct cursor *in)
{
	number nearest = wire_real(in);

	return nearest + wire_real(in);
}

struct span wire_text(struct cursor *in)
{
	struct span text = take_bytes(in, wire_word(in)), end = take_bytes(in, 1);

	return wire_expect(in, end.len && !end.at[0]) ? text : span_of("");
}

uint64_t wire_at_most(struct cursor *in, uint64_t most)
{
	uint64_t value = wire_word(in);

	return wire_expect(in, value <= most) ? value : 0;
}

size_t wire_count(struct cursor *in)
{
	return wire_at_most(in, in->rest.len / sizeof(uint64_t));
}
