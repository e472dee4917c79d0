#include "util/pair/loosen.h"

#include "util/base/alloc.h"

enum edit {
	FOLDER,
	SCRIPT_LINE,
	SCRIPT_POSITION,
	PYTHON_LINE,
	GCC_LAMBDA,
	CLANG_LAMBDA,
	RUST_GENERICS,
	RUST_TRAIT_IMPL,
	RUST_OWN_IMPL,
	RUST_CLOSURE,
	LIBC_PREFIX,
	LIBC_FREE,
	NR_EDITS,
};

_Static_assert(NR_EDITS <= MOST_EDITS, "a loosener has a pattern for each edit");

#define EDIT(edit) (1U << (edit))
#define SCRIPT "\\.[cm]?[jt]sx?"
#define PARAMETERS "(\\((?:[^()]++|(?1))*+\\))"

/* clang-format off */
static const struct {
	const char *needle; /* a name without it is spared the pattern */
	const char *pattern, *model;
} edits[NR_EDITS] = {
	/* JS:*score /src/app.js:3:15, score (/src/app.py:12), py::score:/src/app.py, src/app.py(12): score */
	[FOLDER] = { "/", "(?<![^ (:])(?:file://)?(?:/[^():]*|[^ ():]*)/(?=[^ /():]+(?:" SCRIPT "|\\.py)\\b)", "" },
	[SCRIPT_LINE] = { ":", "(" SCRIPT "):\\d+(?=:\\d)", "\\1:" },
	[SCRIPT_POSITION] = { ":", "(" SCRIPT ")(?::\\d+)+", "\\1" },
	[PYTHON_LINE] = { ".py", "(\\.py(?::[^\\d :][^ :]*)?)(?::\\d+|\\(\\d+\\))", "\\1" },

	/* main::{lambda(int)#1}, main::'lambda0'(int) and main::$_0 */
	[GCC_LAMBDA] = { "lambda", "\\{lambda" PARAMETERS "#\\d+\\}|'lambda\\d*'(?1)", "{lambda}" },
	[CLANG_LAMBDA] = { "$_", "(?<!\\w)\\$_\\d+", "{lambda}" },

	/* Vec<T,A>::push and <Vec<u8>>::push; num::<impl Display for u8>::fmt and <u8 as Display>::fmt */
	[RUST_GENERICS] = { "<", "(?:(?<=\\w)|::(?!<impl ))(<(?:->|[^<>]|(?1))*+>)", "" },
	[RUST_TRAIT_IMPL] = { "<impl ", "^(?:\\w+::)*<impl ([^ ]+) for ([^<>]+)>::", "<\\2 as \\1>::" },
	[RUST_OWN_IMPL] = { ">::", "^(?:\\w+::)*<(?:impl )?([^ <>]+)>::", "\\1::" },
	[RUST_CLOSURE] = { "{closure", "\\{\\{closure\\}\\}|\\{closure#\\d+\\}", "{closure}" },

	[LIBC_PREFIX] = { "__", "^(?:__GI_+(?:libc_)?|__libc_)", "" },
	[LIBC_FREE] = { "cfree", "^cfree$", "free" },
};
/* clang-format on */

static bool is_rust_v0(const char *name)
{
	const char *generics = strstr(name, "::<");

	return (generics && !span_starts_with(span_of(generics), "::<impl ")) ||
	       strstr(name, "{closure#");
}

/* V8 gives the place where a function starts, but py-spy the line that was running. */
const struct loosening loosenings[] = {
	{ RULE_SOURCE_PLACE, EDIT(FOLDER), REACH_UNIQUE },
	{ RULE_SOURCE_PLACE, EDIT(FOLDER) | EDIT(SCRIPT_LINE), REACH_UNIQUE },
	{ RULE_SOURCE_PLACE, EDIT(SCRIPT_POSITION), REACH_LEFTOVERS },
	{ RULE_SOURCE_PLACE, EDIT(FOLDER) | EDIT(SCRIPT_POSITION), REACH_LEFTOVERS },
	{ RULE_SOURCE_PLACE, EDIT(PYTHON_LINE), REACH_PAIRED_TOO },
	{ RULE_SOURCE_PLACE, EDIT(FOLDER) | EDIT(PYTHON_LINE), REACH_PAIRED_TOO },
	{ RULE_CLOSURE, EDIT(GCC_LAMBDA) | EDIT(CLANG_LAMBDA), REACH_LEFTOVERS },
	{ RULE_RUST_MANGLING,
	  EDIT(RUST_GENERICS) | EDIT(RUST_TRAIT_IMPL) | EDIT(RUST_OWN_IMPL) | EDIT(RUST_CLOSURE),
	  REACH_LEFTOVERS, is_rust_v0 },
	{ RULE_LIBC_ALIAS, EDIT(LIBC_PREFIX) | EDIT(LIBC_FREE), REACH_UNIQUE },
	{ 0 },
};

struct span loosen(struct loosener *loosener, const struct loosening *step, const char *name)
{
	const char *text = name;
	struct error err;

	for (enum edit edit = 0; edit < NR_EDITS; edit++) {
		if (!(step->edits & EDIT(edit)) || !strstr(text, edits[edit].needle))
			continue;

		struct strbuf *result = &loosener->texts[text == loosener->texts[0].at];
		struct regex **pattern = &loosener->patterns[edit];

		if (!*pattern)
			*pattern = must_alloc(regex_compile(span_of(edits[edit].pattern), &err));
		strbuf_reset(result);
		regex_replace(*pattern, span_of(text), edits[edit].model, result);
		text = strbuf_str(result);
	}
	return span_of(text);
}

bool may_be_loosened(struct span names)
{
	static const char *const signs[] = { ".py",  ".js",    ".ts", ".cjs", ".mjs",	  ".cts",
					     ".mts", "lambda", "$_",  "::<",  "{closure", "cfree" };

	for (const char *at = names.at; at < span_end(names); at += strlen(at) + 1) {
		if (*at == '_') /* it may be mangled, or one of libc's inner names */
			return true;
		for (const char *sign = at; (sign = strpbrk(sign, ".l$:{c")); sign++)
			for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
				if (*sign == *signs[i] && sign[1] == signs[i][1] &&
				    !strncmp(sign, signs[i], strlen(signs[i])))
					return true;
	}
	return false;
}

void loosener_release(struct loosener *loosener)
{
	for (size_t i = 0; i < ARRAY_SIZE(loosener->patterns); i++)
		regex_free(loosener->patterns[i]);
	strbuf_release(&loosener->texts[0]);
	strbuf_release(&loosener->texts[1]);
}
