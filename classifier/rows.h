/* The latest rows of a video, and the plain quantities that their sums stand for. */
#pragma once

#include "base/list.h"
#include "compute/profile.h"

#include <math.h>

enum { KEPT_ROWS = 272 };

typedef struct {
    const Profile *profile;
    int64_t count;
    bool ended;
    Row ring[KEPT_ROWS];
} Rows;

/* Returns the copy. */
static inline Row *ss_rows_add(Rows *rows, const Row *row) {
    Row *copy = &rows->ring[rows->count++ % KEPT_ROWS];
    *copy = *row;
    return copy;
}

static inline uint32_t ss_milliseconds(double seconds) {
    return (uint32_t)SS_CLAMP(seconds * 1000 + 0.5, 0, 1e9);
}

/* Beyond either end of the video, the frame at that end. */
static inline int64_t ss_rows_clamp(const Rows *rows, int64_t frame) {
    return SS_CLAMP(frame, 0, rows->count - 1);
}

static inline const Row *ss_row(const Rows *rows, int64_t frame) {
    return &rows->ring[ss_rows_clamp(rows, frame) % KEPT_ROWS];
}

/* Whether all rows up to `ahead` after a frame are there, or will never be. */
static inline bool ss_rows_reach(const Rows *rows, int64_t frame, int ahead) {
    return frame + (rows->ended ? 0 : ahead) < rows->count;
}

typedef struct {
    double cbm, lbm;
} Likeness;

/* Of a frame and the one at the profile's distance number `pair` before it. */
Likeness ss_likeness(const Rows *rows, int64_t frame, int pair);

typedef struct {
    double mean, deviation; /* in gray levels */
} Luminance;

Luminance ss_frame_luminance(const FrameSums *sums, PictureSize size);
