/* Telling a video encoder what a clip's pictures are like, and how well to code them. */
#pragma once

#include "export/clips/clips.h"
#include "export/clips/picture/encoder_choice.h"

#include <libavformat/avformat.h>

/* Sets up an allocated encoder for pictures like `model`, at a nominal `rate`. Returns FFmpeg's status. */
int ss_set_up_encoder(AVCodecContext *codec, EncoderChoice choice, Split *split, const AVStream *source,
                      const AVFrame *model, shotseg_ratio rate);
