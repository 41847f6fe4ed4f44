#include "core/arithmetic.h"
#include "core/directions.h"
#include "omp/stages.h"

#include <string.h>

/* What a magnitude must exceed: more than the neighbour before, and as much as the one after. */
SS_SHARED int bar_along(const uint32_t *magnitude, int step) {
    return ss_max((int)magnitude[-step], (int)magnitude[step] - 1);
}

/* With masks, since the compiler makes a branch of `?:` here and then gives up on vectors. */
SS_SHARED int pick(int condition, int yes, int no) {
    return no ^ ((yes ^ no) & -condition);
}

SS_SHARED void mark_peaks(const uint16_t *smooth, const uint32_t *magnitude, int width, int floor, int *peaks) {
#pragma omp simd
    for (int x = 1; x < width - 1; x++) {
        const int gx = smooth[x + 1] - smooth[x - 1], gy = smooth[x + width] - smooth[x - width];
        const uint32_t *at = magnitude + x;
        int bar = pick((gx ^ gy) < 0, bar_along(at, width - 1), bar_along(at, width + 1));
        bar = pick(ss_near_axis(gy, gx), bar_along(at, width), bar);
        bar = pick(ss_near_axis(gx, gy), bar_along(at, 1), bar);
        peaks[x] = (int)at[0] > ss_max(bar, floor);
    }
}

VECTORISED void ss_omp_suppress(Stages *stages, int width, int height, int threshold) {
    const uint8_t *direction_of = ss_direction_table();
    memset(stages->directions, NO_CONTOUR, (size_t)width * height);
    for (int y = 1; y < height - 1; y++) {
        const uint16_t *smooth = stages->smooth + y * width;
        int peaks[MAX_ANALYSIS_WIDTH], found[MAX_ANALYSIS_WIDTH], count = 0;
        mark_peaks(smooth, stages->magnitude + y * width, width, threshold * threshold, peaks);
        for (int x = 1; x < width - 1; x++) {
            found[count] = x;
            count += peaks[x];
        }
        for (int i = 0; i < count; i++) {
            const uint16_t *at = smooth + found[i];
            stages->directions[y * width + found[i]] = direction_of[ss_bearing(at[1] - at[-1], at[width] - at[-width])];
        }
    }
}
