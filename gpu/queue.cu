#include "compute/gpu.h"
#include "gpu/stages.cuh"

#include <cstring>

struct GpuQueue {
    cudaStream_t stream;
    uint8_t *on_device, *pinned; /* each holds `room` bytes of pictures */
    size_t room;
};

GpuQueue *ss_gpu_queue_open(int device, QueueOrder order) {
    if (ss_gpu_use(device) != cudaSuccess)
        return nullptr;
    GpuQueue *queue = static_cast<GpuQueue *>(calloc(1, sizeof(GpuQueue)));
    if (!queue)
        return nullptr;
    const unsigned flags = order == QUEUE_INDEPENDENT ? cudaStreamNonBlocking : cudaStreamDefault;
    if (cudaStreamCreateWithFlags(&queue->stream, flags) == cudaSuccess)
        return queue;
    free(queue);
    return nullptr;
}

static void free_room(GpuQueue *queue) {
    cudaFree(queue->on_device);
    cudaFreeHost(queue->pinned);
    *queue = GpuQueue{queue->stream};
}

void ss_gpu_queue_close(GpuQueue *queue) {
    if (!queue)
        return;
    free_room(queue);
    cudaStreamDestroy(queue->stream);
    free(queue);
}

void *ss_gpu_queue_stream(const GpuQueue *queue) {
    return queue->stream;
}

bool ss_gpu_copy_rows(GpuQueue *queue, void *to, const void *from, ptrdiff_t stride, size_t row_bytes, int count) {
    const cudaError_t status =
        cudaMemcpy2DAsync(to, row_bytes, from, stride, row_bytes, count, cudaMemcpyDeviceToHost, queue->stream);
    if (status != cudaSuccess)
        return false;
    return cudaStreamSynchronize(queue->stream) == cudaSuccess;
}

static bool make_room(GpuQueue *queue, size_t bytes) {
    if (bytes <= queue->room)
        return true;
    free_room(queue);
    queue->on_device = static_cast<uint8_t *>(ss_gpu_allocate(bytes));
    if (!queue->on_device)
        return false;
    if (cudaMallocHost(&queue->pinned, bytes) != cudaSuccess) {
        cudaGetLastError(); /* so that the next launch is not blamed */
        return false;
    }
    queue->room = bytes;
    return true;
}

bool ss_gpu_reduce(GpuQueue *queue, const Image *first, ptrdiff_t spacing, int count, PictureSize size,
                   const Picture *pictures) {
    const size_t bytes = ss_picture_bytes(size);
    if (!make_room(queue, count * bytes))
        return false;
    launch_reduce(*first, spacing, count, size, queue->on_device, queue->stream);
    if (cudaGetLastError() != cudaSuccess)
        return false;
    if (!ss_gpu_copy(queue->stream, queue->pinned, queue->on_device, count * bytes))
        return false;
    for (int i = 0; i < count; i++)
        memcpy(pictures[i].pixels, queue->pinned + i * bytes, bytes);
    return true;
}
