/* Noticing a person's work in a saved result, so that no output replaces it. That work is the corrections of a result
 * marked "edited", and any titles and notes. */
#pragma once

#include "base/output/file.h"
#include "result/result.h"

bool ss_has_corrections(const shotseg_result *result);

/* Whether it has scenes that a person has checked or named. */
bool ss_has_own_scenes(const shotseg_result *result);

/* Whether a file holds any. One that says "edited": true does, even if a slip of the hand has left it unreadable. */
bool ss_file_has_corrections(const char *path);

/* For an OutputGuard. The replacement is a result that will be written as JSON, or for the second as CSV, which keeps
 * only titles and notes. It is NULL for an output that will hold no corrections at all. */
bool ss_json_loses_corrections(const void *replacement, const char *path);
bool ss_csv_loses_corrections(const void *replacement, const char *path);

/* ss_file_check for an output that is no result. `inputs` ends with NULL. */
bool ss_output_check(const char *path, const char *const *inputs, shotseg_error *error);
