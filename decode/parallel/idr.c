#include "decode/parallel/idr.h"

enum { UNIT_TYPE_BITS = 31, PLAIN_SLICE = 1, IDR_SLICE = 5 };

bool ss_is_idr(const AVCodecContext *codec, const AVPacket *packet) {
    /* In MP4 and Matroska each unit follows its length; elsewhere it follows the bytes 0, 0, 1. */
    const int length_bytes = codec->extradata_size > 4 && codec->extradata[0] == 1 ? (codec->extradata[4] & 3) + 1 : 0;
    const int prefix = length_bytes ? length_bytes : 3;
    for (int64_t at = 0; codec->codec_id == AV_CODEC_ID_H264 && at + prefix < packet->size;) {
        int64_t value = 0;
        for (int i = 0; i < prefix; i++)
            value = value << 8 | packet->data[at + i];
        const int type = packet->data[at + prefix] & UNIT_TYPE_BITS;
        if ((length_bytes || value == 1) && type >= PLAIN_SLICE && type <= IDR_SLICE)
            return type == IDR_SLICE;
        at += length_bytes ? prefix + value : 1;
    }
    return false;
}
