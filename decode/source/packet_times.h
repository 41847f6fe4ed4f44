/* The times of a video's packets, read without decoding. */
#pragma once

#include "base/list.h"
#include "base/progress.h"
#include "decode/source/input.h"

typedef struct {
    int64_t pts, duration;
    bool keyframe;
    bool hidden; /* needed for decoding, but cut from the video by an edit list */
} PacketTime;

typedef struct {
    SS_LIST(PacketTime) list; /* in decoding order */
    bool timed;               /* every packet has a time, and the clock never restarts */
} Packets;

/* Reads to the end of a newly opened input. Release with free(packets->list.items), also on failure. */
bool ss_list_packets(Packets *packets, Input *input, const Progress *watch, shotseg_error *error);

/* For qsort. */
int ss_by_display_order(const void *a, const void *b);
