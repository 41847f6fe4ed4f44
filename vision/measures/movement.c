#include "vision/measures/movement.h"

#include "base/list.h"
#include "compute/arithmetic.h"
#include "compute/vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PATCH_WIDTH = 16,
    PATCH_HEIGHT = 8,
    PATCH_PIXELS = PATCH_WIDTH * PATCH_HEIGHT,
    PATCH_COLUMNS = FLOW_WIDTH / PATCH_WIDTH,
    PATCH_ROWS = FLOW_HEIGHT / PATCH_HEIGHT,
    STRIDE = FLOW_WIDTH + 2 * FLOW_BORDER,
    REACH = FLOW_BORDER - 1,
    MOVE_COST = 16,          /* added to a block's difference for each pixel that it moves, so that stripes stay put */
    FLAT = 4 * PATCH_PIXELS, /* a sum of squared slopes that rounding alone can give */
};

void ss_flow_picture(const uint8_t *luma, FlowPicture *picture) {
    for (int y = 0; y < FLOW_HEIGHT + 2 * FLOW_BORDER; y++) {
        const uint8_t *row = luma + (ptrdiff_t)SS_CLAMP(y - FLOW_BORDER, 0, FLOW_HEIGHT - 1) * FLOW_WIDTH;
        memset(picture->rows[y], row[0], FLOW_BORDER);
        memcpy(picture->rows[y] + FLOW_BORDER, row, FLOW_WIDTH);
        memset(picture->rows[y] + FLOW_BORDER + FLOW_WIDTH, row[FLOW_WIDTH - 1], FLOW_BORDER);
    }
}

typedef struct {
    int x, y, cost;
} PatchShift;

/* A row of a patch is one vector. Compilers would add up each row by itself, which takes twice as long. */
SS_SHARED int difference(const uint8_t *a, const uint8_t *b) {
#ifdef __SSE2__
    __m128i sums = _mm_setzero_si128();
    for (ptrdiff_t y = 0; y < PATCH_HEIGHT; y++)
        sums = _mm_add_epi32(sums, _mm_sad_epu8(_mm_loadu_si128((const __m128i *)(a + y * STRIDE)),
                                                _mm_loadu_si128((const __m128i *)(b + y * STRIDE))));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_unpackhi_epi64(sums, sums)));
#else
    int sum = 0;
    for (ptrdiff_t y = 0; y < PATCH_HEIGHT; y++)
        for (ptrdiff_t x = 0; x < PATCH_WIDTH; x++)
            sum += abs(a[y * STRIDE + x] - b[y * STRIDE + x]);
    return sum;
#endif
}

SS_SHARED void try_shift(const uint8_t *patch, const uint8_t *place, int x, int y, PatchShift *best) {
    int cost = MOVE_COST * (abs(x) + abs(y));
    if (abs(x) > REACH || abs(y) > REACH || cost >= best->cost || (x == best->x && y == best->y))
        return;
    cost += difference(patch, place + (ptrdiff_t)y * STRIDE + x);
    if (cost < best->cost)
        *best = (PatchShift){x, y, cost};
}

/* Starts from no shift or a neighbour's, and walks downhill in ever shorter steps. */
SS_SHARED PatchShift find_shift(const uint8_t *patch, const uint8_t *place, PatchShift left, PatchShift above) {
    PatchShift best = {.cost = difference(patch, place)};
    try_shift(patch, place, left.x, left.y, &best);
    try_shift(patch, place, above.x, above.y, &best);
    for (int step = 4; step > 0;) {
        const PatchShift from = best;
        try_shift(patch, place, from.x - step, from.y, &best);
        try_shift(patch, place, from.x + step, from.y, &best);
        try_shift(patch, place, from.x, from.y - step, &best);
        try_shift(patch, place, from.x, from.y + step, &best);
        if (best.cost == from.cost)
            step /= 2;
    }
    return best;
}

/* Sums of products of the slopes across and down, each over two pixels, and of the change in time. */
typedef struct {
    int xx, xy, yy, xt, yt;
} SlopeSums;

SS_SHARED SlopeSums sum_slopes(const uint8_t *patch, const uint8_t *found) {
    int16_t across[PATCH_PIXELS], down[PATCH_PIXELS], change[PATCH_PIXELS];
    for (ptrdiff_t y = 0; y < PATCH_HEIGHT; y++, patch += STRIDE, found += STRIDE)
#pragma GCC unroll 1
        for (ptrdiff_t x = 0; x < PATCH_WIDTH; x++) {
            across[y * PATCH_WIDTH + x] = (int16_t)(found[x + 1] - found[x - 1]);
            down[y * PATCH_WIDTH + x] = (int16_t)(found[x + STRIDE] - found[x - STRIDE]);
            change[y * PATCH_WIDTH + x] = (int16_t)(patch[x] - found[x]);
        }
    int xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    for (int i = 0; i < PATCH_PIXELS; i++) {
        xx += across[i] * across[i];
        xy += across[i] * down[i];
        yy += down[i] * down[i];
        xt += across[i] * change[i];
        yt += down[i] * change[i];
    }
    return (SlopeSums){xx, xy, yy, xt, yt};
}

typedef struct {
    PatchShift shift;
    SlopeSums slopes;
} PatchFlow;

VECTORISED(static, follow_patches,
           (const FlowPicture *earlier, const FlowPicture *later, PatchFlow (*flows)[PATCH_COLUMNS]),
           (earlier, later, flows)) {
    for (int row = 0; row < PATCH_ROWS; row++)
        for (int column = 0; column < PATCH_COLUMNS; column++) {
            const int offset = (FLOW_BORDER + row * PATCH_HEIGHT) * STRIDE + FLOW_BORDER + column * PATCH_WIDTH;
            const uint8_t *place = (const uint8_t *)earlier + offset;
            const uint8_t *patch = (const uint8_t *)later + offset;
            const PatchShift none = {0};
            const PatchShift shift = find_shift(patch, place, column ? flows[row][column - 1].shift : none,
                                                row ? flows[row - 1][column].shift : none);
            flows[row][column] = (PatchFlow){shift, sum_slopes(patch, place + (ptrdiff_t)shift.y * STRIDE + shift.x)};
        }
}

/* Adding FLAT keeps the fraction small in a direction that has no slope. */
static double distance_moved(const PatchFlow *flow, double pixel_width, double pixel_height) {
    const SlopeSums *sums = &flow->slopes;
    const double xx = sums->xx + FLAT, yy = sums->yy + FLAT, xy = sums->xy;
    const double scale = 2 / (xx * yy - xy * xy);
    const double across = scale * (yy * sums->xt - xy * sums->yt), down = scale * (xx * sums->yt - xy * sums->xt);
    const double x = pixel_width * (flow->shift.x + SS_CLAMP(across, -1, 1));
    const double y = pixel_height * (flow->shift.y + SS_CLAMP(down, -1, 1));
    return sqrt(x * x + y * y);
}

double ss_mean_flow(const FlowPicture *earlier, const FlowPicture *later, double width, double height) {
    PatchFlow flows[PATCH_ROWS][PATCH_COLUMNS];
    follow_patches(earlier, later, flows);
    double sum = 0;
    int counted = 0;
    for (int row = 0; row < PATCH_ROWS; row++)
        for (int column = 0; column < PATCH_COLUMNS; column++) {
            const PatchFlow *flow = &flows[row][column];
            if (flow->slopes.xx + flow->slopes.yy <= FLAT)
                continue;
            sum += distance_moved(flow, width / FLOW_WIDTH, height / FLOW_HEIGHT);
            counted++;
        }
    return counted ? sum / counted : 0;
}
