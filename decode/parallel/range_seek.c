#include "decode/parallel/range_seek.h"

#include "base/list.h"

enum {
    LONGEST_REORDERING = 32,    /* no frame is shown more packets away from where it is stored */
    MOST_HELD_BYTES = 64 << 20, /* of packets since the last keyframe; with more, decoding starts there */
    SHORTEST_JUMP = 256,        /* packets; fewer are simply read */
};

typedef struct {
    PacketList *packets;
    Timeline *timeline;
    int64_t frame, ticks; /* the goal */
    int64_t first_pts;    /* of the video's first frame */
    int64_t placed_pts;   /* the frames before this time are on the timeline */
} RangeSeek;

static bool shown(const AVPacket *packet) {
    return !(packet->flags & AV_PKT_FLAG_DISCARD);
}

/* False at the end of the file, too. */
static bool read_countable_packet(PacketList *packets) {
    ss_packets_append(packets, ss_packets_read(packets));
    return !packets->ended && packets->last->countable;
}

/* Reads until the first frame is known. False if the start of the file cannot be counted. */
static bool read_head(RangeSeek *seek) {
    PacketList *packets = seek->packets;
    while (packets->count <= LONGEST_REORDERING || !shown(packets->last->packet)) {
        if (!read_countable_packet(packets))
            return false;
        if (ss_packets_held_bytes(packets) > 16L * MOST_HELD_BYTES)
            return false;
    }
    seek->first_pts = INT64_MAX;
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (shown(node->packet))
            seek->first_pts = SS_MIN(seek->first_pts, node->packet->pts);
    return true;
}

static bool past_goal(const RangeSeek *seek, int64_t frames, int64_t pts) {
    return frames > seek->frame && av_sat_sub64(pts, seek->first_pts) > seek->ticks;
}

/* Places the frames shown before a keyframe, some of which may follow it in the file, and drops the packets before it.
 * False if memory ran out. */
static bool land_on(RangeSeek *seek, const PacketNode *keyframe) {
    PacketList *packets = seek->packets;
    const int64_t last_number = keyframe->number + LONGEST_REORDERING;
    Stamp *stamps = calloc(last_number - packets->first->number + 1, sizeof *stamps);
    if (!stamps)
        return false;
    size_t count = 0;
    for (const PacketNode *node = packets->first; node && node->number <= last_number; node = node->next) {
        const AVPacket *packet = node->packet;
        if (shown(packet) && packet->pts >= seek->placed_pts && packet->pts < keyframe->packet->pts)
            stamps[count++] = (Stamp){packet->pts, SHOTSEG_NO_PTS, packet->duration};
    }
    qsort(stamps, count, sizeof *stamps, ss_stamps_by_time);
    for (size_t i = 0; i < count; i++)
        ss_timeline_place(seek->timeline, &stamps[i]);
    free(stamps);
    seek->placed_pts = keyframe->packet->pts;
    packets->skipped = keyframe->number;
    ss_packets_drop_before(packets, keyframe->number);
    return true;
}

/* Goes from keyframe to keyframe. It stays some packets behind the reading, so that all frames shown before a keyframe
 * are known on landing there. */
static bool read_towards_goal(RangeSeek *seek) {
    PacketList *packets = seek->packets;
    int64_t frames = seek->timeline->frames;
    for (const PacketNode *node = packets->first; node; node = node->next) {
        while (packets->count <= node->number + LONGEST_REORDERING)
            if (!read_countable_packet(packets))
                return true;
        if (past_goal(seek, frames, node->packet->pts))
            break;
        if (node->bytes_before - packets->first->bytes_before > MOST_HELD_BYTES)
            break;
        if (node != packets->first && node->may_start && !land_on(seek, node))
            return false;
        frames += shown(node->packet);
    }
    return true;
}

/* Masters in ProRes and the like are too large to read on the way. A QuickTime index lists every frame, and without
 * reordering its times are those of the frames, so only each frame's first bytes need be read. */
static bool can_jump_by_index(const RangeSeek *seek) {
    const Input *input = seek->packets->input;
    if (input->stream->codecpar->codec_id == AV_CODEC_ID_FFV1) /* whose packets must be audited whole */
        return false;
    const int64_t first_pts = seek->packets->first ? seek->packets->first->packet->pts : AV_NOPTS_VALUE;
    for (const PacketNode *node = seek->packets->first; node; node = node->next)
        if (!(node->packet->flags & AV_PKT_FLAG_KEY))
            return false;
    return ss_demuxed_by(input, "mov") && ss_is_intra_only(input->stream->codecpar->codec_id) &&
           avformat_index_get_entries_count(input->stream) == input->stream->nb_frames &&
           first_pts == avformat_index_get_entry(input->stream, 0)->timestamp;
}

static bool is_countable_entry(const RangeSeek *seek, const AVIndexEntry *entry) {
    Bytes *bytes = seek->packets->input->bytes;
    if (entry->pos < 0 || entry->pos > bytes->size - entry->size || entry->flags != AVINDEX_KEYFRAME)
        return false;
    uint8_t head[AUDITED_BYTES];
    ss_bytes_peek(bytes, entry->pos, head, sizeof head);
    const AVPacket packet = {
        .pts = entry->timestamp, .dts = entry->timestamp, .data = head, .size = entry->size, .flags = AV_PKT_FLAG_KEY};
    return ss_audit_packet(seek->packets->audit, &packet, false) == PACKET_COUNTABLE;
}

static bool jump_by_index(RangeSeek *seek) {
    PacketList *packets = seek->packets;
    AVStream *stream = packets->input->stream;
    const int last = avformat_index_get_entries_count(stream) - 1, first_unread = (int)packets->count;
    const int beyond_short_jump = first_unread + SHORTEST_JUMP;
    if (beyond_short_jump > last ||
        past_goal(seek, beyond_short_jump, avformat_index_get_entry(stream, beyond_short_jump)->timestamp))
        return true;

    int landing = 0;
    AVIndexEntry entry = *avformat_index_get_entry(stream, 0);
    while (landing < last) {
        const AVIndexEntry next = *avformat_index_get_entry(stream, landing + 1);
        if (landing + 1 >= first_unread) {
            if (past_goal(seek, seek->timeline->frames + 1, next.timestamp) || !is_countable_entry(seek, &next))
                break;
        }
        if (!(entry.flags & AVINDEX_DISCARD_FRAME))
            ss_timeline_place(seek->timeline,
                              &(Stamp){entry.timestamp, SHOTSEG_NO_PTS, next.timestamp - entry.timestamp});
        entry = next;
        landing++;
    }

    if (av_seek_frame(packets->input->format, stream->index, entry.timestamp, AVSEEK_FLAG_BACKWARD) < 0)
        return false;
    ss_packets_drop_before(packets, INT64_MAX);
    packets->count = packets->skipped = landing;
    ss_packets_append(packets, ss_packets_read(packets));
    return !packets->ended && packets->first->packet->pos == entry.pos &&
           packets->first->packet->pts == entry.timestamp;
}

bool ss_skip_packets(PacketList *packets, Timeline *timeline, int64_t frame, double time) {
    const Input *input = packets->input;
    if ((frame <= 0 && time <= 0) || input->piped || input->retimed || !packets->audit)
        return true;
    const double ticks = time / av_q2d(input->stream->time_base);
    RangeSeek seek = {packets, timeline, frame, (int64_t)SS_CLAMP(ticks, -1e18, 1e18), .placed_pts = INT64_MIN};
    if (!read_head(&seek))
        return true;
    if (can_jump_by_index(&seek) && !jump_by_index(&seek))
        return false;
    return packets->skipped ? true : read_towards_goal(&seek);
}
