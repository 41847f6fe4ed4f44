#include "compute/blocks.h"
#include "gpu/stages.cuh"

constexpr int THREADS = 384, LEVEL_WORDS = sizeof(Level) / 4;

/* ss_block_difference, four pixels to an instruction. Shifted rows are cut from three aligned words. */
static __device__ int difference(const Level &earlier, const Level &later, int x, int y, int shift) {
    const int from_x = x + ss_shift_x(shift), from_y = y + ss_shift_y(shift), bits = from_x % 4 * 8;
    int sum = 0;
#pragma unroll
    for (int row = 0; row < BLOCK_HEIGHT; row++) {
        const auto *a = reinterpret_cast<const uint32_t *>(&earlier.normal[from_y + row][from_x & ~3]);
        const auto *b = reinterpret_cast<const uint32_t *>(&later.normal[y + row][x]);
        sum += __vsadu4(__funnelshift_r(a[0], a[1], bits), b[0]) + __vsadu4(__funnelshift_r(a[1], a[2], bits), b[1]);
    }
    return sum;
}

/* A block of threads for each frame, distance and level, and a warp for each block of pixels. */
static __global__ void __launch_bounds__(THREADS) match(const __grid_constant__ Batch batch) {
    __shared__ __align__(4) Level earlier, later;
    __shared__ Matches matches;
    const int frame = blockIdx.x, pair = blockIdx.y, level = blockIdx.z, lane = threadIdx.x % WARP;
    const int columns = level ? BLOCK_COLUMNS / 2 : BLOCK_COLUMNS, count = level ? CELLS : BLOCKS;
    const Level *stored_earlier = &batch.features(frame - batch.profile.distances[pair])->thumbnail.levels[level];
    const Level *stored_later = &batch.features(frame)->thumbnail.levels[level];
    for (int i = threadIdx.x; i < LEVEL_WORDS; i += THREADS) {
        reinterpret_cast<uint32_t *>(&earlier)[i] = reinterpret_cast<const uint32_t *>(stored_earlier)[i];
        reinterpret_cast<uint32_t *>(&later)[i] = reinterpret_cast<const uint32_t *>(stored_later)[i];
    }
    __syncthreads();
    for (int block = threadIdx.x / WARP; block < count; block += THREADS / WARP) {
        const int x = MARGIN_X + block % columns * BLOCK_WIDTH, y = MARGIN_Y + block / columns * BLOCK_HEIGHT;
        uint32_t key = UINT32_MAX;
        for (int shift = lane; shift < SHIFTS; shift += WARP)
            key = min(key, ss_match_key(difference(earlier, later, x, y, shift), shift));
        for (int offset = WARP / 2; offset; offset /= 2)
            key = min(key, __shfl_xor_sync(WHOLE_WARP, key, offset));
        if (lane == 0) {
            ss_note_match(&matches, &earlier, &later, block, key);
            ss_note_differences(&matches, &earlier, &later, block, columns);
        }
    }
    __syncthreads();
    if (threadIdx.x == 0)
        batch.rows[frame].pairs[pair].match[level] = ss_sum_matches(&matches, count, columns);
    if (threadIdx.x == WARP && level == 0)
        batch.rows[frame].pairs[pair].regions = ss_sum_regions(&matches);
    const int mapped = (int)threadIdx.x - 2 * WARP;
    if (mapped >= 0 && mapped < BLOCKS && level == 0)
        ss_map_block(&matches, mapped, batch.rows[frame].pairs[pair].maps);
}

void launch_matching(const Batch &batch, cudaStream_t stream) {
    static_assert(offsetof(Features, thumbnail) % 4 == 0 && sizeof(Level) % 4 == 0, "levels are copied by the word");
    match<<<dim3(batch.count, batch.profile.distance_count, LEVELS), THREADS, 0, stream>>>(batch);
}
