#include "gpu/stages.cuh"

constexpr int BAND = 16;

/* A thread walks down one column of a band, and its block then filters the rows from shared memory. */
static __global__ void gaussian(const Batch batch) {
    __shared__ uint16_t columns[BAND][MAX_ANALYSIS_WIDTH];
    const int x = threadIdx.x, top = blockIdx.x * BAND, last = batch.width - 1;
    const uint8_t *luma = batch.picture(blockIdx.y) + x;
    int samples[BAND + 4];
#pragma unroll
    for (int i = 0; i < BAND + 4; i++)
        samples[i] = luma[ss_clamp(top + i - 2, 0, batch.height - 1) * batch.width];
#pragma unroll
    for (int i = 0; i < BAND; i++)
        columns[i][x] = ss_binomial(samples[i], samples[i + 1], samples[i + 2], samples[i + 3], samples[i + 4]);
    __syncthreads();
    uint16_t *smooth = batch.smooth + blockIdx.y * batch.pixels + top * batch.width + x;
    for (int i = 0; i < min(BAND, batch.height - top); i++) {
        const uint16_t *row = columns[i];
        smooth[i * batch.width] = ss_sixteenths(
            ss_binomial(row[max(x - 2, 0)], row[max(x - 1, 0)], row[x], row[min(x + 1, last)], row[min(x + 2, last)]));
    }
}

void launch_gaussian(const Batch &batch, cudaStream_t stream) {
    gaussian<<<dim3(blocks_for(batch.height, BAND), batch.count), batch.width, 0, stream>>>(batch);
}
