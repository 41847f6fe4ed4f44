/* Reading packets. ss_read_past_failures() serves every reader. The rest is a list of the video's packets, numbered
 * in the file's order, which several decoders walk at once. The list is not locked: chunks.c does that. */
#pragma once

#include "decode/packet_audit.h"
#include "decode/source/loss_watch.h"

/* As av_read_frame, but it goes on after a bad stretch, and adds to `failures`, until those are too many. */
int ss_read_past_failures(Input *input, AVPacket *packet, int *failures);

/* Whether the video's timestamps jump at this packet, as where recordings were joined. `last_dts` starts as
 * AV_NOPTS_VALUE, and is kept from one packet to the next. */
bool ss_clock_restarts(const Input *input, const AVPacket *packet, int64_t *last_dts);

typedef struct PacketNode {
    struct PacketNode *next;
    AVPacket *packet;
    int64_t number, bytes_before;
    bool may_start; /* a decoder might start here */
    bool countable; /* it may be counted without being decoded: see packet_audit.h */
} PacketNode;

/* How far a decoder wants to look ahead in the list. */
typedef struct {
    int packets;   /* at most, the current one included */
    bool only_gop; /* no further than the packet after the next keyframe */
} ViewWanted;

typedef struct {
    Input *input;
    PacketAudit *audit; /* may be NULL */
    PacketNode *first, *last;
    int64_t count, bytes; /* ever read */
    int64_t skipped;      /* of those, the ones before a range that are never decoded */
    bool ended;

    /* Touched only by ss_packets_read. */
    LossWatch watch;
    bool parameters_changed;
    const char *loss; /* see ss_silent_loss */
    int failure;      /* an FFmpeg error that ended the reading */
} PacketList;

/* The next packet of the video, or NULL after the last. This may block, so it leaves the list alone. */
PacketNode *ss_packets_read(PacketList *list);

/* Takes what ss_packets_read gave, NULL too. */
void ss_packets_append(PacketList *list, PacketNode *node);

void ss_packets_drop_before(PacketList *list, int64_t number);

static inline int64_t ss_packets_held_bytes(const PacketList *list) {
    return list->first ? list->bytes - list->first->bytes_before : 0;
}
