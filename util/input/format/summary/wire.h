/*
 * The values that a summary is made of, in a form that is the same on every host. Taking one
 * that is cut or malformed sets the cursor's `overrun`.
 */
#ifndef UTIL_INPUT_FORMAT_SUMMARY_WIRE_H
#define UTIL_INPUT_FORMAT_SUMMARY_WIRE_H

#include "util/base/number.h"
#include "util/base/strbuf.h"
#include "util/io/cursor.h"

void wire_put_word(struct strbuf *out, uint64_t value);
void wire_put_wide(struct strbuf *out, unsigned __int128 value);
void wire_put_real(struct strbuf *out, double value);
void wire_put_number(struct strbuf *out, number value);
void wire_put_text(struct strbuf *out, struct span text);
void wire_put_string(struct strbuf *out, const char *text); /* NULL is written as "" */

uint64_t wire_word(struct cursor *in);
unsigned __int128 wire_wide(struct cursor *in);
double wire_real(struct cursor *in);
number wire_number(struct cursor *in);

/* Borrowed from the cursor's bytes, and always followed by a NUL. */
struct span wire_text(struct cursor *in);

/* A word that must not be above `most`. */
uint64_t wire_at_most(struct cursor *in, uint64_t most);

/* The length of a list, which the remaining bytes must be able to hold. */
size_t wire_count(struct cursor *in);

/* Unless `holds`, ends the reading as an overrun does. Returns whether all is well so far. */
bool wire_expect(struct cursor *in, bool holds);

#endif
