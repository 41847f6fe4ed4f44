/* One clip's file. Functions return FFmpeg's status, negative on failure. */
#pragma once

#include "export/clips/clips.h"

#include <libavformat/avformat.h>

const AVOutputFormat *ss_container_format(Container container);

/* An output without streams yet, tagged as the source is. Its clock starts at `origin`, a pts of the result. */
int ss_muxer_open(AVFormatContext **muxer, Split *split, Clip *clip, const AVFormatContext *source, int64_t origin);

/* A stream with the title, language and disposition of `source`; NULL on failure. */
AVStream *ss_muxer_add(AVFormatContext *muxer, const AVCodecParameters *codec, AVRational time_base,
                       const AVStream *source);

int ss_muxer_start(AVFormatContext *muxer);

/* The packet's times are in `time_base`. It is left empty. */
int ss_muxer_write(AVFormatContext *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base);

/* Finishes the file if `status` is no failure, and releases the muxer, which may be NULL. Returns the first failure. */
int ss_muxer_close(AVFormatContext **muxer, int status);

/* Sets the error for a clip that ended with `status`, and is false. `refusal` replaces FFmpeg's words unless it is
 * NULL. Clear errno before the clip, as encoders tell in no other way that memory ran out. */
bool ss_clip_fail(const Split *split, const Clip *clip, int status, const char *refusal, shotseg_error *error);
