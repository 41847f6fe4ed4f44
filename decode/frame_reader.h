/* Whole frames of a video or an image, one by one, numbered and timed as a result numbers and times them. Stills, clips
 * and the viewer read this way; detection reads through parallel/pipeline.h.
 *
 * To reach a frame, the reader tries the quickest way that the file allows: it asks the container to seek, or else it
 * reads packets without decoding them, or else it decodes from the start and counts. */
#pragma once

#include "decode/decoder.h"

typedef struct {
    Input input;
    Decoder decoder;
    Timeline timeline;
    shotseg_options options;
    AVPacket *packet;
    int64_t packets, packets_before; /* decoded since the file was last opened, and before that */
    bool ended;
    bool seekable;      /* the container's timestamps tell which frame is which */
    bool cannot_jump;   /* the container cannot seek, so packets on the way are read */
    int64_t first_pts;  /* the container's timestamp of frame 0 */
    int64_t latest_pts; /* of the packets decoded */

    AVFrame *frame; /* valid until the next call */
    shotseg_position position;
    bool keyframe;
} Reader;

/* Reads `stream`, `sequence`, `frame_rate` and `threads` from the options, which may be NULL. */
bool ss_reader_open(Reader *reader, const char *path, const shotseg_options *options, shotseg_error *error);
/* The same for what the path, parts and source of a description name. */
bool ss_reader_open_place(Reader *reader, const shotseg_video *place, const shotseg_options *options,
                          shotseg_error *error);

/* Opens the file that a result describes, as it was read for that result. Only then is seeking quick. */
bool ss_reader_open_video(Reader *reader, const shotseg_video *video, int threads, shotseg_error *error);

/* False after the last frame. Damage is passed over. */
bool ss_reader_next(Reader *reader);

/* Makes `target`, a position from the result, the current frame. `keyframe` is the last keyframe up to it, or the
 * target again if that is unknown. Where timestamps cannot be trusted, frames are counted from the start. False if the
 * video has no such frame. */
bool ss_reader_seek(Reader *reader, shotseg_position target, shotseg_position keyframe);

void ss_reader_close(Reader *reader);
