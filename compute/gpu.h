/* The GPU as the rest of the library sees it. A build without CUDA has no GPU and says so. */
#pragma once

#include "compute/picture.h"
#include "shotseg.h"

#ifdef __cplusplus
extern "C" {
#endif

/* 0 without a driver. After this call, a forked child cannot use CUDA. */
int ss_gpu_count(void);

typedef struct {
    char name[256];
} GpuInfo;

/* Starts CUDA on a device if need be, and makes it the calling thread's. `info` may be NULL. */
bool ss_gpu_start(int device, GpuInfo *info, shotseg_error *error);

/* Makes a started device the calling thread's, and returns CUDA's status. Nothing else may call cudaSetDevice. */
int ss_gpu_use(int device);
/* Gives the thread back the CUDA context that it had before that, so that a caller's later tensors stay on their GPU.
 */
void ss_gpu_restore_thread(void);

/* These work on the calling thread's device, which ss_gpu_start and ss_gpu_queue_open set. */
void *ss_gpu_allocate(size_t bytes);
void ss_gpu_free(void *memory);
size_t ss_gpu_free_bytes(void);

/* In either direction, on a CUDA stream or on NULL, the default one. Returns when the copy is done. */
bool ss_gpu_copy(void *stream, void *to, const void *from, size_t bytes);

/* A CUDA stream with room for reduced pictures, for one thread at a time. */
typedef struct GpuQueue GpuQueue;

typedef enum { QUEUE_INDEPENDENT, QUEUE_AFTER_DEFAULT_STREAM } QueueOrder;

/* On a started device. NULL on failure. */
GpuQueue *ss_gpu_queue_open(int device, QueueOrder order);
void ss_gpu_queue_close(GpuQueue *queue);
void *ss_gpu_queue_stream(const GpuQueue *queue);

/* Copies `count` rows that lie `stride` bytes apart on the device to the host, without gaps. Returns when done. */
bool ss_gpu_copy_rows(GpuQueue *queue, void *to, const void *from, ptrdiff_t stride, size_t row_bytes, int count);

/* ss_reduce for `count` images in device memory, each `spacing` bytes after the one before. Returns when the pictures
 * are done. */
bool ss_gpu_reduce(GpuQueue *queue, const Image *first, ptrdiff_t spacing, int count, PictureSize size,
                   const Picture *pictures);

#ifdef __cplusplus
}
#endif
