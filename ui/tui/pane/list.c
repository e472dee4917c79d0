#include "ui/tui/pane/list.h"

#define PANES(_)         \
	_(detail_pane)   \
	_(flame_pane)    \
	_(series_pane)   \
	_(timeline_pane) \
	_(why_pane)      \
	_(table_pane)

#define DECLARE(pane) extern const struct pane_type pane;
#define ADDRESS(pane) &pane,

PANES(DECLARE)

const struct pane_type *const all_panes[] = { PANES(ADDRESS) NULL };
