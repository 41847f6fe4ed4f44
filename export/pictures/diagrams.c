#include "export/pictures/diagrams.h"

#include <math.h>

enum { LEAST_WIDTH = 512, BARS_HEIGHT = 200 };

static int enlargement(int width) {
    return (LEAST_WIDTH + width - 1) / width;
}

static uint8_t byte_of(float share) {
    return (uint8_t)lroundf(255 * fminf(fmaxf(share, 0), 1));
}

/* One channel of the colour that lies `share` of the way around the colour wheel; black from 1 on. */
static float wheel_channel(float share, int channel) {
    return share < 1 ? 0.65f + 0.5f * cosf(2 * (float)M_PI * (share - (float)channel / 3)) : 0;
}

static bool draw(const float *values, int width, int height, float limit, int channels, Bitmap *picture) {
    const int factor = enlargement(width);
    if (!ss_bitmap_new(picture, width * factor, height * factor, channels, NULL))
        return false;
    uint8_t *out = picture->pixels;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const float share = values[y / factor * width + x / factor] / limit;
            for (int channel = 0; channel < channels; channel++)
                *out++ = byte_of(channels == 1 ? share : wheel_channel(share, channel));
        }
    return true;
}

bool ss_draw_levels(const float *values, int width, int height, float white, Bitmap *picture) {
    return draw(values, width, height, white, 1, picture);
}

bool ss_draw_directions(const float *values, int width, int height, float turn, Bitmap *picture) {
    return draw(values, width, height, turn, 3, picture);
}

bool ss_draw_bars(const float *values, int count, Bitmap *picture) {
    float low = 0, high = 1;
    for (int i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    const int factor = enlargement(count);
    if (!ss_bitmap_new(picture, count * factor, BARS_HEIGHT, 1, NULL))
        return false;
    for (int y = 0; y < BARS_HEIGHT; y++) {
        const float level = high - (high - low) * ((float)y + 0.5f) / BARS_HEIGHT;
        for (int x = 0; x < picture->width; x++)
            picture->pixels[y * picture->width + x] = (level > 0) == (level < values[x / factor]) ? 255 : 0;
    }
    return true;
}
