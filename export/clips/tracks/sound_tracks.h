/* Encoding a clip's sound. Functions that return int give FFmpeg's status, negative on failure. */
#pragma once

#include "export/clips/file/encoder.h"
#include "export/clips/tracks/sound.h"

typedef struct {
    Sound sound;
    enum AVCodecID codec;
    int number; /* of the source's track, from 1 */
    Encoder encoder;
} SoundTrack;

typedef SS_LIST(SoundTrack) SoundTracks;

/* Decides what becomes of each of the open video's tracks, and warns of what is lost. Close them also on failure. */
bool ss_sound_tracks_open(SoundTracks *tracks, Split *split, const Input *source, shotseg_error *error);

/* Adds their streams to a clip. */
int ss_sound_tracks_start(SoundTracks *tracks, AVFormatContext *muxer);

/* Encodes the sound of a clip that starts at `start`, as far as `until`. With `last`, it ends there. */
int ss_sound_tracks_write(SoundTracks *tracks, AVFormatContext *muxer, int64_t start, int64_t until, AVRational tick,
                          bool last);

/* After a clip, whatever its outcome. False if the file changed under it. */
bool ss_sound_tracks_end(SoundTracks *tracks, Split *split, shotseg_error *error);

void ss_sound_tracks_close(SoundTracks *tracks);
