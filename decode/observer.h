/* Whatever learns something from a detection's one pass over the video. job/observers.c lists them. */
#pragma once

#include "base/progress.h"
#include "compute/picture.h"
#include "decode/row_scan.h"
#include "decode/sampler.h"
#include "result/result.h"

/* It lasts as long as the observers. */
typedef struct {
    const shotseg_options *options; /* with `threads` settled */
    shotseg_result *result;         /* as far as it has come; the video's length is known only at the end */
    bool seekable;                  /* the video can be read again */
    Progress watch;
} Observation;

/* Every function may be NULL. All but `wants` and `take` run in the order of the video, and on the caller's thread
 * unless stated. */
typedef struct {
    size_t state_bytes; /* zeroed at first */
    bool (*open)(void *state, const void *settings, const Observation *job, shotseg_error *error);
    /* On any decoding thread: whether a frame is needed whole, and then what is kept of it, or NULL. */
    bool (*wants)(void *state, const Stamp *stamp);
    AVBufferRef *(*take)(void *state, const AVFrame *frame);
    /* For every frame. It may keep a reference of its own to `taken`, which is NULL if nothing was. */
    bool (*deliver)(void *state, shotseg_position position, const AVBufferRef *taken, shotseg_error *error);
    /* For the few frames that are scanned. */
    bool (*scan)(void *state, shotseg_position position, const RowScan *scan, shotseg_error *error);
    /* Each frame's reduced picture, which is in host memory. On any thread, while the others are called too. */
    bool (*picture)(void *state, shotseg_position position, const uint8_t *picture, PictureSize size,
                    shotseg_error *error);
    /* Its scores, which come over a hundred frames later. */
    bool (*frame)(void *state, const shotseg_frame_stats *stats, shotseg_error *error);
    /* The result's shot of this index is certain, and so is the transition after it, if there is one. */
    bool (*shot)(void *state, size_t index, shotseg_error *error);
    /* After the last shot. It may change the result. */
    bool (*finish)(void *state, shotseg_error *error);
    void (*close)(void *state); /* also after a failed `open` */
} Observer;
