/* All that is kept of a frame: integer sums, which are the same in any order of adding. The classifier divides.
 * Before the first frame, the first frame stands in. No struct here has padding, so rows compare with memcmp. */
#pragma once

#include <stdint.h>

enum { MAX_DISTANCES = 7, LONGEST_DISTANCE = 64, MATCH_GRADES = 4, BLEND_GRADES = 2, LEVELS = 2 };

enum {
    THUMB_WIDTH = 64,
    THUMB_HEIGHT = 36,
    BLOCK_WIDTH = 8,
    BLOCK_HEIGHT = 6,
    BLOCK_COLUMNS = THUMB_WIDTH / BLOCK_WIDTH,
    BLOCK_ROWS = THUMB_HEIGHT / BLOCK_HEIGHT,
    BLOCKS = BLOCK_COLUMNS * BLOCK_ROWS,
};

typedef struct {
    uint64_t table_norm, histogram_norm; /* correlations with themselves */
    uint64_t luma_squares;
    uint64_t thumb_squares, detail_squares;
    uint32_t luma_sum, dark, bright; /* the last two count pixels */
    uint32_t points, pairings;
    uint32_t thumb_sum, saturation;
    uint32_t displacement_norm[2];
    uint32_t milliseconds; /* since the frame before: left 0 by a backend, for whoever knows the times */
    /* How much of each column and row of the thumbnail is a sharp step, as where two pictures meet in a wipe. */
    uint8_t column_seams[THUMB_WIDTH], row_seams[THUMB_HEIGHT];
    uint32_t unused;
} FrameSums;

/* Each block of the later frame is sought in the earlier one, on contrast-normalised thumbnails. */
typedef struct {
    uint32_t activity;             /* the contrast of both frames, which weighs the blocks */
    uint32_t best, unshifted;      /* differences at the best shift and at none */
    uint32_t luma;                 /* difference of plain luminance at the best shift */
    uint32_t graded[MATCH_GRADES]; /* activity of the blocks that match at least so well */
    uint32_t motion, roughness;    /* weighted lengths of the shifts, and of their change between neighbours */
} MatchSums;

enum { REGION_CENTRE, REGION_LEFT, REGION_TOP, REGIONS };

/* Where in the finer thumbnails the blocks match, which tells an overlay or a passing thing from a new picture. */
typedef struct {
    uint32_t activity[REGIONS], best[REGIONS];
    uint32_t still;        /* activity of the blocks that match unshifted */
    uint32_t gained, lost; /* activity, block by block */
    int32_t drift[2];      /* weighted shifts of the blocks that match */
    uint32_t unused;
} RegionSums;

/* How much each block of the finer thumbnails has changed. Small changes are told apart best, and 255 is never reached.
 */
enum { MAP_BEST, MAP_UNSHIFTED, MAP_LUMA, MAP_KINDS }; /* as in MatchSums */
typedef uint8_t BlockMap[BLOCKS];

/* With a the earlier frame, b the later and m the one midway: the products of b - a and m - a. */
typedef struct {
    int64_t ends, middle, cross;
} BlendSums;

typedef struct {
    uint64_t table, histogram; /* correlations: the numerators of CBM and LBM */
    BlendSums luma_blend, detail_blend;
    MatchSums match[LEVELS];
    RegionSums regions;
    BlockMap maps[MAP_KINDS];
    uint32_t luma, chroma; /* absolute differences, as are the next five */
    uint32_t worst_column, worst_row;
    uint32_t cell_luma, cell_chroma, whole_chroma; /* of histograms */
    uint32_t nearer_end;                           /* from m to the nearer of a and b: small in a wipe */
    uint32_t outside;                              /* how far m lies outside a to b: small in a dissolve */
    uint32_t changed_blocks, blended_blocks[BLEND_GRADES];
} PairSums;

/* The best match of two displacement tables along one axis. */
typedef struct {
    int32_t correlation;
    int32_t shift; /* how far the picture moved right or down, in pixels of the analysis size */
} Displacement;

typedef struct {
    FrameSums frame;
    PairSums pairs[MAX_DISTANCES]; /* with the frames at the profile's distances before */
    Displacement displacement[2];  /* horizontal, vertical */
} Row;
