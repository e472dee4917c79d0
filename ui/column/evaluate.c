#include "ui/column/evaluate.h"

#include "ui/column/operand.h"

#include <math.h>

static struct cell value_cell(const struct column *column, const struct row *row)
{
	const struct column_type *type = column->type;
	struct operands operands = { column, row };
	struct cell cell = cell_number(NAN);

	if (type->needs_entry && !row_measure(row, column->side, column->scope))
		return cell;
	if (type->compiled) {
		struct expr_result result =
			expr_evaluate(type->compiled, operand_lookup, &operands);

		cell = cell_number(result.value);
		if (result.undefined) {
			cell.kind = CELL_UNDEFINED;
			cell.text = result.undefined;
		}
	}
	cell.unit =
		type->unit.kind == UNIT_OF_METRIC ? unit_named(row_metric(row)->unit) : type->unit;
	cell.sign = type->sign;
	if (type->finish)
		type->finish(&cell, column, row);
	return cell;
}

/* The value of value_cell(), at half the cost if the column has only its expression. */
static number value_of(const struct column *column, const struct row *row)
{
	const struct column_type *type = column->type;

	if (type->finish || type->needs_entry || !type->compiled)
		return value_cell(column, row).value;
	return expr_evaluate(type->compiled, operand_lookup, &(struct operands){ column, row })
		.value;
}

static struct cell styled(struct cell cell, const struct column *column, const struct row *row)
{
	/* Few columns apply to a stated figure, and a mark in all the others would bury those. */
	if (cell.kind == CELL_ABSENT && !cell.instead && row_stated(row))
		cell.instead = "";
	if (!column->type->directional)
		return cell;
	cell.tone = row_is_unremarkable(row, column_sides(column))
			    ? TONE_DIM
			    : tone_of_change(row_metric(row), cell.value - column->type->neutral);
	return cell;
}

struct cell column_cell(const struct column *column, const struct row *row, struct strbuf *scratch)
{
	struct operands operands = { column, row };

	if (!column->formula)
		return styled(value_cell(column, row), column, row);
	strbuf_reset(scratch);
	if (!expr_explain(column->type->compiled, operand_lookup, &operands, scratch))
		return cell_number(NAN);
	return cell_text(strbuf_str(scratch));
}

number column_rank(const struct column *column, const struct row *row)
{
	number value = value_of(column, row);

	if (column->type->by_magnitude)
		return fabsl(value);
	return column->type->ascending ? -value : value;
}
