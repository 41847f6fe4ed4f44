#include "decode/source/packets.h"

enum {
    MOST_FAILURES_IN_A_ROW = 100,
    BOOKKEEPING_BYTES = 512, /* that a packet takes in memory besides its data */
};

/* Larger steps in the video's timestamps are a restarted clock. */
static const double RESTART_BACK_SECONDS = 0.5, RESTART_AHEAD_SECONDS = 10;

bool ss_clock_restarts(const Input *input, const AVPacket *packet, int64_t *last_dts) {
    const bool may_restart = input->format->iformat->flags & AVFMT_TS_DISCONT;
    if (!may_restart || packet->stream_index != input->stream->index || packet->dts == AV_NOPTS_VALUE)
        return false;
    const int64_t before = *last_dts == AV_NOPTS_VALUE ? packet->dts : *last_dts;
    const double step = ((double)packet->dts - (double)before) * av_q2d(input->stream->time_base);
    *last_dts = packet->dts;
    return step < -RESTART_BACK_SECONDS || step > RESTART_AHEAD_SECONDS;
}

static void free_node(PacketNode *node) {
    if (node)
        av_packet_free(&node->packet);
    free(node);
}

/* These demuxers report the normal end of a file as an error. */
static bool ends_with_error(const Input *input) {
    const AVIOContext *file = input->format->pb;
    return ss_demuxed_by(input, "gxf,mpjpeg") && file->eof_reached && !file->error;
}

/* A palette comes once, but a decoder may start at any keyframe. */
static int carry_palette(Input *input, AVPacket *packet) {
    const uint8_t *own = av_packet_get_side_data(packet, AV_PKT_DATA_PALETTE, NULL);
    if (own) {
        memcpy(input->palette, own, AVPALETTE_SIZE);
        input->has_palette = true;
    } else if (input->has_palette && packet->flags & AV_PKT_FLAG_KEY) {
        uint8_t *copy = av_packet_new_side_data(packet, AV_PKT_DATA_PALETTE, AVPALETTE_SIZE);
        if (!copy)
            return AVERROR(ENOMEM);
        memcpy(copy, input->palette, AVPALETTE_SIZE);
    }
    return 0;
}

int ss_read_past_failures(Input *input, AVPacket *packet, int *failures) {
    for (;;) {
        const int status = av_read_frame(input->format, packet);
        if (status >= 0)
            return packet->stream_index == input->stream->index ? carry_palette(input, packet) : 0;
        if (ends_with_error(input))
            return AVERROR_EOF;
        /* MPEG-TS says "try again" when it has lost its place. */
        const bool bad_stretch = status == AVERROR_INVALIDDATA || status == AVERROR(EAGAIN);
        if (!bad_stretch)
            return *failures ? AVERROR_INVALIDDATA : status;
        if (++*failures > MOST_FAILURES_IN_A_ROW)
            return AVERROR_INVALIDDATA;
    }
}

static int read_video_packet(PacketList *list, AVPacket *packet) {
    Input *input = list->input;
    for (int failures = 0;;) {
        const int status = ss_read_past_failures(input, packet, &failures);
        if (status < 0)
            return status;
        const bool usable = ss_watch_packet(&list->watch, input, packet);
        if (usable && packet->stream_index == input->stream->index) {
            if (failures)
                packet->flags |= AV_PKT_FLAG_CORRUPT;
            return 0;
        }
        av_packet_unref(packet);
    }
}

static void audit(PacketList *list, PacketNode *node) {
    const bool suspect = list->watch.near_break || list->parameters_changed;
    const PacketVerdict verdict = ss_audit_packet(list->audit, node->packet, suspect);
    node->countable = verdict == PACKET_COUNTABLE;
    if (verdict == PACKET_FOLLOWS_LOSS)
        node->packet->flags |= AV_PKT_FLAG_CORRUPT;
}

PacketNode *ss_packets_read(PacketList *list) {
    PacketNode *node = calloc(1, sizeof *node);
    if (node)
        node->packet = av_packet_alloc();
    const int status = node && node->packet ? read_video_packet(list, node->packet) : AVERROR(ENOMEM);
    if (status < 0) {
        list->failure = status == AVERROR_EOF ? 0 : status;
        list->loss = ss_silent_loss(&list->watch, list->input);
        free_node(node);
        return NULL;
    }
    /* A decoder that started later would never see the new parameters. */
    list->parameters_changed |= av_packet_get_side_data(node->packet, AV_PKT_DATA_NEW_EXTRADATA, NULL) != NULL;
    if (list->audit)
        audit(list, node);
    const int flags = node->packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_CORRUPT | AV_PKT_FLAG_DISCARD);
    node->may_start = flags == AV_PKT_FLAG_KEY && !list->parameters_changed;
    return node;
}

void ss_packets_append(PacketList *list, PacketNode *node) {
    if (!node) {
        list->ended = true;
        return;
    }
    node->number = list->count++;
    node->bytes_before = list->bytes;
    list->bytes += node->packet->size + BOOKKEEPING_BYTES;
    if (list->last)
        list->last->next = node;
    else
        list->first = node;
    list->last = node;
}

void ss_packets_drop_before(PacketList *list, int64_t number) {
    while (list->first && list->first->number < number) {
        PacketNode *node = list->first;
        list->first = node->next;
        if (!list->first)
            list->last = NULL;
        free_node(node);
    }
}
