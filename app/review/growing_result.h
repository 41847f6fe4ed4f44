/* A detection that runs on a thread of its own, and what it has found so far, as a result that can be reviewed.
 *
 * The detection's callbacks only queue frames and transitions. ss_growing_update() moves those into the result, so the
 * result changes on the caller's thread alone, and only during that call. */
#pragma once

#include "result/result.h"

#include <glib.h>
#include <stdatomic.h>

/* Starts zeroed. */
typedef struct {
    /* For the caller to read. */
    bool ended;
    shotseg_error error; /* once it has ended: why it failed, if it did */
    _Atomic int64_t frames_read, expected_frames;

    shotseg_context *context;
    shotseg_source source;
    bool (*keep_going)(void);
    GThread *thread;
    GMutex lock;                  /* of the next three */
    GArray *frames, *transitions; /* that wait for the next update */
    bool returned;                /* the thread has set `whole` or `error` */
    atomic_bool cancelled;
    shotseg_result *so_far, *whole;
} GrowingResult;

/* Returns once there are frames to show. It takes over the context's callbacks, and the context itself until the
 * detection has ended. `keep_going` is called on any thread, and cancels by returning false. Free it also on failure.
 */
bool ss_growing_start(GrowingResult *growing, shotseg_context *context, const shotseg_source *source,
                      bool (*keep_going)(void), shotseg_error *error);

/* True if the result has changed, or the detection has now ended. */
bool ss_growing_update(GrowingResult *growing);

/* Its log covers its shots. After a failure it is what was found until then, marked as not complete. */
const shotseg_result *ss_growing_result(const GrowingResult *growing);

/* Cancels the detection if it is still running. */
void ss_growing_free(GrowingResult *growing);
