#include "decode/picture/tone_map.h"

#include "base/list.h"

#include <libavutil/pixdesc.h>
#include <math.h>
#include <stdlib.h>

enum { LEVELS = 4096 };

/* Light is counted in reference whites. */
static const float WHITE_NITS = 203, PQ_NITS = 10000, HLG_NITS = 1000, SCREEN_GAMMA = 2.4f;
static const float KNEE = 0.6f; /* light below it is shown as it is */
static const float BT2020_TO_BT709[3][3] = {
    {1.6605f, -0.5876f, -0.0728f}, {-0.1246f, 1.1329f, -0.0083f}, {-0.0182f, -0.1006f, 1.1187f}};

struct ToneMap {
    enum AVColorTransferCharacteristic transfer;
    float light[LEVELS];    /* by signal */
    float hlg_gain[LEVELS]; /* by the square root of the scene's luminance */
    uint8_t signal[LEVELS]; /* by the square root of light, which spends the levels on the shadows */
};

static bool is_hdr(enum AVColorTransferCharacteristic transfer) {
    return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

bool ss_frame_linear(const AVFrame *frame) {
    return frame->color_trc == AVCOL_TRC_LINEAR || (frame->color_trc == AVCOL_TRC_UNSPECIFIED &&
                                                    av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_FLOAT);
}

bool ss_needs_tone_map(const AVFrame *frame) {
    return is_hdr(frame->color_trc) || ss_frame_linear(frame) || frame->color_primaries == AVCOL_PRI_BT2020;
}

/* The curves of ITU-R BT.2100 and BT.1886. */
static float light_of(float signal, enum AVColorTransferCharacteristic transfer) {
    if (transfer == AVCOL_TRC_SMPTE2084) {
        const float root = powf(signal, 1 / 78.84375f);
        return powf(fmaxf(root - 0.8359375f, 0) / (18.8515625f - 18.6875f * root), 1 / 0.1593017578f) * PQ_NITS /
               WHITE_NITS;
    }
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return signal <= 0.5f ? signal * signal / 3 : (expf((signal - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
    return powf(signal, SCREEN_GAMMA);
}

/* Renders are made to be seen as sRGB; video goes back through the curve that it came by. */
static float signal_of(float light, enum AVColorTransferCharacteristic transfer) {
    const float curved = powf(light, 1 / SCREEN_GAMMA);
    if (transfer != AVCOL_TRC_LINEAR)
        return curved;
    return light < 0.0031308f ? 12.92f * light : 1.055f * curved - 0.055f;
}

static void fill_tables(ToneMap *map, enum AVColorTransferCharacteristic transfer) {
    map->transfer = transfer;
    for (int i = 0; i < LEVELS; i++) {
        const float share = (float)i / (LEVELS - 1);
        map->light[i] = light_of(share, transfer);
        map->hlg_gain[i] = powf(share * share, 0.2f) * HLG_NITS / WHITE_NITS;
        map->signal[i] = (uint8_t)lroundf(255 * signal_of(share * share, transfer));
    }
}

static int level_of(float light) {
    return (int)(sqrtf(SS_CLAMP(light, 0, 1)) * (LEVELS - 1) + 0.5f);
}

/* One gain for all three channels keeps the hue of a highlight. */
static float highlight_gain(const float light[3]) {
    const float peak = SS_MAX(light[0], SS_MAX(light[1], light[2])), over = (peak - KNEE) / (1 - KNEE);
    return over <= 0 ? 1 : (KNEE + (1 - KNEE) * over / (1 + over)) / peak;
}

static void map_pixel(const ToneMap *map, bool wide, const uint16_t *from, uint8_t *to) {
    float source[3];
    for (int c = 0; c < 3; c++)
        source[c] = map->transfer == AVCOL_TRC_LINEAR ? (float)from[c] / UINT16_MAX : map->light[from[c] >> 4];
    const float exposure = map->transfer == AVCOL_TRC_ARIB_STD_B67
                               ? map->hlg_gain[level_of(0.2627f * source[0] + 0.678f * source[1] + 0.0593f * source[2])]
                               : 1;
    float light[3];
    for (int c = 0; c < 3; c++) {
        const float *mix = BT2020_TO_BT709[c];
        light[c] = exposure * (wide ? mix[0] * source[0] + mix[1] * source[1] + mix[2] * source[2] : source[c]);
    }
    const float gain = is_hdr(map->transfer) ? highlight_gain(light) : 1;
    for (int c = 0; c < 3; c++)
        to[c] = map->signal[level_of(light[c] * gain)];
}

bool ss_tone_map(ToneMap **map, const AVFrame *frame, const uint16_t *from, uint8_t *to, size_t pixels) {
    const enum AVColorTransferCharacteristic transfer = ss_frame_linear(frame) ? AVCOL_TRC_LINEAR : frame->color_trc;
    const bool wide =
        is_hdr(transfer) ? frame->color_primaries != AVCOL_PRI_BT709 : frame->color_primaries == AVCOL_PRI_BT2020;
    const bool stale = !*map || (*map)->transfer != transfer;
    if (!*map)
        *map = malloc(sizeof **map);
    if (!*map)
        return false;
    if (stale)
        fill_tables(*map, transfer);
    for (size_t i = 0; i < pixels; i++)
        map_pixel(*map, wide, from + 3 * i, to + 3 * i);
    return true;
}
