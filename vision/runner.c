#include "vision/runner.h"

#include "base/cpus.h"
#include "base/error.h"
#include "compute/gpu.h"

#include <assert.h>

static bool open_gpu(Runner *runner, shotseg_error *error) {
    if (!ss_gpu_start(runner->launch.device, NULL, error))
        return false;
    runner->kernels = ss_cuda_kernels();
    return true;
}

bool ss_runner_open(Runner *runner, const shotseg_options *options, bool heavy, shotseg_error *error) {
    const int threads = options->threads ? options->threads : ss_usable_cpus();
    *runner = (Runner){ss_omp_kernels(), {.threads = threads, .device = options->device, .block = {32, 8}}};
    if (options->backend == SHOTSEG_BACKEND_CUDA)
        return open_gpu(runner, error);
    if (options->backend == SHOTSEG_BACKEND_AUTO && heavy)
        open_gpu(runner, NULL); /* if this fails, the CPU does the work */
    return true;
}

void ss_runner_close(Runner *runner) {
    for (int i = 0; i < RUNNER_BUFFERS; i++)
        if (runner->buffers[i].memory)
            runner->kernels->release(runner->buffers[i].memory);
    *runner = (Runner){0};
}

void ss_runner_begin(Runner *runner) {
    runner->taken = 0;
    runner->failed = !runner->kernels->select(&runner->launch, NULL);
}

void *ss_runner_take(Runner *runner, size_t bytes) {
    assert(runner->taken < RUNNER_BUFFERS);
    __auto_type buffer = &runner->buffers[runner->taken++];
    if (buffer->bytes < bytes) {
        runner->kernels->release(buffer->memory);
        buffer->memory = runner->kernels->allocate(bytes);
        buffer->bytes = buffer->memory ? bytes : 0;
        runner->failed |= !buffer->memory;
    }
    return buffer->memory;
}

const void *ss_runner_share(Runner *runner, const void *data, size_t bytes) {
    if (!runner->kernels->on_device)
        return data;
    void *copy = ss_runner_take(runner, bytes);
    if (copy)
        runner->kernels->copy(&runner->launch, copy, data, bytes);
    return copy;
}

void *ss_runner_output(Runner *runner, void *destination, size_t bytes) {
    return runner->kernels->on_device ? ss_runner_take(runner, bytes) : destination;
}

bool ss_runner_ready(const Runner *runner, shotseg_error *error) {
    if (!runner->failed)
        return true;
    /* A fault of the device also makes allocations fail, and is then the better explanation. */
    if (!runner->kernels->wait(&runner->launch, error))
        return false;
    return ss_out_of_memory(error);
}

bool ss_runner_fetch(const Runner *runner, void *destination, const void *result, size_t bytes, shotseg_error *error) {
    if (destination != result)
        runner->kernels->copy(&runner->launch, destination, result, bytes);
    return runner->kernels->wait(&runner->launch, error);
}
