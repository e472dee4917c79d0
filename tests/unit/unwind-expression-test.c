/* DWARF expressions give the values that the standard describes, and bad ones give none. */
#include "tests/unit/support.h"

#include "util/base/alloc.h"
#include "util/symbol/unwind/expression.h"

#include <dwarf.h>
#include <stdlib.h>

#define FAILS 0xbad
#define VALUE(...)                            \
	value_of((Dwarf_Op[]){ __VA_ARGS__ }, \
		 sizeof((Dwarf_Op[]){ __VA_ARGS__ }) / sizeof(Dwarf_Op))

/* Each operation counts as three bytes, like a jump. Only register 1 is known. */
static int64_t value_of(const Dwarf_Op *ops, size_t nr_ops)
{
	const uint64_t stack[] = { 7, 0x1122334455667788 };
	struct thread_state state = {
		{ 0, 1000 }, 1 << 1, { (const char *)stack, sizeof(stack) }, 1000
	};
	struct expression *expression = must_calloc(1, sizeof(*expression) + nr_ops * sizeof(*ops));
	uint64_t value;

	expression->nr_ops = nr_ops;
	for (size_t i = 0; i < nr_ops; i++) {
		expression->ops[i] = ops[i];
		expression->ops[i].offset = 3 * i;
	}
	bool has_value = expression_evaluate(expression, &state, NULL, &value);

	free(expression);
	return has_value ? (int64_t)value : FAILS;
}

static Dwarf_Op op(uint8_t atom, int64_t operand)
{
	return (Dwarf_Op){ atom, (Dwarf_Word)operand };
}

static Dwarf_Op constant(int64_t value)
{
	return op(DW_OP_consts, value);
}

static void arithmetic_is_signed_where_the_standard_says(void **state)
{
	static const struct {
		int64_t a;
		uint8_t atom;
		int64_t b, result;
	} cases[] = {
		{ 7, DW_OP_minus, 9, -2 },
		{ 7, DW_OP_mul, -3, -21 },
		{ -7, DW_OP_div, 2, -3 },
		{ 7, DW_OP_div, 0, FAILS },
		{ INT64_MIN, DW_OP_div, -1, INT64_MIN },
		{ 7, DW_OP_mod, 4, 3 },
		{ 7, DW_OP_mod, 0, FAILS },
		{ 6, DW_OP_or, 3, 7 },
		{ 6, DW_OP_xor, 3, 5 },
		{ 1, DW_OP_shl, 64, 0 },
		{ -1, DW_OP_shr, 60, 15 },
		{ -32, DW_OP_shra, 2, -8 },
		{ -32, DW_OP_shra, 99, -1 },
		{ -1, DW_OP_lt, 0, 1 },
		{ 0, DW_OP_le, 0, 1 },
		{ -1, DW_OP_gt, 0, 0 },
		{ 2, DW_OP_eq, 2, 1 },
		{ 2, DW_OP_ne, 2, 0 },
		{ 0, DW_OP_abs, -4, 4 },
		{ 0, DW_OP_neg, 4, -4 },
		{ 0, DW_OP_not, 4, -5 },
		{ 1, DW_OP_drop, 2, 1 },
		{ 1, DW_OP_dup, 2, 2 },
		{ 1, DW_OP_over, 2, 1 },
		{ 1, DW_OP_swap, 2, 1 },
		{ 1, DW_OP_rot, 2, FAILS },
		{ 1, DW_OP_call_frame_cfa, 2, FAILS },
		{ 1, DW_OP_xderef, 2, FAILS },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(
			VALUE(constant(cases[i].a), constant(cases[i].b), op(cases[i].atom, 0)),
			cases[i].result);
}

static void rotating_makes_the_top_third(void **state)
{
	const int64_t from_top[] = { 17, 29, 1000, FAILS };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(from_top); i++)
		assert_int_equal(VALUE(constant(29), constant(17), constant(1000), op(DW_OP_rot, 0),
				       op(DW_OP_pick, (int64_t)i)),
				 from_top[i]);
	assert_int_equal(VALUE(constant(1), op(DW_OP_plus, 0)), FAILS);
}

static void only_what_was_recorded_is_read(void **state)
{
	(void)state;
	assert_int_equal(VALUE(op(DW_OP_reg1, 0), op(DW_OP_deref, 0)), 7);
	assert_int_equal(VALUE(op(DW_OP_breg1, 8), op(DW_OP_deref_size, 2)), 0x7788);
	assert_int_equal(VALUE(op(DW_OP_breg1, 9), op(DW_OP_deref, 0)), FAILS);
	assert_int_equal(VALUE(op(DW_OP_breg1, -1), op(DW_OP_deref, 0)), FAILS);
	assert_int_equal(VALUE(op(DW_OP_breg0, 0)), FAILS);
	assert_int_equal(VALUE(op(DW_OP_regx, 33)), FAILS);
}

static void jumps_land_on_operations_and_loops_end(void **state)
{
	(void)state;
	assert_int_equal(VALUE(constant(5), constant(1), op(DW_OP_bra, 3), constant(6)), 5);
	assert_int_equal(VALUE(constant(5), constant(0), op(DW_OP_bra, 3), constant(6)), 6);
	assert_int_equal(VALUE(constant(5), op(DW_OP_skip, 1), constant(6), constant(7)), FAILS);
	assert_int_equal(VALUE(constant(5), op(DW_OP_skip, -6)), FAILS);
}

TEST_MAIN(cmocka_unit_test(arithmetic_is_signed_where_the_standard_says),
	  cmocka_unit_test(rotating_makes_the_top_third),
	  cmocka_unit_test(only_what_was_recorded_is_read),
	  cmocka_unit_test(jumps_land_on_operations_and_loops_end))
