#include "compute/blocks.h"
#include "omp/pattern.h"
#include "omp/stages.h"

#include <string.h>

typedef int16_t Grid[THUMB_HEIGHT][THUMB_WIDTH];

/* Sums of magnitudes in a 5x5 window. They stay below 25 * 1020. */
SS_SHARED void sum_windows(Grid values, int width, int height, Grid sums) {
    int16_t padded[THUMB_HEIGHT][THUMB_WIDTH + 2 * WINDOW_RADIUS];
    for (int y = 0; y < height; y++) {
        int16_t *line = padded[y] + WINDOW_RADIUS;
        const int16_t *rows[] = {values[ss_max(y - 2, 0)], values[ss_max(y - 1, 0)], values[y],
                                 values[ss_min(y + 1, height - 1)], values[ss_min(y + 2, height - 1)]};
#pragma omp simd
        for (int x = 0; x < width; x++)
            line[x] =
                (int16_t)(abs(rows[0][x]) + abs(rows[1][x]) + abs(rows[2][x]) + abs(rows[3][x]) + abs(rows[4][x]));
        line[-2] = line[-1] = line[0];
        line[width] = line[width + 1] = line[width - 1];
    }
    for (int y = 0; y < height; y++)
#pragma omp simd
        for (int x = 0; x < width; x++)
            sums[y][x] =
                (int16_t)(padded[y][x] + padded[y][x + 1] + padded[y][x + 2] + padded[y][x + 3] + padded[y][x + 4]);
}

SS_SHARED void fill_margin(uint8_t plane[LEVEL_ROWS][LEVEL_STRIDE], int width, int height) {
    for (int y = MARGIN_Y; y < MARGIN_Y + height; y++) {
        memset(plane[y], plane[y][MARGIN_X], MARGIN_X);
        memset(&plane[y][MARGIN_X + width], plane[y][MARGIN_X + width - 1], MARGIN_X);
    }
    for (int y = 0; y < MARGIN_Y; y++) {
        memcpy(plane[y], plane[MARGIN_Y], LEVEL_STRIDE);
        memcpy(plane[MARGIN_Y + height + y], plane[MARGIN_Y + height - 1], LEVEL_STRIDE);
    }
}

/* The detail of a picture in quarters of a gray level, and the sums of its contrast. */
SS_SHARED void find_detail(Grid quarters, int width, int height, Grid detail, Grid windows) {
    sum_windows(quarters, width, height, windows);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            detail[y][x] = (int16_t)ss_detail(quarters[y][x], windows[y][x]);
    sum_windows(detail, width, height, windows);
}

VECTORISED(, ss_omp_pattern, (const uint8_t *luma, Pattern *restrict pattern), (luma, pattern)) {
    Grid quarters, detail, windows;
    for (int y = 0; y < THUMB_HEIGHT; y++)
        for (int x = 0; x < THUMB_WIDTH; x++)
            quarters[y][x] = (int16_t)(4 * luma[y * THUMB_WIDTH + x]);
    find_detail(quarters, THUMB_WIDTH, THUMB_HEIGHT, detail, windows);
    for (int y = 0; y < THUMB_HEIGHT; y++)
        for (int x = 0; x < THUMB_WIDTH; x++)
            pattern->values[y][x] = (int16_t)(ss_normal(detail[y][x], windows[y][x]) - 128);
}

/* Halves `source` into a level. */
SS_SHARED void make_level(const uint8_t *source, int stride, int width, int height, Level *level, Grid detail) {
    Grid quarters, windows;
    for (int y = 0; y < height; y++) {
        const uint8_t *above = source + 2 * y * stride, *below = above + stride;
        for (int x = 0; x < width; x++)
            quarters[y][x] = (int16_t)(above[2 * x] + above[2 * x + 1] + below[2 * x] + below[2 * x + 1]);
    }
    find_detail(quarters, width, height, detail, windows);
    memset(level->activity, 0, sizeof level->activity);
    for (int y = 0; y < height; y++) {
        uint8_t *luma = &level->luma[MARGIN_Y + y][MARGIN_X], *normal = &level->normal[MARGIN_Y + y][MARGIN_X];
#pragma omp simd
        for (int x = 0; x < width; x++) {
            luma[x] = (uint8_t)ss_quarters_to_level(quarters[y][x]);
            normal[x] = (uint8_t)ss_normal(detail[y][x], windows[y][x]);
        }
        uint16_t *activity = &level->activity[y / BLOCK_HEIGHT * (width / BLOCK_WIDTH)];
        for (int column = 0; column < width / BLOCK_WIDTH; column++) {
            int sum = 0;
            for (int x = 0; x < BLOCK_WIDTH; x++)
                sum += abs(normal[column * BLOCK_WIDTH + x] - 128);
            activity[column] += sum;
        }
    }
    fill_margin(level->luma, width, height);
    fill_margin(level->normal, width, height);
}

/* A pixel adds a whole histogram of its own, cut from one of these. */
SS_SHARED void count_cells(const uint8_t *plane, int stride, int component, uint8_t cells[CELLS][CELL_BINS]) {
    typedef uint8_t Histogram __attribute__((vector_size(CELL_BINS), aligned(1), may_alias));
    static const uint8_t shares[4][2 * CELL_BINS] = {
        {[CELL_BINS] = 4}, {[CELL_BINS] = 3, 1}, {[CELL_BINS] = 2, 2}, {[CELL_BINS] = 1, 3}};
    uint8_t starts[COARSE_HEIGHT][COARSE_WIDTH];
    for (int y = 0; y < COARSE_HEIGHT; y++)
#pragma omp simd
        for (int x = 0; x < COARSE_WIDTH; x++) {
            const unsigned place = ss_cell_place(plane[y * stride + x], component);
            starts[y][x] = (uint8_t)(place % 4 * sizeof *shares + CELL_BINS - place / 4);
        }
    for (int cell = 0; cell < CELLS; cell++) {
        const int left = cell * BLOCK_WIDTH % COARSE_WIDTH, top = cell * BLOCK_WIDTH / COARSE_WIDTH * BLOCK_HEIGHT;
        Histogram sum = {0};
        for (int y = top; y < top + BLOCK_HEIGHT; y++)
            for (int x = 0; x < BLOCK_WIDTH; x++)
                sum += *(const Histogram *)((const uint8_t *)shares + starts[y][left + x]);
        *(Histogram *)cells[cell] = sum;
    }
}

SS_SHARED void find_seams(const Level *level, FrameSums *sums) {
    uint16_t columns[THUMB_WIDTH] = {0};
    for (int y = 0; y < THUMB_HEIGHT; y++) {
        const uint8_t *luma = &level->luma[0][0] + (MARGIN_Y + y) * LEVEL_STRIDE + MARGIN_X;
        uint16_t row = 0;
#pragma omp simd reduction(+ : row)
        for (int x = 0; x < THUMB_WIDTH; x++) {
            columns[x] += ss_seam(luma + x, 1);
            row += ss_seam(luma + x, LEVEL_STRIDE);
        }
        sums->row_seams[y] = ss_seam_share(row, THUMB_WIDTH);
    }
    for (int x = 0; x < THUMB_WIDTH; x++)
        sums->column_seams[x] = ss_seam_share(columns[x], THUMB_HEIGHT);
}

VECTORISED(, ss_omp_thumbnail, (const uint8_t *picture, Features *features), (picture, features)) {
    Thumbnail *thumbnail = &features->thumbnail;
    Level *fine = &thumbnail->levels[0], *coarse = &thumbnail->levels[1];
    Grid coarse_detail;
    make_level(picture, 2 * THUMB_WIDTH, THUMB_WIDTH, THUMB_HEIGHT, fine, thumbnail->detail);
    make_level(&fine->luma[MARGIN_Y][MARGIN_X], LEVEL_STRIDE, COARSE_WIDTH, COARSE_HEIGHT, coarse, coarse_detail);
    memcpy(thumbnail->chroma, picture + 4 * THUMB_WIDTH * THUMB_HEIGHT, sizeof thumbnail->chroma);
    count_cells(&coarse->luma[MARGIN_Y][MARGIN_X], LEVEL_STRIDE, 0, thumbnail->cells[0]);
    count_cells(thumbnail->chroma, COARSE_WIDTH, 1, thumbnail->cells[1]);
    count_cells(thumbnail->chroma + COARSE_PIXELS, COARSE_WIDTH, 2, thumbnail->cells[2]);
    find_seams(fine, &features->sums);

    uint32_t sum = 0, squares = 0, detail_squares = 0, saturation = 0;
    for (int y = 0; y < THUMB_HEIGHT; y++)
        for (int x = 0; x < THUMB_WIDTH; x++) {
            const int luma = fine->luma[MARGIN_Y + y][MARGIN_X + x], detail = thumbnail->detail[y][x];
            sum += luma;
            squares += luma * luma;
            detail_squares += detail * detail;
        }
    for (int i = 0; i < 2 * COARSE_PIXELS; i++)
        saturation += abs(thumbnail->chroma[i] - NEUTRAL_CHROMA);
    features->sums.thumb_sum = sum;
    features->sums.thumb_squares = squares;
    features->sums.detail_squares = detail_squares;
    features->sums.saturation = saturation;
}
