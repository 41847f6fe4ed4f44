/* `--describe text` gives each shot the subtitles that are shown during it. They come from the video's own tracks and
 * closed captions, and from the files beside it. It needs no pictures, so it does its work once the shots are known. */
#pragma once

#include "vision/describe/describe.h"

/* Its settings are DescribeSettings. */
extern const Observer TEXT_OBSERVER;

/* The same for an existing result. */
bool ss_describe_text(const DescribeSettings *settings, const Observation *job, shotseg_error *error);
