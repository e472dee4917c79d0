/* What a folder of dft-record adds to the comparison of its recordings. */
#ifndef UTIL_ENGINE_FOLDER_TABLES_H
#define UTIL_ENGINE_FOLDER_TABLES_H

#include "util/compare/comparison.h"
#include "util/engine/record-folder.h"

/* Fills empty sides for a folder that has no recordings. They have no labels yet. */
void folder_make_sides(side_list *sides, const struct record_folder *folder);

/*
 * Adds the commands and the costs of whole runs. If the folder was recorded with --off-cpu, the
 * table of waits comes first.
 */
void folder_complete_tables(struct comparison *comparison, const struct record_folder *folder);

#endif
