/* Explains how a child process ended. */
#ifndef TOOLS_DFT_RECORD_ENDING_H
#define TOOLS_DFT_RECORD_ENDING_H

#include "util/base/error.h"

/* Sets the error from a status of wait(), with the last lines of the file `log`. Returns -1. */
int ending_explain(int status, const char *log, struct error *err);

#endif
