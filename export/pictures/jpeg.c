#include "export/pictures/encoders.h"

#include <turbojpeg.h>

enum { JPEG_QUALITY = 92 };

GBytes *ss_encode_jpeg(const Bitmap *bitmap, shotseg_error *error) {
    tjhandle encoder = tjInitCompress();
    if (!encoder) {
        ss_cannot_encode(IMAGE_JPEG, bitmap, error);
        return NULL;
    }
    const bool gray = bitmap->channels == 1;
    unsigned char *data = NULL;
    unsigned long size = 0;
    const int status =
        tjCompress2(encoder, bitmap->pixels, bitmap->width, 0, bitmap->height, gray ? TJPF_GRAY : TJPF_RGB, &data,
                    &size, gray ? TJSAMP_GRAY : TJSAMP_420, JPEG_QUALITY, 0);
    GBytes *bytes = NULL;
    if (status == 0)
        bytes = g_bytes_new(data, size);
    else
        ss_cannot_encode(IMAGE_JPEG, bitmap, error);
    tjFree(data);
    tjDestroy(encoder);
    return bytes;
}
