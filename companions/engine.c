#include "companions/engine.h"

#include "core/cpus.h"
#include "core/error.h"
#include "core/gpu.h"

#include <assert.h>

static bool open_gpu(Engine *engine, shotseg_error *error) {
    if (!ss_gpu_start(engine->launch.device, NULL, error))
        return false;
    engine->kernels = ss_cuda_companions();
    return true;
}

bool ss_engine_open(Engine *engine, const shotseg_options *options, bool heavy, shotseg_error *error) {
    const int threads = options->threads ? options->threads : ss_usable_cpus();
    *engine = (Engine){ss_omp_companions(), {.threads = threads, .device = options->device, .block = {32, 8}}};
    if (options->backend == SHOTSEG_BACKEND_CUDA)
        return open_gpu(engine, error);
    if (options->backend == SHOTSEG_BACKEND_AUTO && heavy)
        open_gpu(engine, NULL);
    return true;
}

void ss_engine_close(Engine *engine) {
    for (int i = 0; i < ENGINE_BUFFERS; i++)
        if (engine->buffers[i].memory)
            engine->kernels->release(engine->buffers[i].memory);
    *engine = (Engine){0};
}

void ss_engine_begin(Engine *engine) {
    engine->taken = 0;
    engine->failed = !engine->kernels->select(&engine->launch, NULL);
}

void *ss_engine_take(Engine *engine, size_t bytes) {
    assert(engine->taken < ENGINE_BUFFERS);
    __auto_type buffer = &engine->buffers[engine->taken++];
    if (buffer->bytes < bytes) {
        engine->kernels->release(buffer->memory);
        buffer->memory = engine->kernels->allocate(bytes);
        buffer->bytes = buffer->memory ? bytes : 0;
        engine->failed |= !buffer->memory;
    }
    return buffer->memory;
}

const void *ss_engine_share(Engine *engine, const void *data, size_t bytes) {
    if (!engine->kernels->on_device)
        return data;
    void *copy = ss_engine_take(engine, bytes);
    if (copy)
        engine->kernels->copy(&engine->launch, copy, data, bytes);
    return copy;
}

void *ss_engine_output(Engine *engine, void *destination, size_t bytes) {
    return engine->kernels->on_device ? ss_engine_take(engine, bytes) : destination;
}

bool ss_engine_ready(const Engine *engine, shotseg_error *error) {
    return !engine->failed || (engine->kernels->wait(&engine->launch, error) && ss_out_of_memory(error));
}

bool ss_engine_fetch(const Engine *engine, void *destination, const void *result, size_t bytes, shotseg_error *error) {
    if (destination != result)
        engine->kernels->copy(&engine->launch, destination, result, bytes);
    return engine->kernels->wait(&engine->launch, error);
}
