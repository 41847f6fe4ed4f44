/* One clip's file while it is being written. Functions that return int give FFmpeg's status, negative on failure.
 *
 * The order of calls is ss_muxer_open(), ss_muxer_add() for each stream with the picture first, ss_muxer_start(),
 * ss_muxer_write() for each packet, ss_muxer_finish(), and ss_muxer_free(). */
#pragma once

#include "decode/source/input.h"
#include "export/clips/clips.h"
#include "export/clips/file/inventory.h"

/* A stream of the clip. */
typedef struct {
    int source_index;
    bool has_packets;
} MuxedTrack;

/* Starts zeroed. */
typedef struct {
    Split *split;
    Clip *clip;
    Inventory inventory; /* of the source, for this clip */
    AVFormatContext *format;
    GArray *tracks; /* a MuxedTrack for each stream */
} Muxer;

const AVOutputFormat *ss_container_format(Container container);
const char *ss_container_name(Container container);

/* Whether a stream can be copied into the container. FFmpeg's tables do not tell, so this tries it. */
bool ss_container_holds(Container container, const AVStream *stream);

/* Takes the source's inventory and tags. The clip's clock starts at `origin`, a pts of the result. */
int ss_muxer_open(Muxer *muxer, Split *split, Clip *clip, const Input *source, int64_t origin);

/* Adds a stream with the tags and roles of `source`, and marks that track as kept. NULL if memory ran out. */
AVStream *ss_muxer_add(Muxer *muxer, const AVCodecParameters *codec, AVRational time_base, const AVStream *source);

int ss_muxer_start(Muxer *muxer);

/* The packet's times are in `time_base`. It is left empty. */
int ss_muxer_write(Muxer *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base);

/* Closes the file, after completing it if `status` is no failure. Returns the first failure. */
int ss_muxer_finish(Muxer *muxer, int status);

void ss_muxer_free(Muxer *muxer);

/* Sets the error for a clip that ended with `status`, and is false. `refusal` replaces FFmpeg's words unless it is
 * NULL. Clear errno before the clip, as encoders tell in no other way that memory ran out. */
bool ss_clip_fail(const Split *split, const Clip *clip, int status, const char *refusal, shotseg_error *error);

/* A pts of the result in microseconds, the unit in which a clip's picture, sound and subtitles are lined up. */
static inline int64_t ss_microseconds(const shotseg_video *video, int64_t pts) {
    return av_rescale_q(pts, (AVRational){video->time_base.num, video->time_base.den}, AV_TIME_BASE_Q);
}
