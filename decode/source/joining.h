/* Several files as one video. There are two ways to join them:
 *
 * - A program or transport stream, such as a DVD's VOBs, may be cut at any byte. Its parts are simply read in a row.
 * - Files that each have a header and an index, such as a camera's spanned MP4s, go to FFmpeg's concat demuxer, in a
 *   playlist that is made here.
 *
 * Either way one decoder reads all the parts, set up from the first. So each part is opened beforehand and compared
 * with the first. Parts whose pictures cannot share a decoder are refused. Parts that differ only in their other tracks
 * can still be segmented, so that is only noted, for ss_joined_tracks_agree(). */
#pragma once

#include "decode/source/input.h"

typedef struct Playlist {
    char *text;
    OpenedSource source;
    Bytes *bytes;
} Playlist;

/* For an input whose bytes are open. Checks that its parts belong together, and sets its playlist if they need one.
 * `stream` is the video stream that the user asked for, or negative. */
bool ss_join_parts(Input *input, int stream, shotseg_error *error);
void ss_playlist_free(Playlist *playlist);
