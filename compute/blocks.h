/* The arithmetic of thumbnails and their blocks, which C and CUDA share. */
#pragma once

#include "compute/arithmetic.h"

#if defined(__SSE2__) && !defined(__CUDACC__)
#define SS_SSE2
#include <emmintrin.h>
#endif

enum { WINDOW_RADIUS = 2, WINDOW_AREA = 25, BLOCK_PIXELS = BLOCK_WIDTH * BLOCK_HEIGHT };

/* Levels are worked on in quarters of a gray level, so that dark pictures keep their detail. */
SS_SHARED int ss_quarters_to_level(int quarters) {
    return (quarters + 2) >> 2;
}

SS_SHARED int ss_detail(int quarters, int window_sum) {
    return quarters - (window_sum + WINDOW_AREA / 2) / WINDOW_AREA;
}

/* The floor keeps the noise of flat areas small. Floats divide these integers exactly, and in vectors. */
SS_SHARED int ss_normal(int detail, int contrast_sum) {
    return 128 +
           ss_clamp((int)((float)(40 * WINDOW_AREA * detail) / (float)(contrast_sum + 3 * WINDOW_AREA)), -127, 127);
}

/* A value's place in a cell's histogram, in quarter bins. Its weight of 4 is split between two bins. */
SS_SHARED int ss_cell_place(int value, int component) {
    return ss_clamp(component ? (value - NEUTRAL_CHROMA) * 2 / 3 + 30 : (value - 8) / 4, 0, 4 * (CELL_BINS - 1) - 1);
}

enum { SEAM_NEAR = 1, SEAM_FAR = 3, STEEPEST_SEAM = 14 };

SS_SHARED uint8_t ss_level_distance(uint8_t a, uint8_t b) {
    return SS_MAX(a, b) - SS_MIN(a, b);
}

/* By how much the step across a pixel exceeds the steps on both sides. `stride` leads across the seam. */
SS_SHARED uint8_t ss_seam(const uint8_t *at, ptrdiff_t stride) {
    const uint8_t before = at[-SEAM_NEAR * stride], after = at[SEAM_NEAR * stride];
    const uint8_t across = ss_level_distance(before, after);
    const uint8_t step_before = ss_level_distance(at[-SEAM_FAR * stride], before);
    const uint8_t step_after = ss_level_distance(after, at[SEAM_FAR * stride]);
    const uint8_t beside = SS_MAX(step_before, step_after), excess = SS_MAX(across, beside) - beside;
    return SS_MIN(excess, (uint8_t)STEEPEST_SEAM);
}

/* From the sum along a column or row. */
SS_SHARED uint8_t ss_seam_share(int sum, int length) {
    return (uint8_t)(255 * sum / (STEEPEST_SEAM * length));
}

SS_SHARED int ss_shift_x(int shift) {
    return shift % (2 * SEARCH_X + 1) - SEARCH_X;
}

SS_SHARED int ss_shift_y(int shift) {
    return shift / (2 * SEARCH_X + 1) - SEARCH_Y;
}

SS_SHARED int ss_shift_length(int shift) {
    return abs(ss_shift_x(shift)) + abs(ss_shift_y(shift));
}

/* The least key wins. Length costs a little, so that flat blocks stay where they are. */
SS_SHARED uint32_t ss_match_key(int difference, int shift) {
    return (uint32_t)(difference + 8 * ss_shift_length(shift)) << 8 | (uint32_t)shift;
}

SS_SHARED int ss_block_difference(const uint8_t (*earlier)[LEVEL_STRIDE], const uint8_t (*later)[LEVEL_STRIDE],
                                  int block, int columns, int dx, int dy) {
    const int x = MARGIN_X + block % columns * BLOCK_WIDTH, y = MARGIN_Y + block / columns * BLOCK_HEIGHT;
#ifdef SS_SSE2
    __m128i sums = _mm_setzero_si128();
    for (int row = 0; row < BLOCK_HEIGHT; row++)
        sums = _mm_add_epi32(sums, _mm_sad_epu8(_mm_loadl_epi64((const __m128i *)&earlier[y + row + dy][x + dx]),
                                                _mm_loadl_epi64((const __m128i *)&later[y + row][x])));
    return _mm_cvtsi128_si32(sums);
#else
    int sum = 0;
    for (int row = 0; row < BLOCK_HEIGHT; row++)
        for (int i = 0; i < BLOCK_WIDTH; i++)
            sum += abs(earlier[y + row + dy][x + dx + i] - later[y + row][x + i]);
    return sum;
#endif
}

/* By field, so that sums over blocks fill vectors. */
typedef struct {
    int x[BLOCKS], y[BLOCKS]; /* the best shift */
    int activity[BLOCKS], gain[BLOCKS], best[BLOCKS], unshifted[BLOCKS], luma[BLOCKS];
} Matches;

SS_SHARED void ss_note_match(Matches *matches, const Level *earlier, const Level *later, int block, uint32_t key) {
    const int shift = (int)(key & 255);
    matches->x[block] = ss_shift_x(shift);
    matches->y[block] = ss_shift_y(shift);
    matches->activity[block] = later->activity[block] + earlier->activity[block];
    matches->gain[block] = later->activity[block] - earlier->activity[block];
    matches->best[block] = (int)(key >> 8) - 8 * ss_shift_length(shift);
}

SS_SHARED void ss_note_differences(Matches *matches, const Level *earlier, const Level *later, int block, int columns) {
    matches->unshifted[block] = ss_block_difference(earlier->normal, later->normal, block, columns, 0, 0);
    matches->luma[block] =
        ss_block_difference(earlier->luma, later->luma, block, columns, matches->x[block], matches->y[block]);
}

/* With masks, since the compiler makes a branch of `?:` in a sum and then gives up on vectors. */
SS_SHARED int ss_only_if(int condition, int value) {
    return value & -condition;
}

SS_SHARED int ss_graded(const Matches *matches, int block, int grade) {
    return ss_only_if(100 * matches->best[block] < (12 + 10 * grade) * matches->activity[block],
                      matches->activity[block]);
}

SS_SHARED int ss_roughness(const Matches *matches, int a, int b) {
    return ss_min(matches->activity[a], matches->activity[b]) *
           (abs(matches->x[a] - matches->x[b]) + abs(matches->y[a] - matches->y[b]));
}

SS_SHARED MatchSums ss_sum_matches(const Matches *matches, int count, int columns) {
    MatchSums sums = {0};
    for (int block = 0; block < count; block++) {
        sums.activity += matches->activity[block];
        sums.best += matches->best[block];
        sums.unshifted += matches->unshifted[block];
        sums.luma += matches->luma[block];
        sums.motion += matches->activity[block] * (abs(matches->x[block]) + abs(matches->y[block]));
    }
    for (int grade = 0; grade < MATCH_GRADES; grade++)
        for (int block = 0; block < count; block++)
            sums.graded[grade] += ss_graded(matches, block, grade);
    for (int block = 1; block < count; block++)
        sums.roughness += ss_only_if(block % columns != 0, ss_roughness(matches, block, block - 1));
    for (int block = columns; block < count; block++)
        sums.roughness += ss_roughness(matches, block, block - columns);
    return sums;
}

SS_SHARED int ss_in_region(int block, int region) {
    const int column = block % BLOCK_COLUMNS, row = block / BLOCK_COLUMNS;
    return region == REGION_LEFT  ? 2 * column < BLOCK_COLUMNS
           : region == REGION_TOP ? 2 * row < BLOCK_ROWS
                                  : (column >= 2) & (column < BLOCK_COLUMNS - 2) & (row >= 1) & (row < BLOCK_ROWS - 1);
}

SS_SHARED RegionSums ss_sum_regions(const Matches *matches) {
    RegionSums sums = {{0}};
    for (int region = 0; region < REGIONS; region++)
        for (int block = 0; block < BLOCKS; block++) {
            sums.activity[region] += ss_only_if(ss_in_region(block, region), matches->activity[block]);
            sums.best[region] += ss_only_if(ss_in_region(block, region), matches->best[block]);
        }
    for (int block = 0; block < BLOCKS; block++) {
        sums.still += ss_only_if(7 * matches->unshifted[block] < matches->activity[block], matches->activity[block]);
        sums.gained += ss_max(matches->gain[block], 0);
        sums.lost += ss_max(-matches->gain[block], 0);
        sums.drift[0] += ss_graded(matches, block, 2) * matches->x[block];
        sums.drift[1] += ss_graded(matches, block, 2) * matches->y[block];
    }
    return sums;
}

/* Half of 255 where `change` equals `middling`. Floats divide these integers exactly. */
SS_SHARED uint8_t ss_map_level(int change, int middling) {
    return (uint8_t)(int)((float)(255 * change) / (float)(change + middling));
}

SS_SHARED void ss_map_block(const Matches *matches, int block, BlockMap maps[MAP_KINDS]) {
    const int middling = matches->activity[block] / 3 + 2 * BLOCK_PIXELS;
    maps[MAP_BEST][block] = ss_map_level(matches->best[block], middling);
    maps[MAP_UNSHIFTED][block] = ss_map_level(matches->unshifted[block], middling);
    maps[MAP_LUMA][block] = ss_map_level(matches->luma[block], 8 * BLOCK_PIXELS);
}

/* Adds one block's products of detail. */
SS_SHARED void ss_sum_blend(PairSums *sums, int ends, int middle, int cross) {
    sums->detail_blend.ends += ends;
    sums->detail_blend.middle += middle;
    sums->detail_blend.cross += cross;
    /* Four times the squared distance from m to the mean of a and b: 0 in a dissolve, `ends` at a cut. */
    const int64_t off_middle = 4 * ((int64_t)middle - cross) + ends;
    const int changed = ends >= 16 * BLOCK_PIXELS;
    sums->changed_blocks += changed;
    sums->blended_blocks[0] += changed & (5 * off_middle < ends);
    sums->blended_blocks[1] += changed & (5 * off_middle < 3 * (int64_t)ends);
}
