#include "gpu/stages.cuh"

constexpr int BAND = 8;

static __global__ void gradient(const Batch batch) {
    const int x = threadIdx.x, width = batch.width;
    const uint16_t *__restrict__ smooth = batch.smooth + blockIdx.y * batch.pixels;
    uint32_t *__restrict__ magnitude = batch.magnitude + blockIdx.y * batch.pixels;
#pragma unroll
    for (int i = 0; i < BAND; i++) {
        const int y = blockIdx.x * BAND + i, at = y * width + x;
        const bool inner = x > 0 && x < width - 1 && y > 0 && y < batch.height - 1;
        const int gx = inner ? smooth[at + 1] - smooth[at - 1] : 0,
                  gy = inner ? smooth[at + width] - smooth[at - width] : 0;
        if (y < batch.height)
            magnitude[at] = gx * gx + gy * gy;
    }
}

void launch_gradient(const Batch &batch, cudaStream_t stream) {
    gradient<<<dim3(blocks_for(batch.height, BAND), batch.count), batch.width, 0, stream>>>(batch);
}
