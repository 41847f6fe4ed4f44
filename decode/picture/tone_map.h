/* Bringing HDR, linear and wide-gamut pictures to an ordinary screen. */
#pragma once

#include <libavutil/frame.h>
#include <stdbool.h>

typedef struct ToneMap ToneMap;

/* Whether its values are light itself, as in OpenEXR. */
bool ss_frame_linear(const AVFrame *frame);
bool ss_needs_tone_map(const AVFrame *frame);

/* Turns 16-bit RGB with the frame's transfer and primaries into 8-bit BT.709. `*map` starts as NULL, holds tables
 * afterwards, and is released with free(). False if memory ran out. */
bool ss_tone_map(ToneMap **map, const AVFrame *frame, const uint16_t *from, uint8_t *to, size_t pixels);
