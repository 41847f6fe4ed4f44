/* What happens to a whole video after editing: borders, logos, film wear, noise and compression. */
#pragma once

#include "tools/training/edits/graphics.h"

#include <libavcodec/avcodec.h>

typedef struct {
    Pixel border;
    Panel logo;
    CanvasPoint window; /* half the size of the picture within its border */
    float border_pattern;
    float border_pace; /* if not 0, the pattern moves */
    bool echoes;       /* the border is a blurred and enlarged copy of the picture */
    bool has_logo;
    int words_last; /* if not 0, the logo is a subtitle whose words change after so many frames, whatever the cuts */
    float flicker, dirt, grain;
    uint32_t seed;

    AVFrame *frame, *decoded;
    AVPacket *packet;
    AVCodecContext *encoder, *decoder; /* NULL without compression */
    int quantiser;
} Medium;

/* Both are false if FFmpeg failed. Close it either way. */
bool ss_medium_open(Medium *medium, Random *random, int width, int height);
bool ss_medium_record(Medium *medium, const Canvas *canvas, int time, Canvas *spare, PictureSize size,
                      uint8_t *picture);
void ss_medium_close(Medium *medium);
