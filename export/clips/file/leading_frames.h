/* Camcorders begin a recording with a keyframe that is stored before frames that are shown earlier. FFmpeg's MP4 and
 * QuickTime muxer starts a track's edit list at its first stored frame, which hides those leading frames. */
#pragma once

#include <stdint.h>

/* Makes the first track of a finished MP4 or QuickTime file start with its leading frames. `lead` is the time of its
 * keyframe, in the track's own ticks. Returns FFmpeg's status. */
int ss_show_leading_frames(const char *path, int64_t lead);
