/* The runs that an engine compares: what the user named, and the files behind that. */
#ifndef UTIL_ENGINE_SOURCES_H
#define UTIL_ENGINE_SOURCES_H

#include "util/engine/record-folder.h"
#include "util/input/input.h"
#include "util/io/spool.h"

enum side_rule {
	SIDE_FOR_EACH_PATH,
	SIDE_FOR_EACH_GROUP,
	ONE_SIDE,
};

struct run_path {
	const char *path; /* a file, a directory, or "-" for standard input */
	size_t group;	  /* counted from 0, with none left out */
};

typedef ARRAY(struct run_path) run_path_list;

/* It borrows its paths. */
struct source_options {
	run_path_list runs;
	enum side_rule sides;
	const char *format;	 /* NULL to detect it */
	const char *earlier_run; /* what a lone perf recording is compared with, or NULL */
	const struct record_folder *folder; /* the folder that the runs come from, or NULL */
	bool strict;			    /* damage is an error */
	size_t nr_threads;		    /* 0 for one a CPU */
	bool read_again; /* the runs may be read again, so pipes must be copied */
};

struct file_stamp;

/* Zeroed sources are closed. */
struct sources {
	struct source_options options; /* a copy, whose `runs` include the earlier run */
	ARRAY(struct input) inputs;    /* one for each run; none if a folder has no recordings */
	ARRAY(struct spool) spools;
	strlist files;			 /* all of them, if they may be read again */
	ARRAY(struct file_stamp) stamps; /* of each of those, as it was when it was found */
};

/* Checks what needs no file. */
int source_options_check(const struct source_options *options, struct error *err);

/* How many sides the paths make; 0 if a lone path may turn out to hold several. */
size_t source_options_nr_sides(const struct source_options *options);

/* Finds the files and their formats. The sources need releasing even after an error. */
int sources_open(struct sources *sources, const struct source_options *options, struct error *err);

/* Adds a sentence for each format whose files were left out of a directory. */
void sources_add_notices(const struct sources *sources, strlist *out);

/* False if any input is a pipe that was not copied. */
bool sources_can_be_read_again(const struct sources *sources);

/* Adds a warning for each path that is probably not what the user meant. */
void sources_add_warnings(const struct sources *sources, strlist *out);

/* The first input that is a summary without stacks, or NULL. */
const struct input *sources_without_stacks(const struct sources *sources);

/* Fails if a file has gone or changed since it was found. */
int sources_check_unchanged(const struct sources *sources, struct error *err);

void sources_release(struct sources *sources);

#endif
