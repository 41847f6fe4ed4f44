#include "base/missing.h"
#include "export/pictures/encoders.h"

GBytes *ss_encode_jpeg(const Bitmap *bitmap G_GNUC_UNUSED, shotseg_error *error) {
    ss_missing_library(error, SHOTSEG_ERROR_OUTPUT, "writing JPEG", "TurboJPEG");
    return NULL;
}
