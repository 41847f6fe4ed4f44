#include "gpu/stages.cuh"

constexpr int THREADS = 256;

template <typename Word> static __global__ void gather(const Batch batch, const uint8_t *const *sources) {
    const size_t index = blockIdx.x * THREADS + threadIdx.x;
    if (index < batch.picture_bytes / sizeof(Word))
        reinterpret_cast<Word *>(batch.pictures + blockIdx.y * batch.picture_bytes)[index] =
            reinterpret_cast<const Word *>(sources[blockIdx.y])[index];
}

/* Pictures lie a whole number of pictures into their allocations, so their size decides their alignment. */
void launch_gather(const Batch &batch, const uint8_t *const *sources, cudaStream_t stream) {
    const int bytes = int(batch.picture_bytes);
    if (bytes % sizeof(uint4) == 0)
        gather<uint4>
            <<<dim3(blocks_for(bytes / sizeof(uint4), THREADS), batch.count), THREADS, 0, stream>>>(batch, sources);
    else
        gather<uint8_t><<<dim3(blocks_for(bytes, THREADS), batch.count), THREADS, 0, stream>>>(batch, sources);
}
