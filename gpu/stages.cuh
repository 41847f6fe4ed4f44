/* The stages on a GPU. Each launch covers a batch of frames; backend.cu queues them in order. */
#pragma once

#include "compute/arithmetic.h"
#include "compute/backend.h"

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffff;

/* All pointers are device memory. The per-pixel arrays hold one frame after another. */
struct Batch {
    Profile profile;
    int64_t first;
    int count;
    int width, height, pixels;
    size_t picture_bytes;
    uint8_t *pictures;
    uint16_t *smooth;
    uint32_t *magnitude;
    uint8_t *directions;
    Point *points;
    int32_t *starts; /* DIRECTIONS + 1 for each frame */
    const uint8_t *direction_of;
    Features *kept; /* a ring */
    Row *rows;      /* zeroed before the launches */

    /* `index` counts from the batch's first frame, and may reach back before it. */
    __host__ __device__ Features *features(int index) const {
        return kept + (first + index > 0 ? first + index : 0) % KEPT_FEATURES;
    }
    __device__ const uint8_t *picture(int index) const {
        return pictures + index * picture_bytes;
    }
    __device__ const int32_t *starts_of(int index) const {
        return starts + index * (DIRECTIONS + 1);
    }
};

/* As ss_gpu_reduce, into pictures that follow each other in device memory. */
void launch_reduce(const Image &first, ptrdiff_t spacing, int count, PictureSize size, uint8_t *pictures,
                   cudaStream_t stream);

void launch_gaussian(const Batch &batch, cudaStream_t stream);
void launch_gradient(const Batch &batch, cudaStream_t stream);
void launch_suppression(const Batch &batch, cudaStream_t stream);
void launch_compaction(const Batch &batch, cudaStream_t stream);
void launch_orientation(const Batch &batch, cudaStream_t stream);
void launch_published_orientation(const Batch &batch, cudaStream_t stream);
void launch_histogram(const Batch &batch, cudaStream_t stream);
void launch_displacement(const Batch &batch, cudaStream_t stream);
void launch_thumbnail(const Batch &batch, cudaStream_t stream);
/* The window comes after all other descriptions, and copies their sums to the rows. */
void launch_window(const Batch &batch, cudaStream_t stream);
void launch_correlation(const Batch &batch, cudaStream_t stream);
void launch_displace(const Batch &batch, cudaStream_t stream);
void launch_comparison(const Batch &batch, cudaStream_t stream);
void launch_matching(const Batch &batch, cudaStream_t stream);

inline unsigned blocks_for(int items, int per_block) {
    return (items + per_block - 1) / per_block;
}

/* Every thread of the warp calls it and gets the total. */
template <typename Number> __device__ Number warp_sum(Number value) {
    for (int offset = WARP / 2; offset; offset /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, offset);
    return value;
}

/* The same for a one-dimensional block of whole warps. */
template <typename Number> __device__ Number block_sum(Number value) {
    __shared__ Number partial[WARP];
    value = warp_sum(value);
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        partial[threadIdx.x / WARP] = value;
    __syncthreads();
    return warp_sum(threadIdx.x % WARP < blockDim.x / WARP ? partial[threadIdx.x % WARP] : Number(0));
}
