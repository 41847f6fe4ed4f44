/* Plays the video's audio through SDL, in step with the picture's clock. */
#pragma once

#include "decode/sound.h"

/* Starts zeroed, except for the first two members. */
typedef struct {
    const shotseg_video *video;
    bool seekable; /* the container's timestamps can be trusted */
    int track;     /* the number of audio tracks means muted */
    Sound sound;
    uint32_t device; /* SDL's; 0 until the first sound */
    AVFrame *block;
    int64_t next; /* the sample after those queued */
} Speaker;

/* Queues the audio that follows `time`, the moment being shown. Call it often. A failure mutes the speaker. */
bool speaker_play(Speaker *speaker, double time, shotseg_error *error);
/* Drops the queued audio. */
void speaker_flush(Speaker *speaker);
/* Closes the device and the track. speaker_play opens them again, so `track` may be changed after this. */
void speaker_close(Speaker *speaker);
