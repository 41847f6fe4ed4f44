/* Letting FFmpeg's decoders use a GPU that shotseg has started. */
#pragma once

#include "compute/gpu.h"

#include <libavutil/buffer.h>

/* FFmpeg's handle on a started GPU, whose frames are ready in the order of `queue`. NULL if there is no NVDEC. */
AVBufferRef *ss_nvdec_open(int device, const GpuQueue *queue);
