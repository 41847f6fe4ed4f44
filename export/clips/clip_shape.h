/* The size, rate and length that a trainer wants all its clips to have. Zero leaves each as the source has it. */
#pragma once

#include "shotseg.h"

/* In pixels. One of three ways is used, and the other members are 0. */
typedef struct {
    int width, height; /* exactly, for which the picture is cropped */
    int longer_side;   /* at most */
    int shorter_side;  /* at most */
} WantedSize;

static inline bool ss_size_is_set(WantedSize size) {
    return size.width || size.longer_side || size.shorter_side;
}

typedef struct {
    WantedSize size;
    shotseg_ratio aspect; /* width over height, to which the middle of the picture is cropped */
    bool crop_to_content; /* the picture is first cropped to its shot's `content` */
    shotseg_ratio fps;
    int64_t frames; /* a clip has just so many, from the start of its range */
} ClipShape;

/* Whether the pictures are made plain and scaled; see picture/reshaping.h. */
static inline bool ss_shape_changes_pictures(const ClipShape *shape) {
    return ss_size_is_set(shape->size) || shape->aspect.num || shape->crop_to_content || shape->fps.num;
}

/* Containers round timestamps, Matroska to the millisecond. In seconds. */
#define TIMESTAMP_ROUNDING 1e-3

/* How many whole frames fit into a length at the shape's rate. */
static inline int64_t ss_frames_at_fps(const ClipShape *shape, double seconds) {
    return (int64_t)((seconds + TIMESTAMP_ROUNDING) * shape->fps.num / shape->fps.den);
}
