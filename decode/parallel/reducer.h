/* A decoder, on a CPU core or on NVDEC, whose frames come out as the small pictures that detection measures. Each frame
 * is reduced where it was decoded, so only small pictures leave the device. A reducer serves one thread. */
#pragma once

#include "compute/gpu.h"
#include "decode/decoder.h"
#include "decode/parallel/picture_pool.h"
#include "decode/picture/image.h"
#include "decode/sampler.h"
#include "decode/source/packets.h"

/* One frame on its way to be measured. */
typedef struct {
    Picture picture; /* from the pool */
    Stamp stamp;
    AVBufferRef *sample; /* the sampler's, or NULL */
    AVBufferRef *scan;   /* a RowScan, or NULL */
} Decoded;

void ss_decoded_release(PicturePool *pool, Decoded decoded);

typedef struct {
    const Input *input;
    const shotseg_options *options;
    PictureSize size;
    PicturePool *pool;
    int threads;
    bool nvdec;
    bool fast;
    int lowres;      /* as for a decoder */
    Sampler sampler; /* may be zeroed */
} ReducerSettings;

/* Gives a frame, whose stamp is in `decoded`, its picture and its scan. `queue` is NULL for a frame in host memory. */
bool ss_reduce_frame(const ReducerSettings *settings, Converter *converter, const AVFrame *frame, GpuQueue *queue,
                     Decoded *decoded, shotseg_error *error);

typedef struct {
    ReducerSettings settings;
    Decoder decoder;
    Converter converter;
    AVFrame *frame;
    GpuQueue *queue; /* of an NVDEC decoder */
    /* With `lowres`, the sampler needs frames from a second decoder at full size, which gets this packet. */
    Decoder full_size;
    AVPacket *last_packet;
    bool used, drained;
    bool has_first_packet; /* from trying NVDEC; sending it again would mean building the decoder again */
    int64_t nvdec_frames, software_frames;
} Reducer;

/* Close it whatever the outcome. Messages do not name the file. */
bool ss_reducer_open(Reducer *reducer, const ReducerSettings *settings, shotseg_error *error);
void ss_reducer_close(Reducer *reducer);

/* Whether NVDEC takes the stream, which shows only in decoding its first packets. Reads more of them if need be. */
bool ss_reducer_try_nvdec(Reducer *reducer, PacketList *packets);

/* Gets ready for a keyframe later in the file. Frames from before it may still come out first. */
void ss_reducer_restart(Reducer *reducer, const PacketNode *keyframe);

/* A NULL packet ends the stream. Receive all frames before sending more. */
void ss_reducer_send(Reducer *reducer, const PacketNode *node);

/* False on failure. The picture's pixels are NULL when another packet is needed. */
bool ss_reducer_receive(Reducer *reducer, Decoded *decoded, shotseg_error *error);

/* Equal for the same frame from any decoder. */
uint32_t ss_reducer_checksum(const Reducer *reducer, const Decoded *decoded);
