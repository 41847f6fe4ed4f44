/* Stands in for the kernels in a build without the CUDA toolkit. */
#include "base/error.h"
#include "compute/backend.h"
#include "compute/gpu.h"
#include "compute/kernels.h"

int ss_gpu_count(void) {
    return 0;
}

void ss_gpu_restore_thread(void) {
}

bool ss_gpu_start(int device, GpuInfo *info, shotseg_error *error) {
    (void)device;
    (void)info;
    return ss_fail(error, SHOTSEG_ERROR_DEVICE, "no usable GPU: this shotseg was built without CUDA");
}

GpuQueue *ss_gpu_queue_open(int device, QueueOrder order) {
    (void)device;
    (void)order;
    return NULL;
}

void ss_gpu_queue_close(GpuQueue *queue) {
    (void)queue;
}

void *ss_gpu_queue_stream(const GpuQueue *queue) {
    (void)queue;
    return NULL;
}

void *ss_gpu_allocate(size_t bytes) {
    (void)bytes;
    return NULL;
}

void ss_gpu_free(void *memory) {
    (void)memory;
}

size_t ss_gpu_free_bytes(void) {
    return 0;
}

bool ss_gpu_copy(void *stream, void *to, const void *from, size_t bytes) {
    (void)stream;
    (void)to;
    (void)from;
    (void)bytes;
    return false;
}

bool ss_gpu_copy_rows(GpuQueue *queue, void *to, const void *from, ptrdiff_t stride, size_t row_bytes, int count) {
    (void)queue;
    (void)to;
    (void)from;
    (void)stride;
    (void)row_bytes;
    (void)count;
    return false;
}

bool ss_gpu_reduce(GpuQueue *queue, const Image *first, ptrdiff_t spacing, int count, PictureSize size,
                   const Picture *pictures) {
    (void)queue;
    (void)first;
    (void)spacing;
    (void)count;
    (void)size;
    (void)pictures;
    return false;
}

static void *refuse(const BackendSettings *settings, shotseg_error *error) {
    ss_gpu_start(settings->device, NULL, error);
    return NULL;
}

const Backend CUDA_BACKEND = {.name = "cuda", .open = refuse};

const Kernels *ss_cuda_kernels(void) {
    return NULL;
}
