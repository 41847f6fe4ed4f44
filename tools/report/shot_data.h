/* shots.js, which the report's page searches. It has a line for each video, with those shots that have words or a
 * timecode. It is a script, since a page that is opened from a disk may not fetch JSON.
 *
 * A shot's still is the storyboard's if there is one. Otherwise the report draws a small one, and keeps it. */
#pragma once

#include "base/progress.h"
#include "tools/report/strip.h"

#include <stdio.h>

/* `stills` has the report's folder, and the time that is left for drawing. */
bool ss_write_shot_data(FILE *stream, Strips *stills, const char *name, const shotseg_result *result,
                        const Progress *watch, shotseg_error *error);
