/* Breaks in the sound. Within a scene the sound runs on across the cuts. Between scenes its spectrum changes, and it
 * often falls silent for a moment. */
#pragma once

#include "base/list.h"
#include "base/progress.h"

enum { SOUND_BANDS = 16 };

/* The loudness of 32 ms of sound, in decibels: in each band, and in all. */
typedef struct {
    int8_t bands[SOUND_BANDS], level;
} SoundBlock;

/* Starts zeroed. Release it with free(blocks.items). */
typedef struct {
    SS_LIST(SoundBlock) blocks;
    int64_t first; /* the number of the first block, from the video's first frame */
} Spectrogram;

/* Reads the part of the video's first audio track that `span` covers. A video without one that can be decoded leaves
 * the spectrogram empty, which is no failure. */
bool ss_read_spectrogram(Spectrogram *spectrogram, const shotseg_video *video, shotseg_span span, const Progress *watch,
                         shotseg_error *error);

/* What the sound around a time adds to the log of the odds that a scene starts then. 0 where there is no sound. */
double ss_sound_evidence(const Spectrogram *spectrogram, double time);
