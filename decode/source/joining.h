/* Several files as one video. A program or transport stream that was cut at any byte is read straight on. Files that
 * each have an index, as a camera's spanned MP4s do, go to FFmpeg's concat demuxer in a list of our own making. */
#pragma once

#include "decode/source/input.h"

typedef struct Playlist {
    char *text;
    OpenedSource source;
    Bytes *bytes;
} Playlist;

/* Checks that the input's parts belong together, and sets its playlist if they need one. */
bool ss_list_parts(Input *input, shotseg_error *error);
void ss_playlist_free(Playlist *playlist);
