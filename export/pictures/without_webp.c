#include "base/missing.h"
#include "export/pictures/encoders.h"

GBytes *ss_encode_webp(const Bitmap *bitmap G_GNUC_UNUSED, shotseg_error *error) {
    ss_missing_library(error, SHOTSEG_ERROR_OUTPUT, "writing WebP", "libwebp");
    return NULL;
}
