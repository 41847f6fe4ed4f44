/* Pixels before and after reducing, in terms that need no FFmpeg. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One component of a decoded frame. A sample is one or two little-endian bytes. */
typedef struct {
    const uint8_t *data; /* NULL for the chroma of a gray frame */
    ptrdiff_t stride;
    int width, height;
    int step;  /* bytes from one sample to the next */
    int bytes; /* of a sample */
    int shift; /* to the right, to leave 8 bits */
} Plane;

typedef struct {
    Plane planes[3]; /* Y, U, V; or R, G, B */
    bool full_range;
    bool rgb; /* reduced first and converted afterwards, to a size that is a whole multiple of its chroma's */
} Image;

/* A reduced picture is Y, U and V without gaps, 8 bits, limited range. A chroma size of 0 leaves U and V out. */
typedef struct {
    int width, height, chroma_width, chroma_height;
} PictureSize;

typedef struct {
    uint8_t *pixels; /* in host memory */
} Picture;

static inline size_t ss_picture_bytes(PictureSize size) {
    return (size_t)size.width * size.height + 2 * (size_t)size.chroma_width * size.chroma_height;
}
