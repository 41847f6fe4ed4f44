#include "omp/stages.h"

/* The border has no gradient and stays 0, as allocated. */
VECTORISED void ss_omp_gradient(const uint16_t *smooth, int width, int height, uint32_t *magnitude) {
    for (int y = 1; y < height - 1; y++) {
        const uint16_t *row = smooth + y * width;
        uint32_t *out = magnitude + y * width;
#pragma omp simd
        for (int x = 1; x < width - 1; x++) {
            const int gx = row[x + 1] - row[x - 1], gy = row[x + width] - row[x - width];
            out[x] = (uint32_t)(gx * gx + gy * gy);
        }
    }
}
