#include "decode/source/packet_times.h"
#include "decode/source/packets.h"

static bool add_packet(Packets *packets, const AVPacket *packet, int64_t *last_dts, shotseg_error *error) {
    if (packets->list.count == SHOTSEG_MAX_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "more than the limit of %d frames", SHOTSEG_MAX_FRAMES);
    packets->timed &= packet->pts != AV_NOPTS_VALUE && (packet->dts == AV_NOPTS_VALUE || packet->dts >= *last_dts);
    *last_dts = SS_MAX(*last_dts, packet->dts);
    const PacketTime time = {packet->pts, packet->duration, .keyframe = packet->flags & AV_PKT_FLAG_KEY,
                             .hidden = packet->flags & AV_PKT_FLAG_DISCARD};
    if (!SS_APPEND(packets->list, time))
        return ss_out_of_memory(error);
    return true;
}

static bool list_all(Packets *packets, Input *input, AVPacket *packet, const Progress *watch, shotseg_error *error) {
    int64_t last_dts = INT64_MIN;
    while (packets->timed) {
        int failures = 0;
        av_packet_unref(packet);
        if (ss_read_past_failures(input, packet, &failures) < 0)
            break;
        if (packet->stream_index != input->stream->index)
            continue;
        if (!add_packet(packets, packet, &last_dts, error))
            return false;
        if (!ss_progress(watch, (int64_t)packets->list.count, input->expected_frames, error))
            return false;
    }
    return true;
}

bool ss_list_packets(Packets *packets, Input *input, const Progress *watch, shotseg_error *error) {
    *packets = (Packets){.timed = !input->retimed};
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return ss_out_of_memory(error);
    const bool listed = list_all(packets, input, packet, watch, error);
    av_packet_free(&packet);
    return listed;
}

int ss_by_display_order(const void *a, const void *b) {
    const PacketTime *first = a, *second = b;
    return (first->pts > second->pts) - (first->pts < second->pts);
}
