/* Reading a SubRip or WebVTT file as people save them.
 *
 * FFmpeg's readers are not used: they stop without an error at a WebVTT file's STYLE block or at an empty line inside a
 * cue, and pass over times that have no hours or no fraction. */
#pragma once

#include "result/result.h"
#include "vision/words/cues.h"

/* Adds the file's cues, timed as the file times them. `encoding` is that of a file which is not Unicode, and may be
 * NULL. What cannot be read becomes a warning of the result. False if memory ran out. */
bool ss_read_subtitle_file(const char *path, const char *encoding, Cues *cues, shotseg_result *result);
