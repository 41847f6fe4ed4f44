/* What a file's headers state about its length, frames and picture size, read straight from its bytes. FFmpeg either
 * does not pass these on, or has already spent the memory by the time it does. */
#pragma once

#include "decode/source/bytes.h"

typedef enum {
    LENGTH_UNSTATED,
    LENGTH_KEPT,  /* the file is at least as long as it says */
    LENGTH_SHORT, /* it is shorter */
} StatedLength;

/* `file` is no pipe, and `demuxer` is FFmpeg's name for its format. */
StatedLength ss_stated_length(Bytes *file, const char *demuxer);

/* As a file does whose room was taken before a copy or download that did not finish. */
bool ss_ends_in_zeros(Bytes *file);

/* Where a second file of the same format begins, as after `cat`; 0 if none does. */
int64_t ss_appended_file(Bytes *file, const char *demuxer);

/* The most frames that a video track of an MP4 or QuickTime file lists; 0 for other files. FFmpeg builds its index of
 * them while opening the file, which is too late to refuse it. */
int64_t ss_stated_frames(Bytes *file);

typedef struct {
    int64_t width, height;
} StatedSize;

/* Of a file that begins as a PNG or a JPEG; 0 for others. FFmpeg tells it only by making room for the picture. */
StatedSize ss_stated_image_size(Bytes *file);
