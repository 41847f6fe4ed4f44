#include "gpu/kernels.cuh"

#include "base/error.h"
#include "compute/gpu.h"

static bool select_gpu(const Launch *launch, shotseg_error *error) {
    const cudaError_t status = static_cast<cudaError_t>(ss_gpu_use(launch->device));
    cudaGetLastError();
    if (status != cudaSuccess)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "cannot use GPU %d: %s", launch->device,
                       cudaGetErrorString(status));
    return true;
}

static void *allocate(size_t bytes) {
    void *memory;
    return cudaMalloc(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

static void release(void *memory) {
    cudaFree(memory);
}

static void copy(const Launch *launch, void *to, const void *from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(launch));
}

/* The runtime keeps the last failure of any call or launch, so one check here covers them all. */
static bool wait_for_gpu(const Launch *launch, shotseg_error *error) {
    cudaStreamSynchronize(stream_of(launch));
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "the GPU failed: %s", cudaGetErrorString(status));
    return true;
}

const Kernels *ss_cuda_kernels(void) {
    static const Kernels kernels = {.name = "cuda",
                                    .on_device = true,
                                    .select = select_gpu,
                                    .allocate = allocate,
                                    .release = release,
                                    .copy = copy,
                                    .wait = wait_for_gpu,
                                    .edge_stage = ss_cuda_edge_stage,
                                    .gabor_bank = ss_cuda_gabor_bank,
                                    .fuse = ss_cuda_fuse,
                                    .merge_exposures = ss_cuda_merge_exposures,
                                    .count_motion = ss_cuda_count_motion,
                                    .scan_faces = ss_cuda_scan_faces,
                                    .sum_regions = ss_cuda_sum_regions};
    return &kernels;
}
