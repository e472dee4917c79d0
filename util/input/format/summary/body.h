/* The body of a summary: one run's hist, its warnings and its damage. */
#ifndef UTIL_INPUT_FORMAT_SUMMARY_BODY_H
#define UTIL_INPUT_FORMAT_SUMMARY_BODY_H

#include "util/input/profile.h"

/* The profile has at most one part. */
void body_encode(struct strbuf *out, const struct profile *profile);

/*
 * The oldest version of the format that can hold the profile. Using it lets older releases read as
 * many summaries as possible.
 */
uint64_t body_version(const struct profile *profile);

/* Fills an empty profile, whose keys have `nr_fields`. False if the bytes are no such body. */
bool body_decode(struct profile *profile, struct span bytes, size_t nr_fields);

#endif
