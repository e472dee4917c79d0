/* The rules by which pairing gives two spellings one name. */
#ifndef UTIL_PAIR_RULE_H
#define UTIL_PAIR_RULE_H

#include <stdint.h>

/* Where several apply to one name, the first counts as the main one. */
enum pair_rule {
	RULE_ALIAS,
	RULE_SAME_CODE,
	RULE_SAME_CALLS,
	RULE_OBJECT_STEM,
	RULE_EXECUTABLE,
	RULE_JIT_PID,
	RULE_MOVED,
	RULE_CLONE,
	RULE_VERSION,
	RULE_LIBC_VARIANT,
	RULE_RUST_HASH,
	RULE_LAMBDA,
	RULE_ADDRESS,
	RULE_SOURCE_PLACE,
	RULE_CLOSURE,
	RULE_RUST_MANGLING,
	RULE_LIBC_ALIAS,
	RULE_MANGLING,
	RULE_UNRESOLVED,
	NR_PAIR_RULES,
};

typedef uint32_t rule_set;
#define RULE_BIT(rule) ((rule_set)1 << (rule))

struct rule_words {
	const char *id; /* for programs, so it never changes */
	const char *title, *meaning;
};

extern const struct rule_words pair_rules[NR_PAIR_RULES];

/* Of a set that is not empty. */
static inline enum pair_rule main_rule(rule_set rules)
{
	return (enum pair_rule)__builtin_ctz(rules);
}

#endif
