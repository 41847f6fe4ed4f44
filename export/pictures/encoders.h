/* An encoder for each picture format, as image.c calls them. Each returns NULL on failure. */
#pragma once

#include "export/pictures/image.h"

GBytes *ss_encode_jpeg(const Bitmap *bitmap, shotseg_error *error);
GBytes *ss_encode_png(const Bitmap *bitmap, shotseg_error *error);
GBytes *ss_encode_webp(const Bitmap *bitmap, shotseg_error *error);

/* Sets the error of an encoder that has failed. */
void ss_cannot_encode(ImageFormat format, const Bitmap *bitmap, shotseg_error *error);
