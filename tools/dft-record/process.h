/* Runs the children of dft-record, one at a time, and passes the user's signals on. */
#ifndef TOOLS_DFT_RECORD_PROCESS_H
#define TOOLS_DFT_RECORD_PROCESS_H

#include "util/base/error.h"
#include "util/base/strlist.h"

/*
 * From now on SIGINT, SIGQUIT, SIGTERM and SIGHUP end the running child, not this process, and
 * SIGTSTP suspends both.
 */
void process_catch_signals(void);

/* The interrupt that was caught, or 0. */
int process_interrupt(void);

/* Gives the signals their usual effect again, and ends this process if it was interrupted. */
void process_release_signals(void);

/*
 * Runs a shell command with no input, and its output in the file `log`. If it fails, the error
 * says how, and quotes the end of the log.
 */
int process_run_shell(const char *command, const char *log, struct error *err);

/* Was the latest shell command suspended on its way? */
bool process_was_suspended(void);

/* Runs dft-diff, whose name is the first word, for its messages alone: the report is dropped. */
bool process_diff_succeeds(const strlist *words);

#endif
