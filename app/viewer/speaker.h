/* The video's sound, kept in step with the picture's clock. */
#pragma once

#include "export/clips/tracks/sound.h"

/* Zeroed but for the first two members. */
typedef struct {
    const shotseg_video *video;
    bool seekable; /* the container's timestamps can be trusted */
    int track;     /* past the last for silence */
    Sound sound;
    uint32_t device; /* SDL's; 0 until the first sound */
    AVFrame *block;
    int64_t next; /* the sample after those queued */
} Speaker;

/* Queues what follows the moment that is being shown. Call it often. After a failure it stays silent. */
bool speaker_play(Speaker *speaker, double time, shotseg_error *error);
void speaker_hush(Speaker *speaker);
/* It may play again, also another track. */
void speaker_close(Speaker *speaker);
