/* --fail-on with --series: judges the last point against the steady stretch before it. */
#ifndef TOOLS_DFT_DIFF_SERIES_GATE_H
#define TOOLS_DFT_DIFF_SERIES_GATE_H

#include "tools/dft-diff/gate.h"

/* As gate_judge(), for tables that have a history. */
int gate_judge_last_point(const struct gate *gate, const table_list *tables, strlist *trips,
			  struct error *err);

#endif
