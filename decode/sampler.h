/* Shows a caller some frames whole, while they are being decoded anyway. Which ones depends on the file alone. */
#pragma once

#include "shotseg.h"

#include <libavutil/frame.h>

/* One packet in this many is sampled, unless it is a keyframe, which is quick to decode again. Memory sets it. */
static inline int ss_sample_spacing(const shotseg_video *video) {
    const int64_t pixels = (int64_t)video->width * video->height;
    return pixels > 1280L * 720 ? 8 : pixels > 720L * 576 ? 4 : 2;
}

typedef struct {
    /* Makes a sample of a frame in host memory, or returns NULL. The decoders' threads call it at once. */
    AVBufferRef *(*take)(void *user, const AVFrame *frame, const shotseg_video *video);
    /* Gets the samples in order, on the thread that detects. It may keep a reference of its own. */
    void (*deliver)(void *user, int64_t frame, const AVBufferRef *sample);
    void *user;
} Sampler;
