#include "vision/stills/ghosts.h"

#include "base/list.h"
#include "vision/stills/align.h"

#include <stdlib.h>

enum { LEAST_CELL = 8, CELLS_DOWN = 60, NOISE_BINS = 256, BINS_PER_LEVEL = 8, LASTING_WEIGHT = 4 };

typedef struct {
    const Stack *stack;
    const uint8_t *soft, *original; /* the soft gray of all frames, and that of the reference */
    int reference, cell, tolerance;
    Extent grid;
} GhostSearch;

static Box cell_box(const GhostSearch *search, int index) {
    const int x = index % search->grid.width * search->cell, y = index / search->grid.width * search->cell;
    const Extent size = search->stack->size;
    return (Box){x, y, SS_MIN(search->cell, size.width - x), SS_MIN(search->cell, size.height - y)};
}

/* Runs `at` over the indices of a box. */
#define EACH_PIXEL(box, size)                                    \
    for (ptrdiff_t y = (box).y; y < (box).y + (box).height; y++) \
        for (ptrdiff_t first = y * (size).width + (box).x, at = first; at < first + (box).width; at++)

/* Estimates the noise as the lower quartile, over the cells, of the reference's mean difference from another frame.
 * Cells without any difference, as in black bars, do not count. */
static double noise_against(const GhostSearch *search, int frame) {
    const uint8_t *other = search->soft + frame * area_of(search->stack->size);
    int histogram[NOISE_BINS] = {0}, cells = 0, bin = 0;
    for (size_t i = 0; i < area_of(search->grid); i++) {
        const Box box = cell_box(search, (int)i);
        int sum = 0;
        EACH_PIXEL(box, search->stack->size) {
            sum += abs(search->original[at] - other[at]);
        }
        histogram[SS_MIN(sum * BINS_PER_LEVEL / (box.width * box.height), NOISE_BINS - 1)] += sum > 0;
        cells += sum > 0;
    }
    for (int seen = histogram[0]; seen < cells / 4; seen += histogram[bin])
        bin++;
    return (double)bin / BINS_PER_LEVEL;
}

/* An upper bound on the noise that holds even when everything moves: the median difference, in the reference alone,
 * between a pixel and its left and right neighbours. */
static double roughness(const GhostSearch *search) {
    const uint8_t *rgb = ss_stack_picture(search->stack, search->reference);
    size_t histogram[NOISE_BINS] = {0}, counted = 0, bin = 0;
    for (size_t at = 1; at + 1 < area_of(search->stack->size); at++) {
        const int height = abs(2 * rgb[3 * at + 1] - rgb[3 * at - 2] - rgb[3 * at + 4]) / 2;
        histogram[height] += height > 0;
        counted += height > 0;
    }
    for (size_t seen = 0; seen < counted / 2; seen += histogram[bin])
        bin++;
    return (double)bin;
}

/* The largest difference in soft gray that noise explains. The frames on one side of the reference may be of another
 * shot, so the side with less noise counts. One frame may be a repeat of the reference, so of a side's two nearest
 * frames the noisier counts. */
static int tolerance_of(const GhostSearch *search) {
    double noise = 0.6 * roughness(search);
    for (int side = -1; side <= 1; side += 2) {
        const int far = search->reference + 2 * side;
        if (far >= 0 && far < search->stack->count)
            noise = fmin(noise, fmax(noise_against(search, far - side), noise_against(search, far)));
    }
    return (int)lround(2 + 3.5 * noise);
}

/* Counts the pixels at which the reference differs from the merged still. Dust lasts only one frame, so a difference
 * that a neighbouring frame shares counts for more. */
static int count_differences(const GhostSearch *search, const uint8_t *soft_still, Box box) {
    const ptrdiff_t area = (ptrdiff_t)area_of(search->stack->size);
    const uint8_t *before = search->original + (search->reference > 0 ? -area : area);
    const uint8_t *after = search->original + (search->reference + 1 < search->stack->count ? area : -area);
    int count = 0;
    EACH_PIXEL(box, search->stack->size) {
        const bool lasts =
            SS_MAX(abs(before[at] - soft_still[at]), abs(after[at] - soft_still[at])) > search->tolerance;
        if (abs(search->original[at] - soft_still[at]) > search->tolerance)
            count += lasts ? LASTING_WEIGHT : 1;
    }
    return count;
}

static void average_agreeing(const GhostSearch *search, Box box, uint8_t *still) {
    const size_t area = area_of(search->stack->size);
    EACH_PIXEL(box, search->stack->size) {
        const uint8_t *original = ss_stack_picture(search->stack, search->reference) + 3 * at;
        int sums[3] = {original[0], original[1], original[2]}, count = 1;
        for (int frame = 0; frame < search->stack->count; frame++) {
            const uint8_t *pixel = ss_stack_picture(search->stack, frame) + 3 * at;
            if (frame == search->reference ||
                abs(search->soft[frame * area + at] - search->original[at]) > search->tolerance ||
                abs(pixel[0] - original[0]) + abs(pixel[1] - original[1]) + abs(pixel[2] - original[2]) >
                    6 * search->tolerance)
                continue;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel[channel];
            count++;
        }
        for (int channel = 0; channel < 3; channel++)
            still[3 * at + channel] = (uint8_t)((sums[channel] + count / 2) / count);
    }
}

/* A cell moves if the nine cells around it differ in more than three cells' worth of pixels, which is too much for
 * dust. */
static bool moves(const GhostSearch *search, const int *differences, int index) {
    const Spot cell = {index % search->grid.width, index / search->grid.width, 0, search->grid};
    int sum = 0;
    for (int i = 0; i < 9; i++)
        sum += differences[beside(cell, i % 3 - 1, i / 3 - 1)];
    return sum > 3 * search->cell * search->cell;
}

/* The margin takes in the corners and thin ends of what moves. */
static bool near_movement(const GhostSearch *search, const int *differences, int index) {
    const Spot cell = {index % search->grid.width, index / search->grid.width, 0, search->grid};
    for (int i = 0; i < 9; i++)
        if (moves(search, differences, (int)beside(cell, i % 3 - 1, i / 3 - 1)))
            return true;
    return false;
}

bool ss_remove_ghosts(const Stack *stack, const uint8_t *soft, int reference, uint8_t *still, int threads) {
    const int side = SS_MAX(LEAST_CELL, stack->size.height / CELLS_DOWN);
    GhostSearch search = {
        stack,     soft, soft + reference * area_of(stack->size),
        reference, side, .grid = {(stack->size.width + side - 1) / side, (stack->size.height + side - 1) / side}};
    const int cells = (int)area_of(search.grid);
    uint8_t *soft_still = malloc(area_of(stack->size));
    int *differences = calloc(cells, sizeof *differences);
    const bool allocated = soft_still && differences;
    if (allocated) {
        search.tolerance = tolerance_of(&search);
        ss_soft_gray(still, stack->size, soft_still);
        for (int i = 0; i < cells; i++)
            differences[i] = count_differences(&search, soft_still, cell_box(&search, i));
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (int i = 0; i < cells; i++)
            if (near_movement(&search, differences, i))
                average_agreeing(&search, cell_box(&search, i), still);
    }
    free(soft_still);
    free(differences);
    return allocated;
}
