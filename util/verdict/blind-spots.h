/* A change that is only in what the recorder could see is no change in the program. */
#ifndef UTIL_VERDICT_BLIND_SPOTS_H
#define UTIL_VERDICT_BLIND_SPOTS_H

#include "util/verdict/trial.h"

/* Turns a significant verdict into `suspect` if missing symbols or truncated stacks explain it. */
void discount_blind_spots(struct trial *trial);

#endif
