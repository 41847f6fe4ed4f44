/* The error for work that needs a library which this build was made without. cmake/features.cmake lists them. */
#pragma once

#include "base/error.h"

/* Sets the error and is false. `work` is what was asked for, such as "writing WebP". */
static inline bool ss_missing_library(shotseg_error *error, shotseg_status status, const char *work,
                                      const char *library) {
    return ss_fail(error, status, "%s needs %s, and this shotseg was built without it", work, library);
}
