/* Shows a caller some frames whole, while they are being decoded anyway. */
#pragma once

#include "decode/timeline.h"

#include <libavutil/frame.h>

/* The decoders' threads call these at once. */
typedef struct {
    bool (*wants)(void *user, const Stamp *stamp);
    /* Makes a sample of a frame in host memory, or returns NULL. */
    AVBufferRef *(*take)(void *user, const AVFrame *frame, const Stamp *stamp);
    void *user;
    bool scans; /* it wants the frames that are due to be scanned (row_scan.h) */
} Sampler;
