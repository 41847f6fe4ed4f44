#include "decode/parallel/range_seek.h"

#include "base/list.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>
#include <math.h>

enum { LONGEST_REORDERING = 32, MOST_HELD_BYTES = 64 << 20 };

/* Interlaced H.264 and HEVC may give each field a packet; VP8 and MPEG-4 have packets without a frame. */
static bool one_frame_a_packet(const Input *input) {
    const AVCodecParameters *codec = input->stream->codecpar;
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec->codec_id);
    if (av_match_name(input->video.codec, "h264,hevc"))
        return codec->field_order <= AV_FIELD_PROGRESSIVE;
    return av_match_name(input->video.codec, "mpeg1video,mpeg2video,vp9,av1") ||
           (descriptor && descriptor->props & AV_CODEC_PROP_INTRA_ONLY);
}

typedef struct {
    PacketList *packets;
    Timeline *timeline;
    int64_t frame, ticks; /* the goal */
    int64_t first_pts;
    int64_t placed_pts; /* the frames before this time are on the timeline */
} Skipping;

static bool shown(const AVPacket *packet) {
    return !(packet->flags & AV_PKT_FLAG_DISCARD);
}

/* False at the end, and at a packet that casts doubt on the count. */
static bool read_sound_packet(PacketList *packets) {
    const PacketNode *before = packets->last;
    ss_packets_append(packets, ss_packets_read(packets));
    if (packets->ended)
        return false;
    const AVPacket *packet = packets->last->packet;
    return packet->pts != AV_NOPTS_VALUE && packet->size > 0 && !(packet->flags & AV_PKT_FLAG_CORRUPT) &&
           !packets->parameters_changed && !packets->lost_sync &&
           (!before || packet->dts == AV_NOPTS_VALUE || before->packet->dts == AV_NOPTS_VALUE ||
            packet->dts > before->packet->dts);
}

/* Whether the file starts with a keyframe before which nothing is shown. */
static bool read_head(Skipping *skipping) {
    PacketList *packets = skipping->packets;
    while (packets->count <= LONGEST_REORDERING || !shown(packets->last->packet))
        if (!read_sound_packet(packets) || ss_packets_held_bytes(packets) > 16L * MOST_HELD_BYTES)
            return false;
    skipping->first_pts = INT64_MAX;
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (shown(node->packet))
            skipping->first_pts = SS_MIN(skipping->first_pts, node->packet->pts);
    return packets->first && packets->first->packet->flags & AV_PKT_FLAG_KEY &&
           packets->first->packet->pts <= skipping->first_pts;
}

static int by_time(const void *a, const void *b) {
    const Stamp *first = a, *second = b;
    return (first->pts > second->pts) - (first->pts < second->pts);
}

/* Places the frames shown before a keyframe, some of which may follow it in the file, and drops the packets before it.
 */
static bool land_on(Skipping *skipping, const PacketNode *keyframe) {
    SS_LIST(Stamp) stamps = {0};
    bool listed = true;
    for (const PacketNode *node = skipping->packets->first;
         listed && node && node->number <= keyframe->number + LONGEST_REORDERING; node = node->next) {
        const AVPacket *packet = node->packet;
        if (shown(packet) && packet->pts >= skipping->placed_pts && packet->pts < keyframe->packet->pts)
            listed = SS_APPEND(stamps, (Stamp){packet->pts, SHOTSEG_NO_PTS, packet->duration});
    }
    if (listed && stamps.count)
        qsort(stamps.items, stamps.count, sizeof(Stamp), by_time);
    for (size_t i = 0; listed && i < stamps.count; i++)
        ss_timeline_place(skipping->timeline, &stamps.items[i]);
    free(stamps.items);
    if (listed) {
        skipping->placed_pts = keyframe->packet->pts;
        ss_packets_drop_before(skipping->packets, skipping->packets->skipped = keyframe->number);
    }
    return listed;
}

/* Follows the reading at a distance, so that all frames shown before a keyframe are known on landing there. */
static bool skim(Skipping *skipping) {
    PacketList *packets = skipping->packets;
    int64_t frames = skipping->timeline->frames;
    for (const PacketNode *node = packets->first; node; node = node->next) {
        while (packets->count <= node->number + LONGEST_REORDERING)
            if (!read_sound_packet(packets))
                return node != packets->first || !packets->skipped;
        if (node == packets->first && packets->skipped && !land_on(skipping, node))
            return false;
        if ((frames > skipping->frame && node->packet->pts - skipping->first_pts > skipping->ticks) ||
            node->bytes_before - packets->first->bytes_before > MOST_HELD_BYTES)
            break;
        if (node != packets->first && node->may_start && !land_on(skipping, node))
            return false;
        frames += shown(node->packet);
    }
    return true;
}

/* An MP4's index lists every frame, so none need be read on the way. */
static bool jump(Skipping *skipping) {
    PacketList *packets = skipping->packets;
    AVStream *stream = packets->input->stream;
    Timeline *timeline = skipping->timeline;
    const int count = avformat_index_get_entries_count(stream);
    if (!av_match_name("mov", packets->input->format->iformat->name) || count != stream->nb_frames)
        return true;
    const int by_time = av_index_search_timestamp(stream, skipping->first_pts + skipping->ticks,
                                                  AVSEEK_FLAG_BACKWARD | AVSEEK_FLAG_ANY);
    const int64_t goal = SS_MIN(SS_MAX(skipping->frame, by_time), count - LONGEST_REORDERING - 2);
    if (goal < 4 * packets->count)
        return true;
    if (av_seek_frame(packets->input->format, stream->index, avformat_index_get_entry(stream, (int)goal)->timestamp,
                      AVSEEK_FLAG_BACKWARD) < 0)
        return false;
    ss_packets_drop_before(packets, INT64_MAX);
    if (!read_sound_packet(packets) || !packets->first->may_start)
        return false;
    const AVPacket *keyframe = packets->first->packet;
    int64_t frames = 0;
    for (int i = 0; i <= goal; i++) {
        const AVIndexEntry entry = *avformat_index_get_entry(stream, i);
        if (entry.pos == keyframe->pos && entry.timestamp == keyframe->dts) {
            packets->count = (packets->skipped = packets->first->number = i) + 1;
            if (frames)
                ss_timeline_resume(timeline, frames, skipping->first_pts, keyframe->dts - 1);
            return true;
        }
        frames += !(entry.flags & AVINDEX_DISCARD_FRAME);
        timeline->variable_rate |=
            frames > LONGEST_REORDERING &&
            ss_uneven_step(timeline, avformat_index_get_entry(stream, i + 1)->timestamp - entry.timestamp);
    }
    return false;
}

bool ss_skip_packets(PacketList *packets, Timeline *timeline, int64_t frame, double time) {
    const Input *input = packets->input;
    if ((frame <= 0 && time <= 0) || input->piped || input->retimed || !one_frame_a_packet(input))
        return true;
    const double ticks = time / av_q2d(input->stream->time_base);
    Skipping skipping = {packets, timeline, frame, (int64_t)SS_CLAMP(ticks, -1e18, 1e18), .placed_pts = INT64_MIN};
    return !read_head(&skipping) || (jump(&skipping) && skim(&skipping));
}
