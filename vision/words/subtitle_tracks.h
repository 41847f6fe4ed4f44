/* The subtitles inside a video file: its tracks of text, and the closed captions (CEA-608) that come with its frames.
 *
 * One pass over the packets reads the tracks. The video is decoded only if that pass has come across captions. */
#pragma once

#include "decode/observer.h"
#include "vision/words/cues.h"

/* A track that holds no text, or that is broken, becomes a warning of the result. */
bool ss_read_subtitle_tracks(const Observation *job, Cues *cues, shotseg_error *error);
