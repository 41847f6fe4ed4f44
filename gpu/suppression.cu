#include "gpu/stages.cuh"

constexpr int THREADS = 256;

/* The border's magnitude is 0, so whatever passes the threshold has all its neighbours. */
static __global__ void suppress(const Batch batch) {
    const int at = blockIdx.x * THREADS + threadIdx.x, width = batch.width;
    if (at >= batch.count * batch.pixels)
        return;
    const uint32_t *magnitude = batch.magnitude + at, own = *magnitude;
    int direction = NO_CONTOUR;
    if (own > uint32_t(batch.profile.edge_threshold * batch.profile.edge_threshold)) {
        const uint16_t *smooth = batch.smooth + at;
        const int gx = smooth[1] - smooth[-1], gy = smooth[width] - smooth[-width],
                  step = ss_gradient_step(gx, gy, width);
        if (own > magnitude[-step] && own >= magnitude[step])
            direction = batch.direction_of[ss_bearing(gx, gy)];
    }
    batch.directions[at] = direction;
}

void launch_suppression(const Batch &batch, cudaStream_t stream) {
    suppress<<<blocks_for(batch.count * batch.pixels, THREADS), THREADS, 0, stream>>>(batch);
}
