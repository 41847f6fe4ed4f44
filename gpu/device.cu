#include "base/error.h"
#include "compute/gpu.h"

#include <cstdio>
#include <dlfcn.h>

/* The driver's calls, since cudaSetDevice cannot give a thread back its having no context at all, and would make one on
 * a GPU that nobody uses. The runtime has loaded the driver by now, if there is one. */
template <typename Argument> static int call_driver(const char *name, Argument argument) {
    static void *const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto call = reinterpret_cast<int (*)(Argument)>(driver ? dlsym(driver, name) : nullptr);
    return call ? call(argument) : -1;
}

static thread_local struct {
    bool noted;
    void *context;
} callers;

int ss_gpu_use(int device) {
    if (!callers.noted)
        callers.noted = call_driver("cuCtxGetCurrent", &callers.context) == 0;
    return cudaSetDevice(device);
}

void ss_gpu_restore_thread(void) {
    if (callers.noted)
        call_driver("cuCtxSetCurrent", callers.context);
    callers.noted = false;
}

int ss_gpu_count(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static cudaError_t describe(int device, GpuInfo *info) {
    cudaDeviceProp properties;
    const cudaError_t status = cudaGetDeviceProperties(&properties, device);
    if (status != cudaSuccess)
        return status;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    return cudaSuccess;
}

bool ss_gpu_start(int device, GpuInfo *info, shotseg_error *error) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE,
                       "no usable GPU: the NVIDIA driver is missing or too old for CUDA %d", CUDART_VERSION / 1000);
    if (status == cudaSuccess && device >= count)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "there is no GPU %d: the last is %d", device, count - 1);
    /* FFmpeg shares the context only if it has this flag, and waiting threads should leave the cores to decoders. */
    if (status == cudaSuccess)
        status = static_cast<cudaError_t>(ss_gpu_use(device));
    if (status == cudaSuccess)
        status = cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
    if (status == cudaSuccess)
        status = cudaFree(nullptr); /* before CUDA 12, this is what makes the context */
    if (status == cudaSuccess && info)
        status = describe(device, info);
    if (status != cudaSuccess)
        return ss_fail(error, SHOTSEG_ERROR_DEVICE, "no usable GPU: %s", cudaGetErrorString(status));
    return true;
}

void *ss_gpu_allocate(size_t bytes) {
    void *memory;
    if (cudaMalloc(&memory, bytes) == cudaSuccess)
        return memory;
    cudaGetLastError(); /* so that the next launch is not blamed */
    return nullptr;
}

void ss_gpu_free(void *memory) {
    cudaFree(memory);
}

size_t ss_gpu_free_bytes(void) {
    size_t free_bytes, total;
    return cudaMemGetInfo(&free_bytes, &total) == cudaSuccess ? free_bytes : 0;
}

bool ss_gpu_copy(void *stream, void *to, const void *from, size_t bytes) {
    if (cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)) != cudaSuccess)
        return false;
    return cudaStreamSynchronize(static_cast<cudaStream_t>(stream)) == cudaSuccess;
}
