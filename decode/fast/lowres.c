#include "decode/fast/lowres.h"

#include "decode/picture/image.h"

#include <libavcodec/avcodec.h>

/* How many halvings a JPEG 2000 frame stores, by its "coding style" header. The decoder fails if asked for more. */
static int jpeg2000_levels(const AVPacket *packet) {
    enum { LEVELS_OFFSET = 9 };
    const uint8_t *end = packet->data + packet->size;
    const uint8_t *start = packet->size ? memmem(packet->data, packet->size, "\xff\x4f\xff\x51", 4) : NULL;
    if (!start)
        return 0;
    for (const uint8_t *header = start + 2; end - header > LEVELS_OFFSET && header[0] == 0xff;) {
        if (header[1] == 0x52)
            return header[LEVELS_OFFSET];
        header += SS_MIN(2 + (header[2] << 8 | header[3]), end - header);
    }
    return 0;
}

static int most_halvings(const PacketList *packets, bool fast) {
    const enum AVCodecID id = packets->input->stream->codecpar->codec_id;
    const AVCodec *codec = avcodec_find_decoder(id);
    if (!codec)
        return 0;
    switch (id) {
    case AV_CODEC_ID_JPEG2000: {
        int levels = 0; /* a broken first frame must not decide */
        for (const PacketNode *node = packets->first; node && !levels; node = node->next)
            levels = jpeg2000_levels(node->packet);
        return SS_MIN(levels, codec->max_lowres);
    }
    case AV_CODEC_ID_MPEG1VIDEO:
    case AV_CODEC_ID_MPEG2VIDEO:
    case AV_CODEC_ID_MJPEG:
    case AV_CODEC_ID_DVVIDEO:
        return fast ? codec->max_lowres : 0;
    default:
        return 0;
    }
}

int ss_choose_lowres(const PacketList *packets, const shotseg_options *options, PictureSize reduced) {
    const Input *input = packets->input;
    const bool container_crops = input->crop[0] || input->crop[1] || input->crop[2] || input->crop[3];
    if (container_crops || input->stream->codecpar->format == AV_PIX_FMT_PAL8)
        return 0;
    const shotseg_rectangle part =
        ss_stored_part(options->crop, &input->video, input->video.width, input->video.height);
    int halvings = most_halvings(packets, options->fast);
    /* Each halving saves most of JPEG 2000's work, so --fast accepts a picture that is somewhat too narrow. */
    const bool may_stretch = options->fast && input->stream->codecpar->codec_id == AV_CODEC_ID_JPEG2000;
    const int least_width = may_stretch ? reduced.width * 2 / 3 : reduced.width;
    while (halvings > 0 && (part.width >> halvings < least_width || part.height >> halvings < reduced.height))
        halvings--;
    return halvings;
}
