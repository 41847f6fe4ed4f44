#include "decode/parallel/nvdec.h"

#include <libavutil/hwcontext.h>
#include <stdio.h>

/* FFmpeg's header wants only these two types of cuda.h, which a build without the toolkit lacks. */
#define CUDA_VERSION 0
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
#include <libavutil/hwcontext_cuda.h>

AVBufferRef *ss_nvdec_open(int device, const GpuQueue *queue) {
    char name[16];
    snprintf(name, sizeof name, "%d", device);
    AVBufferRef *handle;
    if (av_hwdevice_ctx_create(&handle, AV_HWDEVICE_TYPE_CUDA, name, NULL, AV_CUDA_USE_PRIMARY_CONTEXT) < 0)
        return NULL;
    /* On FFmpeg's default, the null stream, all decoders would wait for each other. */
    ((AVCUDADeviceContext *)((AVHWDeviceContext *)handle->data)->hwctx)->stream = ss_gpu_queue_stream(queue);
    return handle;
}
