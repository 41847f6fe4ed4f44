/* Finding the numbered images of a film scan. */
#pragma once

#include "shotseg.h"

typedef struct {
    char *pattern; /* for FFmpeg's image2 demuxer; the caller frees it */
    long first, last, count;
} Sequence;

/* `path` is a pattern such as scan_%06d.dpx, one of the images, or a folder of one sequence. Refuses gaps. */
bool ss_sequence_find(Sequence *sequence, const char *path, shotseg_error *error);
