/* Frames that a caller has decoded, in host or device memory, as the rest of the library wants to see them. */
#pragma once

#include "shotseg.h"

#include <libavutil/frame.h>

/* Checks a frame, and makes `wrapper` point to its pixels. */
bool ss_wrap_frame(const shotseg_frame *frame, AVFrame *wrapper, shotseg_error *error);

/* Makes a wrapper point to a frame of the same layout, so many bytes further on. */
void ss_move_wrapper(AVFrame *wrapper, ptrdiff_t bytes);

/* A copy in host memory of a wrapped frame in device memory. NULL on failure. */
AVFrame *ss_download_frame(const AVFrame *wrapper);
