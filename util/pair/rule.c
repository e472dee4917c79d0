#include "util/pair/rule.h"

/* clang-format off */
const struct rule_words pair_rules[NR_PAIR_RULES] = {
	[RULE_ALIAS] = { "alias", "alias", "the names match a pattern of --alias" },
	[RULE_SAME_CODE] = { "same_code", "renamed function", "one is gone, one is new, and their machine code is the same or nearly so" },
	[RULE_SAME_CALLS] = { "same_calls", "renamed function", "one is gone, one is new, and they have the same callers and callees" },
	[RULE_OBJECT_STEM] = { "object_stem", "renamed object", "the stem is the same, without a version or hash" },
	[RULE_EXECUTABLE] = { "executable", "the executable", "each is the main program of its side" },
	[RULE_JIT_PID] = { "jit_pid", "JIT pid", "generated code pairs without the number of its process" },
	[RULE_MOVED] = { "moved_symbol", "moved symbol", "its only unpaired namesake is in another object" },
	[RULE_CLONE] = { "clone_suffix", "clone suffix", "a compiler's copy or part of a function is that function" },
	[RULE_VERSION] = { "symbol_version", "symbol version", "a symbol pairs without its @VERSION" },
	[RULE_LIBC_VARIANT] = { "libc_variant", "libc variant", "libc's versions of a function for each CPU are one" },
	[RULE_RUST_HASH] = { "rust_hash", "Rust hash", "a symbol pairs without the hash at its end" },
	[RULE_LAMBDA] = { "numbered_lambda", "numbered lambda", "a JVM lambda pairs without its number" },
	[RULE_ADDRESS] = { "address", "address", "a name pairs without the address of its object" },
	[RULE_SOURCE_PLACE] = { "source_place", "place in the source", "a script's function pairs without its folder and line" },
	[RULE_CLOSURE] = { "closure", "C++ lambda", "compilers spell and number lambdas differently" },
	[RULE_RUST_MANGLING] = { "rust_mangling", "Rust's two manglings", "only one of them keeps generic arguments" },
	[RULE_LIBC_ALIAS] = { "libc_alias", "libc's inner name", "debug files give libc's functions other names" },
	[RULE_MANGLING] = { "mangling", "mangling", "names are compared demangled" },
	[RULE_UNRESOLVED] = { "unresolved", "joined into [unresolved]", "a side lacks most of the object's symbols" },
};
/* clang-format on */
