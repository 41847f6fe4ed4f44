#include "base/error.h"
#include "decode/picture/display.h"

#include <libswscale/swscale.h>

enum { VECTOR_OVERRUN = 64 };

bool ss_bitmap_new(Bitmap *bitmap, int width, int height, int channels, shotseg_error *error) {
    *bitmap = (Bitmap){calloc((size_t)width * height * channels + VECTOR_OVERRUN, 1), width, height, channels};
    return bitmap->pixels || ss_out_of_memory(error);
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
    const bool done =
        scaler && sws_scale(scaler, (const uint8_t *const[4]){from->pixels}, (int[4]){from->width * from->channels}, 0,
                            from->height, (uint8_t *const[4]){to->pixels}, (int[4]){width * to->channels}) > 0;
    sws_freeContext(scaler);
    if (!done)
        ss_bitmap_free(to);
    return done || ss_fail(error, SHOTSEG_ERROR_OUTPUT, "cannot scale a picture to %dx%d", width, height);
}
