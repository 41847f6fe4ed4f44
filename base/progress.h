/* Following and cancelling a long job. */
#pragma once

#include "base/error.h"

typedef struct {
    /* As in shotseg_options: called often, on the caller's thread. Return false to cancel. May be NULL. */
    bool (*on_progress)(void *user, const shotseg_progress *progress);
    void *user;
    const char *unit; /* a plural such as "stills" */
} Progress;

/* False, with the error set, once the job is cancelled. `total` is 0 if unknown. `watch` may be NULL. */
static inline bool ss_progress(const Progress *watch, int64_t done, int64_t total, shotseg_error *error) {
    if (!watch || !watch->on_progress)
        return true;
    if (!watch->on_progress(watch->user, &(shotseg_progress){done, total, 0, watch->unit}))
        return ss_fail(error, SHOTSEG_ERROR_CANCELLED, "cancelled");
    return true;
}
