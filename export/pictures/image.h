/* Writing pictures as JPEG, PNG or WebP. */
#pragma once

#include "decode/picture/display.h"

#include <glib.h>

typedef enum { IMAGE_JPEG, IMAGE_PNG, IMAGE_WEBP } ImageFormat;

/* Without the dot. */
const char *ss_image_extension(ImageFormat format);

/* False unless the name ends in .jpg, .jpeg, .png or .webp. */
bool ss_image_format_of_path(const char *path, ImageFormat *format);

/* NULL on failure. */
GBytes *ss_encode_image(const Bitmap *bitmap, ImageFormat format, shotseg_error *error);

/* In the format of the path's extension, whole or not at all. */
bool ss_write_image(const char *path, const Bitmap *bitmap, shotseg_error *error);
