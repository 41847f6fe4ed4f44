#include "decode/source/packet_times.h"
#include "decode/source/packets.h"

static bool add_packet(Packets *packets, const AVPacket *packet, int64_t *last_dts, shotseg_error *error) {
    if (packets->list.count == SHOTSEG_MAX_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "more than the limit of %d frames", SHOTSEG_MAX_FRAMES);
    packets->timed &= packet->pts != AV_NOPTS_VALUE && (packet->dts == AV_NOPTS_VALUE || packet->dts >= *last_dts);
    *last_dts = SS_MAX(*last_dts, packet->dts);
    return SS_APPEND(packets->list, (PacketTime){packet->pts, packet->duration, packet->flags & AV_PKT_FLAG_KEY,
                                                 packet->flags & AV_PKT_FLAG_DISCARD}) ||
           ss_out_of_memory(error);
}

bool ss_list_packets(Packets *packets, Input *input, const Progress *watch, shotseg_error *error) {
    *packets = (Packets){.timed = !input->retimed};
    AVPacket *packet = av_packet_alloc();
    int64_t last_dts = INT64_MIN;
    bool going = packet || ss_out_of_memory(error);
    while (going && packets->timed && ss_read_past_failures(input, packet, &(int){0}) >= 0) {
        if (packet->stream_index == input->stream->index)
            going = add_packet(packets, packet, &last_dts, error) &&
                    ss_progress(watch, (int64_t)packets->list.count, input->expected_frames, error);
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    return going;
}

int ss_by_display_order(const void *a, const void *b) {
    const PacketTime *first = a, *second = b;
    return (first->pts > second->pts) - (first->pts < second->pts);
}
