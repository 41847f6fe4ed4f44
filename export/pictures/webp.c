#include "export/pictures/encoders.h"

#include <webp/encode.h>

enum { WEBP_QUALITY = 90 };

GBytes *ss_encode_webp(const Bitmap *bitmap, shotseg_error *error) {
    const uint8_t *rgb = bitmap->pixels;
    g_autofree uint8_t *spread = NULL;
    if (bitmap->channels == 1) { /* WebP has no gray */
        const size_t size = (size_t)bitmap->width * bitmap->height * 3;
        spread = g_malloc(size);
        rgb = spread;
        for (size_t i = 0; i < size; i++)
            spread[i] = bitmap->pixels[i / 3];
    }
    uint8_t *data = NULL;
    const size_t length = WebPEncodeRGB(rgb, bitmap->width, bitmap->height, bitmap->width * 3, WEBP_QUALITY, &data);
    if (!length) {
        ss_cannot_encode(IMAGE_WEBP, bitmap, error);
        return NULL;
    }
    return g_bytes_new_with_free_func(data, length, WebPFree, data);
}
