/* The parsers of those options whose values are more than a number, a choice or a text. */
#pragma once

#include "base/option.h"

OptionParser ss_option_min_shot; /* into min_shot_frames of a shotseg_options, and the member after it */
OptionParser ss_option_crop, ss_option_rate, ss_option_fps, ss_option_duration;
OptionParser ss_option_size;       /* into a WantedSize */
OptionParser ss_option_aspect;     /* into a shotseg_ratio */
OptionParser ss_option_names_list; /* sets bit i of an unsigned for each name_at(i), so that it may be repeated */
OptionParser ss_option_timecode, ss_option_reel, ss_option_leave_out, ss_option_select, ss_option_encoding,
    ss_option_image_format, ss_option_clip_name;
OptionParser ss_option_format; /* into a `const Format *` */
