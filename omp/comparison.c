#include "compute/blocks.h"
#include "omp/stages.h"
#include <string.h>

SS_SHARED uint32_t difference(const uint8_t *a, const uint8_t *b, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

SS_SHARED void compare_luma(const Kept *earlier, const Kept *middle, const Kept *later, PairSums *sums) {
    enum { PIXELS = THUMB_WIDTH * THUMB_HEIGHT };
    const uint8_t *a = (const uint8_t *)earlier->luma, *m = (const uint8_t *)middle->luma,
                  *b = (const uint8_t *)later->luma;
    int ends = 0, middles = 0, cross = 0, nearer = 0;
    for (int i = 0; i < PIXELS; i++) {
        const int16_t across = (int16_t)(b[i] - a[i]), midway = (int16_t)(m[i] - a[i]);
        ends += across * across;
        middles += midway * midway;
        cross += across * midway;
        nearer += SS_MIN(ss_level_distance(m[i], a[i]), ss_level_distance(m[i], b[i]));
    }
    uint16_t columns[THUMB_WIDTH] = {0};
    for (int y = 0; y < THUMB_HEIGHT; y++) {
        for (int x = 0; x < THUMB_WIDTH; x++)
            columns[x] += ss_level_distance(earlier->luma[y][x], later->luma[y][x]);
        const uint32_t row = difference(earlier->luma[y], later->luma[y], THUMB_WIDTH);
        sums->luma += row;
        sums->worst_row = SS_MAX(sums->worst_row, row);
    }
    for (int x = 0; x < THUMB_WIDTH; x++)
        sums->worst_column = SS_MAX(sums->worst_column, columns[x]);
    sums->nearer_end = nearer;
    sums->outside = difference(a, m, PIXELS) + difference(m, b, PIXELS) - sums->luma;
    sums->luma_blend = (BlendSums){ends, middles, cross};
}

SS_SHARED void compare_detail(const Kept *earlier, const Kept *middle, const Kept *later, PairSums *sums) {
    int ends[BLOCKS] = {0}, middles[BLOCKS] = {0}, cross[BLOCKS] = {0};
    for (int i = 0; i < BLOCK_PIXELS; i++)
#pragma omp simd simdlen(16)
        for (int block = 0; block < BLOCKS; block++) {
            const int across = later->detail[i][block] - earlier->detail[i][block];
            const int midway = middle->detail[i][block] - earlier->detail[i][block];
            ends[block] += across * across;
            middles[block] += midway * midway;
            cross[block] += across * midway;
        }
    for (int block = 0; block < BLOCKS; block++)
        ss_sum_blend(sums, ends[block], middles[block], cross[block]);
}

SS_SHARED void compare_colour(const Thumbnail *earlier, const Thumbnail *later, PairSums *sums) {
    const uint8_t *a = (const uint8_t *)earlier->cells, *b = (const uint8_t *)later->cells;
    const int component_size = CELLS * CELL_BINS;
    sums->chroma = difference(earlier->chroma, later->chroma, sizeof later->chroma);
    sums->cell_luma = difference(a, b, component_size);
    sums->cell_chroma = difference(a + component_size, b + component_size, 2 * component_size);
    for (int component = 1; component < 3; component++) {
        int16_t change[CELL_BINS] = {0};
        for (int cell = 0; cell < CELLS; cell++)
            for (int bin = 0; bin < CELL_BINS; bin++)
                change[bin] += later->cells[component][cell][bin] - earlier->cells[component][cell][bin];
        for (int bin = 0; bin < CELL_BINS; bin++)
            sums->whole_chroma += abs(change[bin]);
    }
}

void ss_omp_arrange(Kept *kept) {
    const Thumbnail *thumbnail = &kept->features.thumbnail;
    for (int y = 0; y < THUMB_HEIGHT; y++) {
        memcpy(kept->luma[y], &thumbnail->levels[0].luma[MARGIN_Y + y][MARGIN_X], THUMB_WIDTH);
        for (int x = 0; x < BLOCK_WIDTH; x++)
            for (int column = 0; column < BLOCK_COLUMNS; column++)
                kept->detail[y % BLOCK_HEIGHT * BLOCK_WIDTH + x][y / BLOCK_HEIGHT * BLOCK_COLUMNS + column] =
                    thumbnail->detail[y][column * BLOCK_WIDTH + x];
    }
}

VECTORISED(, ss_omp_compare, (const Kept *earlier, const Kept *middle, const Kept *later, PairSums *restrict sums),
           (earlier, middle, later, sums)) {
    compare_luma(earlier, middle, later, sums);
    compare_detail(earlier, middle, later, sums);
    compare_colour(&earlier->features.thumbnail, &later->features.thumbnail, sums);
}
