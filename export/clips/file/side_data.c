#include "export/clips/file/side_data.h"

#include "base/list.h"

#include <libavcodec/avcodec.h>
#include <libavutil/stereo3d.h>

/* FFmpeg 6.1 moved a stream's side data into its codec parameters. */
#define IN_CODEC_PARAMETERS (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100))

typedef struct {
    const char *name;
    enum AVPacketSideDataType in_stream;
    enum AVFrameSideDataType in_frame;
} PictureSideData;

static const PictureSideData PICTURE_SIDE_DATA[] = {
    {"HDR10 mastering display", AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
    {"HDR10 light level", AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
    {"rotation or mirroring", AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
    {"360° projection", AV_PKT_DATA_SPHERICAL, AV_FRAME_DATA_SPHERICAL},
    {"stereoscopic layout", AV_PKT_DATA_STEREO3D, AV_FRAME_DATA_STEREO3D},
    {"colour profile", AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE},
#if LIBAVCODEC_VERSION_MAJOR >= 61
    {"HDR viewing environment", AV_PKT_DATA_AMBIENT_VIEWING_ENVIRONMENT, AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT},
#endif
};

const AVPacketSideData *ss_all_side_data(const AVStream *stream, int *count) {
#if IN_CODEC_PARAMETERS
    *count = stream->codecpar->nb_coded_side_data;
    return stream->codecpar->coded_side_data;
#else
    *count = stream->nb_side_data;
    return stream->side_data;
#endif
}

static bool set_side_data(AVStream *stream, const AVPacketSideData *side) {
#if IN_CODEC_PARAMETERS
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *added =
        av_packet_side_data_new(&codec->coded_side_data, &codec->nb_coded_side_data, side->type, side->size, 0);
    uint8_t *data = added ? added->data : NULL;
#else
    uint8_t *data = av_stream_new_side_data(stream, side->type, side->size);
#endif
    if (data)
        memcpy(data, side->data, side->size);
    return data;
}

int ss_stream_side_data_type(enum AVFrameSideDataType type) {
    for (size_t i = 0; i < SS_COUNT(PICTURE_SIDE_DATA); i++)
        if (PICTURE_SIDE_DATA[i].in_frame == type)
            return PICTURE_SIDE_DATA[i].in_stream;
    return -1;
}

/* Its `data` is NULL if there is none. */
static AVPacketSideData find(const AVStream *stream, const AVFrame *frame, enum AVPacketSideDataType type) {
    int count;
    const AVPacketSideData *all = ss_all_side_data(stream, &count);
    for (int i = 0; i < count; i++)
        if (all[i].type == type)
            return all[i];
    for (int i = 0; i < frame->nb_side_data; i++) {
        const AVFrameSideData *side = frame->side_data[i];
        if (ss_stream_side_data_type(side->type) == (int)type)
            return (AVPacketSideData){.data = side->data, .size = side->size, .type = type};
    }
    return (AVPacketSideData){0};
}

const void *ss_find_side_data(const AVStream *stream, const AVFrame *frame, enum AVPacketSideDataType type) {
    return find(stream, frame, type).data;
}

bool ss_side_data_is_technical(enum AVPacketSideDataType type, const void *data) {
    switch (type) {
    case AV_PKT_DATA_STEREO3D:
        return ((const AVStereo3D *)data)->type == AV_STEREO3D_2D;
    case AV_PKT_DATA_AUDIO_SERVICE_TYPE:
        return *(const enum AVAudioServiceType *)data == AV_AUDIO_SERVICE_TYPE_MAIN;
    case AV_PKT_DATA_CPB_PROPERTIES:
    case AV_PKT_DATA_MPEGTS_STREAM_ID:
    case AV_PKT_DATA_NEW_EXTRADATA:
    case AV_PKT_DATA_PALETTE:
    case AV_PKT_DATA_PARAM_CHANGE:
    case AV_PKT_DATA_SKIP_SAMPLES:
    case AV_PKT_DATA_METADATA_UPDATE: /* these two repeat the tags */
    case AV_PKT_DATA_STRINGS_METADATA:
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 10, 100)
    case AV_PKT_DATA_FRAME_CROPPING:
#endif
        return true;
    default:
        return false;
    }
}

const char *ss_side_data_name(enum AVPacketSideDataType type) {
    for (size_t i = 0; i < SS_COUNT(PICTURE_SIDE_DATA); i++)
        if (PICTURE_SIDE_DATA[i].in_stream == type)
            return PICTURE_SIDE_DATA[i].name;
    if (type == AV_PKT_DATA_DOVI_CONF)
        return "Dolby Vision metadata";
    const char *name = av_packet_side_data_name(type);
    return name ? name : "side data";
}

bool ss_copy_side_data(AVStream *stream, const AVStream *source) {
    int count;
    const AVPacketSideData *all = ss_all_side_data(source, &count);
    for (int i = 0; i < count; i++)
        if (!set_side_data(stream, &all[i]))
            return false;
    return true;
}

bool ss_copy_picture_side_data(AVStream *stream, const AVStream *source, const AVFrame *frame) {
    for (size_t i = 0; i < SS_COUNT(PICTURE_SIDE_DATA); i++) {
        const AVPacketSideData side = find(source, frame, PICTURE_SIDE_DATA[i].in_stream);
        if (side.data && !set_side_data(stream, &side))
            return false;
    }
    return true;
}
