/* The codec, rate and channels that an audio track gets in the clips: AAC, or PCM where that keeps every sample. */
#pragma once

#include "decode/sound.h"
#include "export/clips/clips.h"

typedef struct {
    enum AVCodecID codec;
    int channels; /* how many of the source's it takes, from the sound's `first_channel` on */
} SoundForm;

/* Sets what reading the sound gives, and warns of what that loses. `number` is the track's, from 1. */
SoundForm ss_choose_sound_form(Sound *sound, Split *split, int number);
