/* Going through the NAL units of an H.264 or HEVC packet, without decoding them. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

typedef struct {
    const uint8_t *at, *end;
    bool hevc;
    /* In MP4 and Matroska each unit follows its length, of so many bytes. If 0, it follows the bytes 0, 0, 1. */
    int length_bytes;
    bool broken; /* the packet is not made of units from end to end */
} NalReader;

typedef struct {
    const uint8_t *data; /* from its header on */
    int size;
    int type;
    bool is_slice;
    bool starts_picture; /* it is the first slice of a frame or a field */
} NalUnit;

NalReader ss_nal_reader(const AVCodecParameters *codec, const AVPacket *packet);

/* False after the last unit, or if the packet is broken. */
bool ss_next_nal_unit(NalReader *reader, NalUnit *unit);

/* Whether a packet holds an H.264 IDR picture, which makes a decoder forget all earlier ones by itself. */
bool ss_is_idr(const AVCodecParameters *codec, const AVPacket *packet);
