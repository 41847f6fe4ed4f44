/* Finds the content of reduced pictures: the rectangle that holds the video proper, inside bars or a still surround.
 *
 * Two kinds of pixel are counted along each row and column: those unlike the colour of the border, and those that
 * change. Content shows in such counts as a run of well filled lines that ends abruptly. A dark picture hides its own
 * edges, so the counts are gathered over blocks of pictures, and several blocks are judged together. */
#pragma once

#include "compute/features.h"

#include <stdbool.h>

enum { PICTURE_WIDTH = 2 * THUMB_WIDTH, PICTURE_HEIGHT = 2 * THUMB_HEIGHT };

/* A reduced picture of the default profile. */
typedef struct {
    uint8_t luma[PICTURE_HEIGHT][PICTURE_WIDTH];
    uint8_t chroma[2][COARSE_HEIGHT][COARSE_WIDTH];
} SmallPicture;

/* In pixels of a SmallPicture. The ends are exclusive. */
typedef struct {
    int left, top, right, bottom;
} Area;

static const Area WHOLE_AREA = {0, 0, PICTURE_WIDTH, PICTURE_HEIGHT};

static inline int ss_area_pixels(Area area) {
    return (area.right - area.left) * (area.bottom - area.top);
}

typedef struct {
    uint8_t rows[PICTURE_HEIGHT], columns[PICTURE_WIDTH];
} LineCounts;

/* What a block of pictures shows. */
typedef struct {
    LineCounts filled;  /* the most pixels unlike the border that any picture has in each line */
    LineCounts changed; /* the pixels that change within the block */
} ContentEvidence;

/* Gathers the evidence of one block after another. */
typedef struct {
    LineCounts filled;
    uint8_t darkest[PICTURE_HEIGHT][PICTURE_WIDTH], brightest[PICTURE_HEIGHT][PICTURE_WIDTH];
} ContentGatherer;

/* Starts a block. Its changes are measured from `previous`. */
void ss_content_start(ContentGatherer *gatherer, const SmallPicture *previous);

/* Adds a picture to the block. True if the picture shows its content by itself. `own` is then that content, in
 * sixteenths of a pixel. */
bool ss_content_add(ContentGatherer *gatherer, const SmallPicture *picture, Area *own);

ContentEvidence ss_content_evidence(const ContentGatherer *gatherer);

/* The content of some blocks, without the lines that it covers only in part. It is the whole picture if in doubt. */
Area ss_content_of_blocks(const ContentEvidence *blocks, int count);
