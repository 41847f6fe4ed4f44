/* What a video states beside its pictures: rotation, HDR levels, Dolby Vision, 360° projection and the like. */
#pragma once

#include "export/clips/clips.h"

#include <libavformat/avformat.h>

/* Gives a clip's video the records of the source's stream, or of its frame. False if memory ran out. */
bool ss_copy_records(AVStream *stream, const AVStream *source, const AVFrame *frame, const Split *split);

/* HDR10's levels as parameters of x264 or x265, each after a colon. For g_free(). */
char *ss_hdr_parameters(const AVStream *source, const AVFrame *frame, bool x265);

/* Opens a finished clip and warns of the records that it lacks, which depend on the container and on FFmpeg's age. */
void ss_check_records(Split *split, const Clip *clip, const AVStream *source, const AVFrame *frame);
