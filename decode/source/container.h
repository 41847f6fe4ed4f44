/* Giving a video's bytes, or numbered images, to one of FFmpeg's demuxers. What a file contains must never make shotseg
 * open another file or the network, so demuxers and protocols that could are not allowed. */
#pragma once

#include "decode/source/input.h"

bool ss_check_picture_size(int64_t width, int64_t height, shotseg_error *error);

/* Sets the input's bytes, format, `piped` and fingerprint. Close it whatever the outcome. Messages do not name the
 * file. */
bool ss_container_open(Input *input, const shotseg_options *options, shotseg_error *error);
void ss_container_close(Input *input);
