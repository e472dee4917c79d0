/* What stays the same about the name of a function or a binary from one build to the next. */
#ifndef UTIL_PAIR_NAMES_H
#define UTIL_PAIR_NAMES_H

#include "util/base/strbuf.h"
#include "util/pair/rule.h"

/* The symbol of every address that has none. */
#define UNRESOLVED "[unresolved]"

/* The name of the code that a process generated starts with this, and ends with its pid. */
#define JIT_OBJECT "[JIT]"

/*
 * Adds `symbol` without its ELF version, its compiler's clone suffixes and its Rust hash, demangled
 * with its parameters. It may be mangled or not. libc's variants for each CPU become one name, and
 * so do the JVM's numbered lambdas. Returns the rules that changed it.
 */
rule_set symbol_stable_name(struct strbuf *out, struct span symbol);

/* Adds the name of a trace's span without the addresses in it, as of Python's <Foo at 0x7f00>. */
rule_set operation_stable_name(struct strbuf *out, struct span name);

/* A demangled name without its parameters, its suffixes and a template's return type. */
struct span symbol_bare_name(struct span symbol);

/* The base name of a path. A name in brackets, such as [vdso], stays whole. */
struct span object_name(struct span path);

/* Is it code that a process generated, which has the pid in its name? */
bool object_is_generated(struct span name);

/* Adds an object's name without its version or hash: libz.so for libz.so.1.2.13. */
void object_stem(struct strbuf *out, struct span name);

#endif
