/* The user's git repository, which is only ever read, and the revisions that --git names in it. */
#ifndef TOOLS_DFT_RECORD_GIT_REPOSITORY_H
#define TOOLS_DFT_RECORD_GIT_REPOSITORY_H

#include "util/base/error.h"
#include "util/base/strlist.h"

struct revision {
	char *commit; /* its full id; NULL for the working tree */
	char *label;
	char *title; /* the label, and the commit's subject */

	char *tree;	 /* where it is checked out, or NULL */
	char *directory; /* the place in that tree which matches the user's current one */
	bool is_broken;
};

/* A zeroed repository is closed. */
struct repository {
	char *scratch; /* a temporary folder, outside the repository */
	char *top, *git_dir;
	char *prefix;			  /* the current directory, from the top */
	ARRAY(struct revision) revisions; /* from the old one to the new one */
};

/*
 * Finds the revisions at the ends of `range` and, if `whole`, the chain of first parents between
 * them. Afterwards no environment variable points git at this repository. The repository needs
 * closing even after an error.
 */
int repository_open(struct repository *repository, const char *range, bool whole,
		    struct error *err);

/* Removes the scratch folder, with all in it. */
void repository_close(struct repository *repository);

#endif
