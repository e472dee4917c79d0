#include "ui/column/timeline.h"

#include "util/compare/course.h"

#include <math.h>

#define CELLS 10
#define HEIGHTS 8

void add_bars(struct strbuf *out, const double *values, size_t nr, double peak, int line,
	      int nr_lines, const struct style *style)
{
	static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };

	for (size_t i = 0; i < nr; i++) {
		long whole =
			values[i] > 0 ? MAX(lround(values[i] / peak * HEIGHTS * nr_lines), 1) : 0;
		long height = MIN(MAX(whole - (long)line * HEIGHTS, 0), HEIGHTS);

		if (!whole && !line)
			strbuf_addstr(out, glyph(style, "·", "."));
		else if (style->ascii)
			strbuf_addch(out, " 1234567#"[height]);
		else
			strbuf_addstr(out, blocks[height]);
	}
}

/* All sides of a row share its scale. */
static void draw(const struct cell *cell, const struct style *style, struct strbuf *out)
{
	double values[CELLS], peak = 0;

	for (size_t side = 0; side < cell->row->table->nr_sides; side++)
		peak = fmax(peak, row_course(cell->row, side, values, CELLS));
	row_course(cell->row, cell->side, values, CELLS);
	add_bars(out, values, CELLS, peak, 0, 1, style);
}

void finish_timeline(struct cell *cell, const struct column *column, const struct row *row)
{
	double values[CELLS];

	if (!accum_timeline(row_pooled(row, column->side, column->scope)))
		return;
	cell->kind = CELL_COURSE;
	cell->value = row_course(row, column->side, values, CELLS);
	cell->draw = draw;
	cell->row = row;
	cell->side = column->side;
}
