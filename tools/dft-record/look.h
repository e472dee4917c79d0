/* Reads what has been recorded so far, each time in a process of its own. */
#ifndef TOOLS_DFT_RECORD_LOOK_H
#define TOOLS_DFT_RECORD_LOOK_H

#include "tools/dft-record/plan.h"
#include "util/compare/comparison.h"

/* What the report on a folder would show. */
struct sight {
	const table_list *tables; /* includes the costs of whole runs, unless --metric was given */
	enum scope scope;
	bool allows_why; /* --why can go with these runs and these options */
};

typedef void look_fn(const struct sight *sight, void *findings);

/*
 * Reads the folder in a child process, where `look` fills the `size` bytes at `findings`. Those
 * bytes are copied back, so they must not hold pointers into the sight.
 */
int look_with(const struct plan *plan, look_fn *look, void *findings, size_t size,
	      struct error *err);

/* Reads one run, so that broken stacks or a wrong format show before the long wait. */
int look_at_run(const struct plan *plan, const char *path, struct error *err);

/*
 * Judges the folder as the report will. It is conclusive if no total and no large row is unclear.
 */
int look_at_folder(const struct plan *plan, bool *conclusive, struct error *err);

#endif
