/* NVDEC decoders of H.264 that outlive their files, for all the threads of a process.
 *
 * Building a decoder takes over 50 ms, during which all the others stall. Changing one's picture size takes a tenth of
 * that. FFmpeg builds one for every file, so these are NVDECODE's own. */
#pragma once

#include "compute/gpu.h"

#define FFNV_LOG_FUNC(context, ...) ((void)(context))
#define FFNV_DEBUG_LOG_FUNC(context, ...) ((void)(context))
#include <ffnvcodec/dynlink_loader.h>

enum {
    LONGEST_KEPT_SIDE = 1920,
    KEPT_SURFACES = 20 /* H.264 refers to 16 pictures at most */
};

typedef struct KeptDecoder {
    struct KeptDecoder *next;
    int device;
    GpuQueue *queue;
    CUvideodecoder handle; /* NULL until it has a size */
    unsigned width, height;
} KeptDecoder;

/* NULL if the driver has no NVDECODE. */
const CuvidFunctions *ss_nvdecode(void);

/* An idle decoder, or a new one, on the calling thread's device. NULL on failure. */
KeptDecoder *ss_stock_take(int device);

/* Makes it decode 8-bit 4:2:0 pictures of this coded size. NVDECODE wants this done in a parser's sequence callback. */
bool ss_kept_set_size(KeptDecoder *decoder, unsigned width, unsigned height);

/* One that has met a failure is destroyed instead. */
void ss_stock_give_back(KeptDecoder *decoder, bool failed);
