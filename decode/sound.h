/* One audio track of a video as samples on the video's clock: sample 0 sounds with frame 0, and gaps are silent. */
#pragma once

#include "decode/source/input.h"

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libswresample/swresample.h>

/* What a track may change at any frame. */
typedef struct {
    int channels, rate, format;
    uint64_t speakers;
} SampleKind;

typedef struct {
    /* What reading gives. It starts as planar float in stereo at the track's own rate, and may be changed before
     * the first read. Channels that name no speakers are not mixed, but taken in order from `first_channel`. */
    enum AVSampleFormat format;
    int rate, first_channel;
    AVChannelLayout layout;

    /* What the track is like. */
    Input input; /* its own, so that it can be read at its own pace */
    AVStream *stream;
    AVChannelLayout own_layout;
    int own_rate;                    /* both as the file states them for its start */
    int most_channels, highest_rate; /* of all that has been decoded */
    int failure;                     /* FFmpeg's status for the last sound that was lost, or 0 */
    int64_t first_sample;            /* where the decoded sound began; negative if that is before frame 0 */

    /* The state of reading. */
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *decoded;
    SwrContext *converter;
    SampleKind converted_kind;
    GQueue blocks;      /* converted frames that have not been read to their end; a pts is a first sample */
    int64_t blocks_end; /* the sample after the last of them */
    AVRational video_tick;
    int64_t first_pts;
    int64_t shift;        /* by restarts of the container's clock, in samples */
    int64_t dv_frame_pts; /* of the last DV frame, in the video's ticks */
    bool started, ended;
} Sound;

/* `track` counts the file's audio streams from 0. Close it also on failure. */
bool ss_sound_open(Sound *sound, const shotseg_video *video, int track, shotseg_error *error);

/* Fills a frame of the sound's format and layout from sample `start` on. Calls go forward only. */
void ss_sound_read(Sound *sound, int64_t start, AVFrame *frame);

/* Where the track ends, or `limit` if it goes on at least that far. */
int64_t ss_sound_end(Sound *sound, int64_t limit);

/* Lets reading go on from `start`, which may lie behind. False if the file cannot seek. */
bool ss_sound_seek(Sound *sound, int64_t start);

/* Whether it has left and right, and only speakers at the height of the ears, so that it can be mixed to another. */
bool ss_names_speakers(const AVChannelLayout *layout);

/* Whether a stream is the sound inside DV frames, whose rate may change with each recording on the tape. */
bool ss_is_dv_sound(const Input *input, const AVStream *stream);

void ss_sound_close(Sound *sound);
