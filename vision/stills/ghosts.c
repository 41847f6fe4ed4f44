#include "vision/stills/ghosts.h"

#include "base/list.h"
#include "vision/stills/align.h"

#include <stdlib.h>

enum { LEAST_CELL = 8, CELLS_DOWN = 60, NOISE_BINS = 256, BINS_PER_LEVEL = 8, LASTING_WEIGHT = 4 };

typedef struct {
    const Stack *stack;
    const uint8_t *soft, *own; /* of all frames, and of the reference */
    int reference, cell, tolerance;
    Extent grid;
} GhostSearch;

static Box cell_box(const GhostSearch *scene, int index) {
    const int x = index % scene->grid.width * scene->cell, y = index / scene->grid.width * scene->cell;
    const Extent size = scene->stack->size;
    return (Box){x, y, SS_MIN(scene->cell, size.width - x), SS_MIN(scene->cell, size.height - y)};
}

/* Runs `at` over the indices of a box. */
#define EACH_PIXEL(box, size)                                    \
    for (ptrdiff_t y = (box).y; y < (box).y + (box).height; y++) \
        for (ptrdiff_t first = y * (size).width + (box).x, at = first; at < first + (box).width; at++)

/* The mean difference from another frame in the calmer cells. Cells without any, as in black bars, do not count. */
static double noise_against(const GhostSearch *scene, int frame) {
    const uint8_t *other = scene->soft + frame * area_of(scene->stack->size);
    int histogram[NOISE_BINS] = {0}, cells = 0, bin = 0;
    for (size_t i = 0; i < area_of(scene->grid); i++) {
        const Box box = cell_box(scene, (int)i);
        int sum = 0;
        EACH_PIXEL(box, scene->stack->size) sum += abs(scene->own[at] - other[at]);
        histogram[SS_MIN(sum * BINS_PER_LEVEL / (box.width * box.height), NOISE_BINS - 1)] += sum > 0;
        cells += sum > 0;
    }
    for (int seen = histogram[0]; seen < cells / 4; seen += histogram[bin])
        bin++;
    return (double)bin / BINS_PER_LEVEL;
}

/* A bound for when everything moves, from the reference alone: the median height of a pixel over its neighbours. */
static double roughness(const GhostSearch *scene) {
    const uint8_t *rgb = ss_stack_picture(scene->stack, scene->reference);
    size_t histogram[NOISE_BINS] = {0}, counted = 0, bin = 0;
    for (size_t at = 1; at + 1 < area_of(scene->stack->size); at++) {
        const int height = abs(2 * rgb[3 * at + 1] - rgb[3 * at - 2] - rgb[3 * at + 4]) / 2;
        histogram[height] += height > 0;
        counted += height > 0;
    }
    for (size_t seen = 0; seen < counted / 2; seen += histogram[bin])
        bin++;
    return (double)bin;
}

/* The difference in soft gray that noise does not explain. One side may be another shot, and one frame may repeat the
 * reference, hence the calmer side and the livelier of its two frames. */
static int tolerance_of(const GhostSearch *scene) {
    double noise = 0.6 * roughness(scene);
    for (int side = -1; side <= 1; side += 2) {
        const int far = scene->reference + 2 * side;
        if (far >= 0 && far < scene->stack->count)
            noise = fmin(noise, fmax(noise_against(scene, far - side), noise_against(scene, far)));
    }
    return (int)lround(2 + 3.5 * noise);
}

/* Dust lasts one frame, so a departure that a neighbouring frame shares counts for more. */
static int count_departures(const GhostSearch *scene, const uint8_t *soft_still, Box box) {
    const ptrdiff_t area = (ptrdiff_t)area_of(scene->stack->size);
    const uint8_t *before = scene->own + (scene->reference > 0 ? -area : area);
    const uint8_t *after = scene->own + (scene->reference + 1 < scene->stack->count ? area : -area);
    int count = 0;
    EACH_PIXEL(box, scene->stack->size) {
        const bool lasts = SS_MAX(abs(before[at] - soft_still[at]), abs(after[at] - soft_still[at])) > scene->tolerance;
        if (abs(scene->own[at] - soft_still[at]) > scene->tolerance)
            count += lasts ? LASTING_WEIGHT : 1;
    }
    return count;
}

static void average_agreeing(const GhostSearch *scene, Box box, uint8_t *still) {
    const size_t area = area_of(scene->stack->size);
    EACH_PIXEL(box, scene->stack->size) {
        const uint8_t *own = ss_stack_picture(scene->stack, scene->reference) + 3 * at;
        int sums[3] = {own[0], own[1], own[2]}, count = 1;
        for (int frame = 0; frame < scene->stack->count; frame++) {
            const uint8_t *pixel = ss_stack_picture(scene->stack, frame) + 3 * at;
            if (frame == scene->reference || abs(scene->soft[frame * area + at] - scene->own[at]) > scene->tolerance ||
                abs(pixel[0] - own[0]) + abs(pixel[1] - own[1]) + abs(pixel[2] - own[2]) > 6 * scene->tolerance)
                continue;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel[channel];
            count++;
        }
        for (int channel = 0; channel < 3; channel++)
            still[3 * at + channel] = (uint8_t)((sums[channel] + count / 2) / count);
    }
}

/* More than three cells' worth of departures among nine cells is too much for dust. */
static bool moves(const GhostSearch *scene, const int *departures, int index) {
    const Spot cell = {index % scene->grid.width, index / scene->grid.width, 0, scene->grid};
    int sum = 0;
    for (int i = 0; i < 9; i++)
        sum += departures[beside(cell, i % 3 - 1, i / 3 - 1)];
    return sum > 3 * scene->cell * scene->cell;
}

/* The margin takes in the corners and thin ends of what moves. */
static bool near_movement(const GhostSearch *scene, const int *departures, int index) {
    const Spot cell = {index % scene->grid.width, index / scene->grid.width, 0, scene->grid};
    for (int i = 0; i < 9; i++)
        if (moves(scene, departures, (int)beside(cell, i % 3 - 1, i / 3 - 1)))
            return true;
    return false;
}

bool ss_remove_ghosts(const Stack *stack, const uint8_t *soft, int reference, uint8_t *still, int threads) {
    const int side = SS_MAX(LEAST_CELL, stack->size.height / CELLS_DOWN);
    GhostSearch scene = {
        stack,     soft, soft + reference * area_of(stack->size),
        reference, side, .grid = {(stack->size.width + side - 1) / side, (stack->size.height + side - 1) / side}};
    const int cells = (int)area_of(scene.grid);
    uint8_t *soft_still = malloc(area_of(stack->size));
    int *departures = calloc(cells, sizeof *departures);
    const bool allocated = soft_still && departures;
    if (allocated) {
        scene.tolerance = tolerance_of(&scene);
        ss_soft_gray(still, stack->size, soft_still);
        for (int i = 0; i < cells; i++)
            departures[i] = count_departures(&scene, soft_still, cell_box(&scene, i));
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
        for (int i = 0; i < cells; i++)
            if (near_movement(&scene, departures, i))
                average_agreeing(&scene, cell_box(&scene, i), still);
    }
    free(soft_still);
    free(departures);
    return allocated;
}
