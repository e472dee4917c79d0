/* Folding and unfolding the callers or callees below rows. */
#ifndef UI_TUI_FOLDING_H
#define UI_TUI_FOLDING_H

#include "ui/tui/step.h"

/* Unfolds the way from each entry to the nearest match below it whose key has no line yet. */
void fold_reveal(struct step *step, struct regex *pattern);

#endif
