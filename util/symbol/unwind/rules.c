#include "util/symbol/unwind/rules.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"
#include "util/symbol/locate.h"

#include <dwarf.h>

struct rule_table {
	const char *symbols_path, *build_id;
	struct located code;
	Dwarf_CFI *eh_frame;

	/* Few binaries need their .debug_frame, so it is opened when .eh_frame first has a gap. */
	bool sought_debug_frame, is_unreadable;
	struct located debug;
	Dwarf *dwarf;

	struct dict addresses;
	ARRAY(const struct frame_rule *) rules; /* by id in `addresses` */
	struct arena memory;
};

struct rule_table *rule_table_new(const char *code_path, const char *symbols_path,
				  const char *build_id)
{
	struct rule_table *table = must_calloc(1, sizeof(*table));

	table->symbols_path = symbols_path;
	table->build_id = build_id;
	locate_at(&table->code, must_strdup(code_path), build_id);
	if (table->code.path)
		table->eh_frame = dwarf_getcfi_elf(table->code.file.elf);
	return table;
}

void rule_table_free(struct rule_table *table)
{
	if (!table)
		return;
	dwarf_end(table->dwarf);
	dwarf_cfi_end(table->eh_frame);
	located_release(&table->debug);
	located_release(&table->code);
	dict_release(&table->addresses);
	array_release(&table->rules);
	arena_release(&table->memory);
	free(table);
}

static bool is_debug_frame(struct span section)
{
	return span_ends_with(section, "debug_frame");
}

static void open_debug_frame(struct rule_table *table, const char *path)
{
	struct elf_file *file = &table->debug.file;

	if (table->debug.path || !path)
		return;
	locate_at(&table->debug, must_strdup(path), table->build_id);
	if (!table->debug.path)
		return;
	if (!elf_file_has(file, ".debug_frame") && !elf_file_has(file, ".zdebug_frame")) {
		located_release(&table->debug);
		return;
	}
	table->is_unreadable = !elf_file_unpack(file, ".debug_frame", &table->memory);
	elf_file_hide_dwarf(file, is_debug_frame);
	if (!table->is_unreadable)
		table->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

/* The caller frees it. */
static Dwarf_Frame *ask_libdw(struct rule_table *table, uint64_t address)
{
	Dwarf_Frame *frame;

	if (dwarf_cfi_addrframe(table->eh_frame, address, &frame) == 0)
		return frame;
	if (!table->sought_debug_frame) {
		table->sought_debug_frame = true;
		open_debug_frame(table, table->code.path);
		open_debug_frame(table, table->symbols_path);
	}
	return dwarf_cfi_addrframe(dwarf_getcfi(table->dwarf), address, &frame) == 0 ? frame : NULL;
}

static const struct expression *keep_expression(struct rule_table *table, const Dwarf_Op *ops,
						size_t nr_ops)
{
	struct expression *expression;

	/* An empty expression has no value, which is also the fate of one that is too long. */
	nr_ops = nr_ops > MOST_OPERATIONS ? 0 : nr_ops;
	expression = arena_alloc(&table->memory, sizeof(*expression) + nr_ops * sizeof(*ops));
	for (; expression->nr_ops < nr_ops; expression->nr_ops++)
		expression->ops[expression->nr_ops] = ops[expression->nr_ops];
	return expression;
}

static void read_cfa(struct rule_table *table, Dwarf_Frame *frame, struct frame_rule *rule)
{
	Dwarf_Op *ops = NULL;
	size_t nr_ops;

	if (dwarf_frame_cfa(frame, &ops, &nr_ops) != 0)
		nr_ops = 0;
	if (nr_ops == 1 && ops->atom == DW_OP_bregx && ops->number < NR_REGISTERS) {
		rule->cfa_register = (unsigned)ops->number;
		rule->cfa_offset = ops->number2;
	} else {
		rule->cfa = keep_expression(table, ops, nr_ops);
	}
}

/* libdw words every rule as an expression, and all but "it is in a register" start at the CFA. */
static struct recovery recovery_of(struct rule_table *table, unsigned target, const Dwarf_Op *ops,
				   size_t nr_ops)
{
	bool from_cfa = ops->atom == DW_OP_call_frame_cfa;
	bool is_value = ops[nr_ops - 1].atom == DW_OP_stack_value;
	struct recovery recovery = { .target = target, .is_saved = from_cfa && !is_value };

	nr_ops -= is_value;
	if (from_cfa && nr_ops == 2 && ops[1].atom == DW_OP_plus_uconst)
		recovery.offset = ops[1].number;
	else if (!from_cfa || nr_ops != 1)
		recovery.expression = keep_expression(table, ops, nr_ops);
	return recovery;
}

static const struct frame_rule *read_rule(struct rule_table *table, Dwarf_Frame *frame)
{
	struct recovery recoveries[NR_REGISTERS];
	struct frame_rule rule = { 0 };

	rule.return_register =
		(unsigned)dwarf_frame_info(frame, NULL, NULL, &rule.returns_from_signal);
	rule.is_outermost = rule.return_register >= NR_REGISTERS;
	read_cfa(table, frame, &rule);
	for (unsigned target = 0; target < NR_REGISTERS; target++) {
		Dwarf_Op room[3], *ops;
		size_t nr_ops;
		bool failed = dwarf_frame_register(frame, (int)target, room, &ops, &nr_ops) != 0;
		bool is_undefined =
			failed || (!nr_ops && ops); /* no `ops` at all means unchanged */

		/*
		 * libdw also calls a register undefined if the CFI does not mention it. Compilers
		 * mean that it is unchanged, and only an undefined return address says anything.
		 */
		if (is_undefined)
			rule.is_outermost |= target == rule.return_register;
		else if (nr_ops)
			recoveries[rule.nr_recoveries++] = recovery_of(table, target, ops, nr_ops);
	}
	size_t size = rule.nr_recoveries * sizeof(*recoveries);
	struct frame_rule *kept = arena_alloc(&table->memory, sizeof(rule) + size);

	*kept = rule;
	memcpy(kept->recoveries, recoveries, size);
	return kept;
}

const struct frame_rule *rule_table_find(struct rule_table *table, uint64_t address)
{
	uint32_t id = dict_intern(&table->addresses, BYTES_OF(address));

	if (id == table->rules.nr) {
		Dwarf_Frame *frame = ask_libdw(table, address);

		array_push(&table->rules, frame ? read_rule(table, frame) : NULL);
		free(frame);
	}
	return table->rules.at[id];
}

const char *rule_table_unreadable(const struct rule_table *table)
{
	return table->is_unreadable ? table->debug.path : NULL;
}
