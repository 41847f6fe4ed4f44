#include "base/missing.h"
#include "result/saved/readers.h"

#include <glib.h>

bool ss_read_scene_list(shotseg_result *result G_GNUC_UNUSED, const char *text G_GNUC_UNUSED, shotseg_error *error) {
    return ss_missing_library(error, SHOTSEG_ERROR_INPUT, "is not JSON; reading CSV", "libcsv");
}
