/* The timeline's curves need each frame's scores, which a saved result does not hold. A background thread runs the
 * detection again and writes the scores into the frame log, while the window is already in use. That detection also
 * lends its near misses to a result that has none stored. */
#pragma once

#include "result/frame_log.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    FrameLog *log;
    const shotseg_result *result;
    shotseg_options options;
    GThread *thread;
    _Atomic int64_t reached; /* the log's notes before this frame are measured, and no longer change */
    atomic_bool stop, done;
    shotseg_error error; /* valid once `done` is set */
    NearMisses borrowed; /* likewise */
} Curves;

/* `options` say how to open the video. The log must already have the frames' times. If it has their scores too, and the
 * result its near misses, no thread is started. */
void curves_start(Curves *curves, FrameLog *log, const shotseg_result *result, const shotseg_options *options);

/* The result's near misses, or the borrowed ones once those are there. */
const NearMisses *curves_near_misses(const Curves *curves, const shotseg_result *result);

/* Safe on a zeroed one. */
void curves_stop(Curves *curves);
