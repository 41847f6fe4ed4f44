/* --start and --end as source timecode. Until a video is open they count as not given, and only their text is kept. */
#pragma once

#include "job/options/table.h"

/* The parser of both options, which takes seconds too. */
OptionParser ss_option_range_time;

/* The timecode that the option "start" or "end" was set to; NULL if it is a time, or was not set. */
const char *ss_range_timecode(const Settings *settings, const char *name);

/* Gives the settled options the times that those timecodes have in this video. */
bool ss_settle_timecodes(const Settings *settings, const shotseg_video *video, shotseg_options *settled,
                         shotseg_error *error);
