/* A folder that dft-record made: the runs of two commands, what each cost, and their binaries. */
#ifndef UTIL_ENGINE_RECORD_FOLDER_H
#define UTIL_ENGINE_RECORD_FOLDER_H

#include "util/base/array.h"
#include "util/base/error.h"
#include "util/base/number.h"
#include "util/base/strlist.h"

#define NR_RECORDED_SIDES 2

enum run_cost {
	COST_WALL_TIME,
	COST_USER_TIME,
	COST_SYSTEM_TIME,
	COST_PEAK_MEMORY,
	NR_RUN_COSTS,
};

struct recorded_run {
	char *path;		    /* NULL if it was only timed */
	number costs[NR_RUN_COSTS]; /* in nanoseconds or bytes; NAN if not measured */
};

/* A zeroed folder is empty. Its paths start with the path given to record_folder_open(). */
struct record_folder {
	char *manifest; /* NULL in a folder of version 0.2.0, which has only recordings */
	char *binaries; /* a build-id cache, or NULL */
	char *copies;	/* of files that have no build-id, under their absolute paths; or NULL */
	char *sources;	/* the source files of each build, or NULL */

	struct recorded_side {
		const char *name;
		char *path;
		ARRAY(struct recorded_run) runs; /* one or more */
	} sides[NR_RECORDED_SIDES];

	strlist commands, labels; /* one for each side, or none */

	bool has_recordings; /* every run has a recording; otherwise none has */
	bool duet;	     /* run N of both sides ran at the same time */
	bool off_cpu;
	size_t look; /* k if this is the k-th look at a growing number of runs; otherwise 0 */
};

bool is_record_folder(const char *path);

/* Fills a zeroed folder, which needs releasing even after an error. It opens no recording. */
int record_folder_open(struct record_folder *folder, const char *path, struct error *err);

/* Does `path` lead to the folder's manifest, or to a file that the folder keeps for symbols? */
bool record_folder_owns(const struct record_folder *folder, const char *path);

void record_folder_release(struct record_folder *folder);

#endif
