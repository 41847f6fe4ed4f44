/* What a backend computes from one picture, and keeps while later frames are compared with it. */
#pragma once

#include "compute/row.h"

enum {
    MAX_ANALYSIS_WIDTH = 352,
    MAX_ANALYSIS_HEIGHT = 288,
    DIRECTIONS = 45, /* of 8 degrees each */
    NO_CONTOUR = 255,
    PARTNERS = 2,
    TABLE_CELLS = DIRECTIONS * DIRECTIONS,
    HISTOGRAM_BINS = 64,
    MAX_DISPLACEMENT = 80,
};

enum {
    COARSE_WIDTH = THUMB_WIDTH / 2,
    COARSE_HEIGHT = THUMB_HEIGHT / 2,
    COARSE_PIXELS = COARSE_WIDTH * COARSE_HEIGHT,
    SEARCH_X = 7,
    SEARCH_Y = 5,
    SHIFTS = (2 * SEARCH_X + 1) * (2 * SEARCH_Y + 1),
    MARGIN_X = 8,
    MARGIN_Y = SEARCH_Y,
    LEVEL_STRIDE = THUMB_WIDTH + 2 * MARGIN_X,
    LEVEL_ROWS = THUMB_HEIGHT + 2 * MARGIN_Y,
    CELLS = BLOCKS / 4, /* the blocks of the coarse level */
    CELL_BINS = 16,
};

typedef struct {
    int16_t x, y;
} Point;

/* The thumbnail at full or half size, inside a margin that repeats its edge. What the half size leaves over is 0. */
typedef struct {
    uint8_t luma[LEVEL_ROWS][LEVEL_STRIDE];
    uint8_t normal[LEVEL_ROWS][LEVEL_STRIDE]; /* detail over local contrast, around 128 */
    uint16_t activity[BLOCKS];                /* of each block of `normal` */
} Level;

typedef struct {
    Level levels[LEVELS];
    int16_t detail[THUMB_HEIGHT][THUMB_WIDTH]; /* less the local mean, in quarters of a gray level */
    uint8_t chroma[2 * COARSE_PIXELS];
    uint8_t cells[3][CELLS][CELL_BINS]; /* histograms of Y, U and V */
} Thumbnail;

typedef struct {
    FrameSums sums;
    uint32_t table[DIRECTIONS][DIRECTIONS]; /* the orientation table, by theta and alpha */
    uint32_t windowed[DIRECTIONS][DIRECTIONS];
    uint32_t histogram[HISTOGRAM_BINS];
    int16_t displacement[2][MAX_ANALYSIS_WIDTH]; /* signed counts of contour points by column, and by row */
    Thumbnail thumbnail;
} Features;

/* The steps on the way to Features. The arrays have an entry for each pixel. */
typedef struct {
    uint16_t *smooth;    /* in sixteenths of a gray level */
    uint32_t *magnitude; /* the gradient's, squared */
    uint8_t *directions; /* of the gradient at contour points, else NO_CONTOUR */
    Point *points;       /* by direction, then in reading order */
    Point *unsorted;     /* the CPU's scratch */
    int32_t starts[DIRECTIONS + 1];
} Stages;
