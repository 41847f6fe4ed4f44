#include "base/error.h"
#include "decode/picture/display.h"

#include <libswscale/swscale.h>

enum { VECTOR_OVERRUN = 64 }; /* bytes that swscale may touch past the end */

bool ss_bitmap_new(Bitmap *bitmap, int width, int height, int channels, shotseg_error *error) {
    *bitmap = (Bitmap){calloc((size_t)width * height * channels + VECTOR_OVERRUN, 1), width, height, channels};
    if (!bitmap->pixels)
        return ss_out_of_memory(error);
    return true;
}

void ss_bitmap_free(Bitmap *bitmap) {
    free(bitmap->pixels);
    *bitmap = (Bitmap){0};
}

bool ss_bitmap_resize(const Bitmap *from, int width, int height, Bitmap *to, shotseg_error *error) {
    if (!ss_bitmap_new(to, width, height, from->channels, error))
        return false;
    struct SwsContext *scaler = sws_getContext(from->width, from->height, ss_bitmap_format(from), width, height,
                                               ss_bitmap_format(to), SWS_AREA, NULL, NULL, NULL);
    const AVFrame source = ss_bitmap_frame(from), target = ss_bitmap_frame(to);
    int rows = 0;
    if (scaler)
        rows = sws_scale(scaler, (const uint8_t *const *)source.data, source.linesize, 0, source.height, target.data,
                         target.linesize);
    sws_freeContext(scaler);
    if (rows > 0)
        return true;
    ss_bitmap_free(to);
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "cannot scale a picture to %dx%d", width, height);
}
