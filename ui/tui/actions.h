/* What the keys do. keymap.c binds them, and describes each for the help. */
#ifndef UI_TUI_ACTIONS_H
#define UI_TUI_ACTIONS_H

#include "ui/tui/key.h"

struct browser;

typedef void action_fn(struct browser *browser, struct key_press press);

/* table-pane.c */
action_fn table_move, table_scroll_sideways, table_click;

/* folding.c */
action_fn fold_toggle, fold_open_below, fold_close, fold_open_all, fold_close_all;
action_fn fold_switch_relation;

/* drill.c */
action_fn drill_in, drill_choose_key, drill_into_object, drill_group_by_object;
action_fn drill_group_by_thread, drill_back;

/* order.c */
action_fn order_choose, order_step, order_reverse;

/* question.c */
action_fn ask_columns, ask_computation, ask_weights;
action_fn ask_formula, ask_scope, ask_metric, ask_swap, ask_sides, ask_only;

/* search.c */
action_fn search_start, search_step;

/* detail-pane.c */
action_fn detail_toggle, detail_scroll;

/* flame-pane.c */
action_fn flame_toggle, flame_move, flame_click, flame_zoom, flame_back, flame_scale;
action_fn flame_invert, flame_switch_widths;

#endif
