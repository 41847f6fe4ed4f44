/* Finding the video of a result from any working folder, also after the files were moved together. */
#pragma once

#include "result/result.h"

/* Notes the working folder in a result whose video has a relative path. False if memory ran out. */
bool ss_note_working_folder(shotseg_result *result);

/* Whether the result's path names its video from the present working folder, as it did when it was noted. */
bool ss_path_still_holds(const shotseg_result *result);

/* The video's path and then those of its parts, for g_strfreev(). NULL if it is nowhere. A file with the right
 * fingerprint is preferred to one that only has the right name. A path that was absolute stays absolute. */
char **ss_locate_video(const shotseg_result *result);
