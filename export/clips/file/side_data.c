#include "export/clips/file/side_data.h"

#include <libavcodec/avcodec.h>
#include <libavutil/mastering_display_metadata.h>

enum { NOT_IN_FRAMES = -1 };

typedef struct {
    const char *name;
    enum AVPacketSideDataType in_stream;
    int in_frame;
    bool needs_copy; /* it describes the coded pictures, so would be false of new ones */
} RecordKind;

static const RecordKind KINDS[] = {
    {"HDR10 mastering display", AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
    {"HDR10 light level", AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
    {"rotation or mirroring", AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
    {"360° projection", AV_PKT_DATA_SPHERICAL, NOT_IN_FRAMES},
    {"stereoscopic layout", AV_PKT_DATA_STEREO3D, NOT_IN_FRAMES},
    {"colour profile", AV_PKT_DATA_ICC_PROFILE, NOT_IN_FRAMES},
    {"Dolby Vision record", AV_PKT_DATA_DOVI_CONF, NOT_IN_FRAMES, true}};
static const RecordKind *const MASTERING = &KINDS[0], *const LIGHT_LEVEL = &KINDS[1];

/* The frame may be NULL. */
static const void *find(const RecordKind *kind, const AVStream *stream, const AVFrame *frame, size_t *size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *own =
        av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, kind->in_stream);
    const void *data = own ? own->data : NULL;
    *size = own ? own->size : 0;
#else
    const void *data = av_stream_get_side_data(stream, kind->in_stream, size);
#endif
    const AVFrameSideData *side =
        data || !frame || kind->in_frame == NOT_IN_FRAMES ? NULL : av_frame_get_side_data(frame, kind->in_frame);
    if (side)
        *size = side->size;
    return side ? side->data : data;
}

static uint8_t *new_record(AVStream *stream, enum AVPacketSideDataType type, size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    AVCodecParameters *codec = stream->codecpar;
    AVPacketSideData *side =
        av_packet_side_data_new(&codec->coded_side_data, &codec->nb_coded_side_data, type, size, 0);
    return side ? side->data : NULL;
#else
    return av_stream_new_side_data(stream, type, size);
#endif
}

bool ss_copy_records(AVStream *stream, const AVStream *source, const AVFrame *frame, const Split *split) {
    for (const RecordKind *kind = KINDS; kind < KINDS + SS_COUNT(KINDS); kind++) {
        size_t size;
        const void *from = find(kind, source, frame, &size);
        if (!from || (kind->needs_copy && !split->settings->copy))
            continue;
        uint8_t *to = new_record(stream, kind->in_stream, size);
        if (!to)
            return false;
        memcpy(to, from, size);
    }
    return true;
}

static void append_pair(GString *text, const char *label, AVRational first, AVRational second, int unit) {
    g_string_append_printf(text, "%s(%ld,%ld)", label, lround(av_q2d(first) * unit), lround(av_q2d(second) * unit));
}

char *ss_hdr_parameters(const AVStream *source, const AVFrame *frame, bool x265) {
    const AVMasteringDisplayMetadata *display = find(MASTERING, source, frame, &(size_t){0});
    const AVContentLightMetadata *level = find(LIGHT_LEVEL, source, frame, &(size_t){0});
    GString *text = g_string_new(NULL);
    if (display && display->has_primaries && display->has_luminance) {
        g_string_append(text, x265 ? ":master-display=" : ":mastering-display=");
        append_pair(text, "G", display->display_primaries[1][0], display->display_primaries[1][1], 50000);
        append_pair(text, "B", display->display_primaries[2][0], display->display_primaries[2][1], 50000);
        append_pair(text, "R", display->display_primaries[0][0], display->display_primaries[0][1], 50000);
        append_pair(text, "WP", display->white_point[0], display->white_point[1], 50000);
        append_pair(text, "L", display->max_luminance, display->min_luminance, 10000);
    }
    if (level)
        g_string_append_printf(text, ":%scll=%u,%u", x265 ? "max-" : "", level->MaxCLL, level->MaxFALL);
    return g_string_free(text, FALSE);
}

void ss_check_records(Split *split, const Clip *clip, const AVStream *source, const AVFrame *frame) {
    const bool copied = split->settings->copy;
    if (!copied && av_frame_get_side_data(frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS))
        ss_split_warn(split, "the clips lack the video's HDR10+ metadata; --copy keeps it");
    if (!copied && av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_RPU_BUFFER))
        ss_split_warn(split, "the clips lack the video's Dolby Vision record; --copy keeps it");
    g_autofree char *address = g_strconcat("file:", clip->staged, NULL);
    AVFormatContext *written = NULL;
    if (avformat_open_input(&written, address, NULL, NULL) < 0)
        return;
    for (const RecordKind *kind = KINDS; written->nb_streams && kind < KINDS + SS_COUNT(KINDS); kind++)
        if (find(kind, source, copied ? NULL : frame, &(size_t){0}) &&
            !find(kind, written->streams[0], NULL, &(size_t){0}))
            ss_split_warn(split, "the clips lack the video's %s; %s", kind->name,
                          kind->needs_copy && !copied ? "--copy keeps it" : "another --container may keep it");
    avformat_close_input(&written);
}
