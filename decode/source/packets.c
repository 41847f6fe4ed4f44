#include "decode/source/packets.h"

#include <libavutil/avstring.h>

enum { MOST_FAILURES_IN_A_ROW = 100 };

static void free_node(PacketNode *node) {
    if (node)
        av_packet_free(&node->packet);
    free(node);
}

/* These demuxers report the end of a sound file as an error. */
static bool ends_with_error(const Input *input) {
    const AVIOContext *file = input->format->pb;
    return av_match_list(input->format->iformat->name, "gxf,mpjpeg", ',') && file->eof_reached && !file->error;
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
        const bool bad_stretch = status == AVERROR_INVALIDDATA || status == AVERROR(EAGAIN); /* MPEG-TS lost its step */
        if (!bad_stretch || (*failures)++ >= MOST_FAILURES_IN_A_ROW)
            return *failures ? AVERROR_INVALIDDATA : status;
    }
}

static int read_video_packet(PacketList *list, AVPacket *packet) {
    Input *input = list->input;
    for (int failures = 0;;) {
        const int status = ss_read_past_failures(input, packet, &failures);
        if (status < 0)
            return status;
        if (ss_watch_packet(&list->watch, input, packet) && packet->stream_index == input->stream->index) {
            /* MPEG-TS flags every break in its packet counter, as at a clean join; the decoder tells real loss. */
            if (strcmp(input->format->iformat->name, "mpegts") == 0) {
                list->lost_sync |= packet->flags & AV_PKT_FLAG_CORRUPT;
                packet->flags &= ~AV_PKT_FLAG_CORRUPT;
            }
            packet->flags |= failures ? AV_PKT_FLAG_CORRUPT : 0;
            return 0;
        }
        av_packet_unref(packet);
    }
}

PacketNode *ss_packets_read(PacketList *list) {
    PacketNode *node = calloc(1, sizeof *node);
    const int status =
        node && (node->packet = av_packet_alloc()) ? read_video_packet(list, node->packet) : AVERROR(ENOMEM);
    if (status < 0) {
        list->failure = status == AVERROR_EOF ? 0 : status;
        list->loss = ss_silent_loss(&list->watch, list->input);
        free_node(node);
        return NULL;
    }
    /* A decoder that started later would never see the new parameters. */
    list->parameters_changed |= av_packet_get_side_data(node->packet, AV_PKT_DATA_NEW_EXTRADATA, NULL) != NULL;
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
    list->bytes += node->packet->size + 512; /* with its bookkeeping */
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

void ss_packets_drop_before(PacketList *list, int64_t number) {
    while (list->first && list->first->number < number) {
        PacketNode *node = list->first;
        if (!(list->first = node->next))
            list->last = NULL;
        free_node(node);
    }
}
