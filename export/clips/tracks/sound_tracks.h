/* Encoding the sound of a video's clips. Times are microseconds from frame 0. Functions that return int give FFmpeg's
 * status, negative on failure.
 *
 * Each clip calls ss_sound_tracks_go_to(), ss_sound_tracks_start() for each track, ss_sound_tracks_write() as its
 * pictures pass, ss_sound_tracks_finish() and ss_sound_tracks_end(). */
#pragma once

#include "decode/sound.h"
#include "export/clips/file/encoder.h"

/* Sound that starts less than this before the picture, or ends less than this after it, is an encoder's padding. */
enum { SOUND_PADDING_MICROSECONDS = 100000 };

typedef struct {
    Sound sound;
    enum AVCodecID codec;
    int number; /* of the source's track, from 1 */
    Encoder encoder;
    int64_t clip_start, next_sample;
} SoundTrack;

/* Starts zeroed. One of the source's tracks may become several. */
typedef SS_LIST(SoundTrack) SoundTracks;

/* Adds one of the open video's audio streams, unless it cannot be decoded. */
bool ss_sound_tracks_add(SoundTracks *tracks, Split *split, const Input *source, const AVStream *stream,
                         shotseg_error *error);

/* Prepares for a clip that starts at `start`, which may lie before the end of the last one. */
bool ss_sound_tracks_go_to(SoundTracks *tracks, Split *split, int64_t start, shotseg_error *error);

/* Adds to the clip the tracks that are made of the source's stream of this index. */
int ss_sound_tracks_start(SoundTracks *tracks, Muxer *muxer, int source_index);

/* Encodes the sound as far as `until`. */
int ss_sound_tracks_write(SoundTracks *tracks, Muxer *muxer, int64_t until);

/* Encodes the rest, up to `end`. If the video ends there too, sound that goes on is kept or warned of. */
int ss_sound_tracks_finish(SoundTracks *tracks, Muxer *muxer, int64_t end, bool video_ends);

/* After a clip, whatever its outcome. False if the file changed under it. */
bool ss_sound_tracks_end(SoundTracks *tracks, Split *split, shotseg_error *error);

void ss_sound_tracks_close(SoundTracks *tracks);

/* Whether the video's last clip takes in the sound after the last frame. It does unless its length is limited. */
bool ss_last_clip_may_grow(const Split *split);

void ss_warn_of_early_sound(Split *split);
void ss_warn_of_late_sound(Split *split);
