/* Finding out what a finished clip holds. What a container stores depends on the version of FFmpeg, so the clip is
 * opened again and asked. */
#pragma once

#include "export/clips/file/muxer.h"

/* Marks as kept each item of the muxer's inventory that is found in its finished file. False if no picture of it can
 * be decoded. */
bool ss_read_back(Muxer *muxer);
