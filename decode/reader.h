/* Whole frames of a video or an image, one by one, numbered and timed as a result numbers and times them. */
#pragma once

#include "decode/decoder.h"

typedef struct {
    Input input;
    Decoder decoder;
    Timeline timeline;
    AVPacket *packet;
    int64_t packets;
    bool ended;

    AVFrame *frame; /* valid until the next call */
    shotseg_position position;
} Reader;

/* Reads `stream`, `sequence`, `frame_rate` and `threads` from the options, which may be NULL. */
bool ss_reader_open(Reader *reader, const char *path, const shotseg_options *options, shotseg_error *error);

/* False after the last frame. Damage is passed over. */
bool ss_reader_next(Reader *reader);

void ss_reader_close(Reader *reader);
