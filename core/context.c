#include "core/error.h"

shotseg_context *shotseg_open(const shotseg_options *options, shotseg_error *error) {
    (void)options;
    ss_set_error(error, SHOTSEG_ERROR_MODEL, "detection is not built yet");
    return NULL;
}

void shotseg_close(shotseg_context *context) {
    (void)context;
}

shotseg_result *shotseg_detect(shotseg_context *context, const char *path, shotseg_error *error) {
    (void)context, (void)path, (void)error;
    return NULL;
}

const char *shotseg_version(void) {
    return SHOTSEG_VERSION;
}
