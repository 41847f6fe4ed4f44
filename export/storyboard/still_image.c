#include "export/storyboard/still_image.h"

#include <math.h>

bool ss_still_image(const Bitmap *picture, ImageFormat format, StillImage *image, shotseg_error *error) {
    const double scale = (double)TILE_SIDE / MAX(picture->width, picture->height);
    *image = (StillImage){ss_encode_image(picture, format, error), picture->width, picture->height};
    if (!image->file)
        return false;
    return ss_bitmap_resize(picture, (int)fmax(1, round(picture->width * scale)),
                            (int)fmax(1, round(picture->height * scale)), &image->tile, error);
}

void ss_still_image_free(StillImage *image) {
    g_clear_pointer(&image->file, g_bytes_unref);
    ss_bitmap_free(&image->tile);
}
