/* Runs the children of dft-record, one at a time, and notices when the user interrupts them. */
#ifndef TOOLS_DFT_RECORD_PROCESS_H
#define TOOLS_DFT_RECORD_PROCESS_H

#include "util/base/error.h"
#include "util/base/strlist.h"

/* From now on SIGINT, SIGTERM and SIGHUP end the running child, not this process. */
void process_catch_interrupts(void);

/* The signal that was caught, or 0. */
int process_interrupt(void);

/* Ends this process by that signal, if there was one. */
void process_release_interrupts(void);

/*
 * Runs a shell command with no input, and its output in the file `log`. If it fails, the error
 * says how, and quotes the end of the log.
 */
int process_run_shell(const char *command, const char *log, struct error *err);

/* Runs dft-diff, whose name is the first word, and returns its exit status. */
int process_run_diff(const strlist *words, bool show_report);

#endif
