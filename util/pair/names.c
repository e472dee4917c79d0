#include "util/pair/names.h"

#include "util/symbol/demangle.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define RUST_HASH_DIGITS 16

static bool strip(struct span *text, const char *suffix)
{
	if (!span_ends_with(*text, suffix))
		return false;
	text->len -= strlen(suffix);
	return true;
}

/* Takes a run of `characters` off the end, and returns its length. */
static size_t strip_run(struct span *text, const char *characters)
{
	size_t len = text->len;

	while (text->len && strchr(characters, text->at[text->len - 1]))
		text->len--;
	return len - text->len;
}

static size_t leading_run(struct span text, const char *characters)
{
	size_t len = 0;

	while (len < text.len && strchr(characters, text.at[len]))
		len++;
	return len;
}

static const char *find(struct span text, const char *needle)
{
	return text.len ? memmem(text.at, text.len, needle, strlen(needle)) : NULL;
}

/* Takes off one .WORD or .WORD.DIGITS. */
static bool strip_bare_suffix(struct span *symbol)
{
	static const char *const words[] = { ".isra",	  ".constprop",	 ".part",
					     ".cold",	  ".warm",	 ".llvm",
					     ".lto_priv", ".localalias", ".specialized",
					     ".__uniq" };
	struct span rest = *symbol;

	if (strip_run(&rest, DIGITS) && !strip(&rest, "."))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strip(&rest, words[i]) && rest.len) {
			*symbol = rest;
			return true;
		}
	}
	return false;
}

static struct span without_clone_suffixes(struct span symbol)
{
	for (;;) {
		struct span rest = symbol;

		if (strip_bare_suffix(&symbol))
			continue;
		if (!strip(&rest, "]") || !strip_bare_suffix(&rest))
			return symbol;
		while (strip_bare_suffix(&rest))
			;
		if (!strip(&rest, " [clone "))
			return symbol;
		symbol = rest;
	}
}

/* A version is named in capitals, as in GLIBC_2.34; @plt marks other code and stays. */
static struct span without_version(struct span symbol)
{
	struct span rest = symbol;
	size_t len =
		strip_run(&rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._" DIGITS);
	struct span version = span_skip(symbol, rest.len);

	if (!len || !strip_run(&rest, "@") || !rest.len || span_is(version, "plt"))
		return symbol;
	return isupper((unsigned char)version.at[0]) || memchr(version.at, '.', len) ? rest
										     : symbol;
}

static struct span without_rust_hash(struct span symbol)
{
	struct span rest = symbol;

	return strip_run(&rest, HEX_DIGITS) == RUST_HASH_DIGITS && strip(&rest, "::h") ? rest
										       : symbol;
}

/* glibc picks one of many versions for the CPU, named like __memmove_avx_unaligned_erms. */
static struct span libc_family(struct span symbol)
{
	static const char cpus[] = "sse ssse3 avx evex erms generic sve simd asimd a64fx neon mops "
				   "falkor thunderx kunpeng emag zva64 power ppc";
	static const char families[] =
		"memchr memcmp memcmpeq memcpy memmove mempcpy memrchr memset rawmemchr stpcpy "
		"stpncpy strcasecmp strcasecmp_l strcat strchr strchrnul strcmp strcpy strcspn "
		"strlen strncasecmp strncasecmp_l strncat strncmp strncpy strnlen strpbrk strrchr "
		"strspn strstr wcschr wcscmp wcscpy wcslen wcsncmp wcsnlen wcsrchr wmemchr wmemcmp "
		"wmemset memcpy_chk memmove_chk mempcpy_chk memset_chk";
	struct span names = span_of(families), family, cpu;

	if (!span_starts_with(symbol, "__"))
		return symbol;
	while (span_next(&names, ' ', &family)) {
		size_t len = strlen("__") + family.len;

		if (symbol.len <= len || symbol.at[len] != '_' ||
		    memcmp(symbol.at + 2, family.at, family.len) != 0)
			continue;
		for (struct span rest = span_of(cpus); span_next(&rest, ' ', &cpu);)
			if (symbol.len > len + cpu.len &&
			    !memcmp(symbol.at + len + 1, cpu.at, cpu.len))
				return span_is(family, "memcpy") ? span_of("memmove") : family;
	}
	return symbol;
}

/* glibc's memcpy is its memmove, also in the version that it keeps for old programs. */
static struct span without_glibc_memcpy(struct span symbol)
{
	return span_starts_with(symbol, "memcpy@GLIBC_") ||
			       span_starts_with(symbol, "memcpy@@GLIBC_")
		       ? span_of("memmove")
		       : symbol;
}

/* Foo$$Lambda$12/0x0000000800c0a000.run and Foo.lambda$main$3 count in order of loading. */
static void add_without_lambda_numbers(struct strbuf *out, struct span symbol)
{
	const char *class = find(symbol, "$$Lambda"), *method = find(symbol, "lambda$");

	if (class) {
		struct span rest = span_between(class + strlen("$$Lambda"), symbol.at + symbol.len);

		strbuf_add(out, span_between(symbol.at, rest.at));
		rest = span_skip(rest, leading_run(rest, "$" DIGITS));
		if (span_starts_with(rest, "/0x") || span_starts_with(rest, ".0x"))
			rest = span_skip(rest, 3 + leading_run(span_skip(rest, 3), HEX_DIGITS));
		else if (span_starts_with(rest, "/"))
			rest = span_skip(rest, 1 + leading_run(span_skip(rest, 1), DIGITS));
		symbol = rest;
	} else if (method) {
		struct span rest = span_between(method + strlen("lambda$"), symbol.at + symbol.len);
		const char *dollar = find(rest, "$");
		size_t digits = 0;

		if (dollar) {
			rest = span_between(dollar + 1, rest.at + rest.len);
			digits = leading_run(rest, DIGITS);
		}
		if (digits) {
			strbuf_add(out, span_between(symbol.at, dollar));
			symbol = span_skip(rest, digits);
		}
	}
	strbuf_add(out, symbol);
}

/* Folded stacks mark kernel, JIT, inlined and waker frames with _[k], _[j], _[i] or _[w]. */
static struct span take_annotation(struct span *symbol)
{
	struct span rest = *symbol;

	if (!strip(&rest, "]") || strip_run(&rest, "kjiw") != 1 || !strip(&rest, "_["))
		return (struct span){ 0 };
	struct span annotation = span_skip(*symbol, rest.len);

	*symbol = rest;
	return annotation;
}

/* Replaces a name with what a rule made of it. Returns that rule if the two differ. */
static rule_set apply(enum pair_rule rule, struct span *name, struct span result)
{
	bool is_same =
		result.len == name->len && (result.at == name->at || span_equal(result, *name));

	*name = result;
	return is_same ? 0 : RULE_BIT(rule);
}

rule_set symbol_stable_name(struct strbuf *out, struct span symbol)
{
	struct span annotation = take_annotation(&symbol);
	struct strbuf plain = { 0 }, demangled = { 0 };
	size_t start = out->len;
	rule_set rules = 0;

	rules |= apply(RULE_LIBC_VARIANT, &symbol, without_glibc_memcpy(symbol));
	rules |= apply(RULE_VERSION, &symbol, without_version(symbol));
	rules |= apply(RULE_CLONE, &symbol, without_clone_suffixes(symbol));
	strbuf_add(&plain, symbol);
	symbol_demangle(&demangled, strbuf_str(&plain));
	rules |= apply(RULE_MANGLING, &symbol, strbuf_span(&demangled));
	rules |= apply(RULE_RUST_HASH, &symbol, without_rust_hash(symbol));
	rules |= apply(RULE_LIBC_VARIANT, &symbol, libc_family(symbol));
	add_without_lambda_numbers(out, symbol);
	rules |= apply(RULE_LAMBDA, &symbol, span_skip(strbuf_span(out), start));
	strbuf_add(out, annotation);
	strbuf_release(&plain);
	strbuf_release(&demangled);
	return rules;
}

rule_set operation_stable_name(struct strbuf *out, struct span name)
{
	static const char lead[] = " at 0x";
	rule_set rules = 0;

	for (const char *at; (at = find(name, lead));) {
		struct span rest = span_between(at + strlen(lead), span_end(name));
		size_t digits = leading_run(rest, HEX_DIGITS "ABCDEF");
		bool is_address = digits && span_starts_with(span_skip(rest, digits), ">");

		strbuf_add(out, span_between(name.at, is_address ? at : rest.at));
		name = span_skip(rest, is_address ? digits : 0);
		rules |= is_address ? RULE_BIT(RULE_ADDRESS) : 0;
	}
	strbuf_add(out, name);
	return rules;
}

struct span symbol_bare_name(struct span symbol)
{
	struct span rest = without_clone_suffixes(without_version(symbol)), whole = rest;
	int depth = 0;

	strip_run(&rest, "& ");
	strip(&rest, " const");
	if (!span_ends_with(rest, ")"))
		return whole;
	do {
		char c = rest.at[--rest.len];

		depth += (c == ')') - (c == '(');
	} while (rest.len && depth);
	if (!rest.len)
		return whole;

	/* A template's name starts with its return type. */
	for (size_t i = rest.len; span_ends_with(rest, ">") && i--;) {
		depth += (rest.at[i] == '>' || rest.at[i] == ')') -
			 (rest.at[i] == '<' || rest.at[i] == '(');
		if (rest.at[i] == ' ' && !depth)
			return span_skip(rest, i + 1);
	}
	return rest;
}

struct span object_name(struct span path)
{
	const char *slash = path.len && path.at[0] != '[' ? memrchr(path.at, '/', path.len) : NULL;

	return slash ? span_between(slash + 1, path.at + path.len) : path;
}

bool object_is_generated(struct span name)
{
	struct span rest = name;

	/* perf inject --jit makes jitted-PID-N.so of each function. */
	return span_starts_with(name, JIT_OBJECT) ||
	       (strip(&rest, ".so") && strip_run(&rest, DIGITS "-") > 1 && span_is(rest, "jitted"));
}

/* As in libLLVM-14 or libpython3.11, but not the digit that makes libz3 another library. */
static struct span without_library_version(struct span name)
{
	struct span rest = name;
	size_t len = strip_run(&rest, DIGITS ".");

	if (len && (strip(&rest, "-") || memchr(name.at + name.len - len, '.', len)) && rest.len)
		return rest;
	return name;
}

static struct span without_hash(struct span name)
{
	struct span rest = name;
	size_t len = strip_run(&rest, HEX_DIGITS);

	return (len == 8 || len == 16) && strip(&rest, "-") ? rest : name;
}

void object_stem(struct strbuf *out, struct span name)
{
	const char *library = find(name, ".so."), *tag = find(name, ".cpython-");

	if (library)
		name = span_between(name.at, library + strlen(".so"));
	bool is_library = strip(&name, ".so");

	if (tag && tag < name.at + name.len)
		name = span_between(name.at, tag);
	name = without_hash(name);
	strbuf_add(out, is_library ? without_library_version(name) : name);
	if (is_library)
		strbuf_addstr(out, ".so");
}
