/*
 * A binary's call frame information (CFI), as a rule for each address. libdw finds and interprets
 * it, which is slow, so each rule is kept in a form that is quick to follow.
 */
#ifndef UTIL_SYMBOL_UNWIND_RULES_H
#define UTIL_SYMBOL_UNWIND_RULES_H

#include "util/symbol/unwind/expression.h"

/* How to find one of the caller's registers. */
struct recovery {
	const struct expression *expression; /* if NULL, the result is the CFA plus `offset` */
	uint64_t offset;
	unsigned target;
	bool is_saved; /* the result is not the value, but its address in the stack */
};

/* How to get from a frame to its caller's. The CFA is the caller's stack pointer at the call. */
struct frame_rule {
	const struct expression *cfa; /* if NULL, it is a register plus an offset */
	uint64_t cfa_offset;
	unsigned cfa_register;
	unsigned return_register; /* holds the return address, once it has been recovered */
	bool is_outermost;
	bool returns_from_signal; /* so its caller was interrupted, and made no call */
	unsigned nr_recoveries;	  /* the other registers are unchanged */
	struct recovery recoveries[];
};

/* Use a table from one thread at a time. */
struct rule_table;

/* The strings must outlive it. `symbols_path` may be NULL. */
struct rule_table *rule_table_new(const char *code_path, const char *symbols_path,
				  const char *build_id);
void rule_table_free(struct rule_table *table);

/* The rule at a link-time address, or NULL. It never changes, and lasts as long as the table. */
const struct frame_rule *rule_table_find(struct rule_table *table, uint64_t address);

/* The file whose compressed rules were needed and could not be unpacked; or NULL. */
const char *rule_table_unreadable(const struct rule_table *table);

#endif
