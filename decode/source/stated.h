/* What a container states about its own size, which FFmpeg does not pass on. */
#pragma once

#include "decode/source/bytes.h"

typedef enum { LENGTH_UNSTATED, LENGTH_KEPT, LENGTH_SHORT } StatedLength;

/* `file` is no pipe, and `demuxer` is FFmpeg's name for its format. */
StatedLength ss_stated_length(Bytes *file, const char *demuxer);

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
