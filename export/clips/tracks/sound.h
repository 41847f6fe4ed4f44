/* One audio track of a video as samples on the video's clock: sample 0 sounds with frame 0, and gaps are silent. */
#pragma once

#include "decode/source/input.h"

#include <libavcodec/avcodec.h>
#include <libswresample/swresample.h>

typedef struct {
    Input input; /* its own, so that it can be read at its own pace */
    AVStream *stream;
    AVCodecContext *decoder;
    SwrContext *converter;
    AVPacket *packet;
    AVFrame *decoded, *block;
    /* What reading gives. It starts as planar float in stereo at the track's own rate, and may be changed before
     * the first read. Channels that name no speakers are not mixed, but taken in order from `first_channel`. */
    enum AVSampleFormat format;
    int rate, first_channel;
    AVChannelLayout layout;

    AVChannelLayout own_layout;
    int64_t source_kind[4]; /* what the converter was made for */
    int failure;            /* FFmpeg's status for the last sound that was lost, or 0 */
    AVRational video_tick;
    int64_t first_pts;
    int64_t shift;       /* by restarts of the container's clock, in samples */
    int64_t block_start; /* in samples */
    bool started, ended;
} Sound;

/* `track` counts the file's audio streams from 0. Close it also on failure. */
bool ss_sound_open(Sound *sound, const shotseg_video *video, int track, shotseg_error *error);

/* Fills a frame of the sound's format and layout from sample `start` on. Calls go forward only. */
void ss_sound_read(Sound *sound, int64_t start, AVFrame *frame);

/* Lets reading go on from `start`, which may lie behind. False if the file cannot seek. */
bool ss_sound_seek(Sound *sound, int64_t start);

/* Whether it has left and right, and only speakers at the height of the ears, so that it can be mixed to another. */
bool ss_names_speakers(const AVChannelLayout *layout);

void ss_sound_close(Sound *sound);
